#include "app/ui/toolkit/cell_renderer.h"

#include <imgui.h>

#include <array>
#include <cmath>

#include "app/base/assets.h"
#include "app/base/error.h"
#include "app/ui/toolkit/display.h"
#include "app/ui/toolkit/gl.h"

namespace gridlens {
namespace {

using Log = std::array<char, 1024>;

// Returns the compiler's complaints.
std::string attachShader(GLuint program, GLenum kind, const char* name) {
  const std::string source = Display::shaderVersion() + ("\n" + std::string(asset(name)));
  const char* text = source.c_str();
  const GLuint shader = gl::CreateShader(kind);
  gl::ShaderSource(shader, 1, &text, nullptr);
  gl::CompileShader(shader);
  Log log{};
  gl::GetShaderInfoLog(shader, log.size(), nullptr, log.data());
  gl::AttachShader(program, shader);
  gl::DeleteShader(shader);
  return log.data();
}

}  // namespace

CellRenderer::Texture::Texture() { gl::GenTextures(1, &name); }
CellRenderer::Texture::~Texture() { gl::DeleteTextures(1, &name); }

CellRenderer::CellRenderer() : program_(gl::CreateProgram()) {
  std::string complaints = attachShader(program_, GL_VERTEX_SHADER, "shaders/cells.vert");
  complaints += attachShader(program_, GL_FRAGMENT_SHADER, "shaders/cells.frag");
  gl::LinkProgram(program_);
  GLint linked = 0;
  gl::GetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked) return;
  Log log{};
  gl::GetProgramInfoLog(program_, log.size(), nullptr, log.data());
  gl::DeleteProgram(program_);
  throw Error("The graphics driver refused the map's shaders: {0}"_t(complaints + log.data()));
}

CellRenderer::~CellRenderer() { gl::DeleteProgram(program_); }

void CellRenderer::beginFrame() {
  draws_.clear();
  std::erase_if(textures_, [](const auto& entry) { return !entry.second.used; });
  for (auto& [key, texture] : textures_) texture.used = false;
}

void CellRenderer::queue(ImDrawList& list, const CellField& field) {
  const auto [entry, isNew] = textures_.try_emplace(field.key);
  entry->second.used = true;
  if (isNew) {
    staging_.resize(field.columns * field.rows);
    field.fill(staging_);
    gl::BindTexture(GL_TEXTURE_2D, entry->second.name);
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl::TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl::TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(field.columns), static_cast<GLsizei>(field.rows), 0,
                   GL_RGBA, GL_UNSIGNED_BYTE, staging_.data());
  }
  draws_.push_back({program_, entry->second.name, field});
  draws_.back().field.fill = nullptr;  // it refers to its caller's locals
  list.AddCallback(render, &draws_.back());
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);  // NOLINT(performance-no-int-to-ptr): ImGui's marker
}

void CellRenderer::render(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  const auto& [program, texture, field] = *static_cast<const Draw*>(command->UserCallbackData);
  const ImGuiIO& io = ImGui::GetIO();
  const double scale = io.DisplayFramebufferScale.x;
  const double height = io.DisplaySize.y * io.DisplayFramebufferScale.y;
  const ImVec4& bounds = command->ClipRect;
  const Rect clip = field.clip.intersection({bounds.x, bounds.y, bounds.z - bounds.x, bounds.w - bounds.y});
  const auto pixel = [&](double length) { return static_cast<GLint>(std::lround(length * scale)); };
  gl::Scissor(pixel(clip.x), static_cast<GLint>(std::lround(height)) - pixel(clip.bottom()),
              pixel(clip.right()) - pixel(clip.x), pixel(clip.bottom()) - pixel(clip.y));

  gl::UseProgram(program);
  gl::BindTexture(GL_TEXTURE_2D, texture);
  const auto at = [id = program](const char* name) { return gl::GetUniformLocation(id, name); };
  const auto setLength = [&](const char* name, double length) {
    gl::Uniform1f(at(name), static_cast<float>(length * scale));
  };
  const auto setVector = [&](const char* name, Vec2 value) {
    gl::Uniform2f(at(name), static_cast<float>(value.x * scale), static_cast<float>(value.y * scale));
  };
  const auto setColor = [&](const char* name, Color color) {
    gl::Uniform4f(at(name), color.r / 255.F, color.g / 255.F, color.b / 255.F, color.a / 255.F);
  };
  setVector("origin", field.origin);
  setVector("cellSize", field.cellSize);
  setLength("targetHeight", height / scale);
  setLength("hatchPeriod", field.hatchPeriod);
  setLength("gridWidth", field.gridWidth);
  setLength("borderWidth", field.borderWidth);
  setColor("gridColor", field.gridColor);
  setColor("blockColor", field.blockColor);
  setColor("accentColor", field.accentColor);
  gl::Uniform1f(at("hatchOpacity"), CellField::kHatchOpacity);
  gl::Uniform1i(at("ownCross"), field.hasOwnCrosses() ? 1 : 0);
  gl::DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gridlens
