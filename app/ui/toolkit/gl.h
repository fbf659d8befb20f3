#pragma once

// The few OpenGL 3.3 functions that the window calls itself, found at run time.

#ifndef APIENTRY
#define APIENTRY  // or the header would include <windows.h> for it
#endif
#define GL_GLEXT_PROTOTYPES  // only for their types
#include <GL/glcorearb.h>

// clang-format off
#define GRIDLENS_GL_FUNCTIONS(FUNCTION) \
  FUNCTION(AttachShader) FUNCTION(BindTexture) FUNCTION(Clear) FUNCTION(ClearColor) FUNCTION(CompileShader) \
  FUNCTION(CreateProgram) FUNCTION(CreateShader) FUNCTION(DeleteProgram) FUNCTION(DeleteShader) \
  FUNCTION(DeleteTextures) FUNCTION(DrawArrays) FUNCTION(Finish) FUNCTION(GenTextures) FUNCTION(GetError) \
  FUNCTION(GetProgramInfoLog) FUNCTION(GetProgramiv) FUNCTION(GetShaderInfoLog) FUNCTION(GetUniformLocation) \
  FUNCTION(LinkProgram) FUNCTION(ReadPixels) FUNCTION(Scissor) FUNCTION(ShaderSource) FUNCTION(TexImage2D) \
  FUNCTION(TexParameteri) FUNCTION(Uniform1f) FUNCTION(Uniform1i) FUNCTION(Uniform2f) FUNCTION(Uniform4f) \
  FUNCTION(UseProgram) FUNCTION(Viewport)
// clang-format on

namespace gridlens::gl {

#define GRIDLENS_DECLARE(name) inline decltype(&::gl##name) name = nullptr;
GRIDLENS_GL_FUNCTIONS(GRIDLENS_DECLARE)
#undef GRIDLENS_DECLARE

}  // namespace gridlens::gl
