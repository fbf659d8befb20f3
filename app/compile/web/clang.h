#pragma once

// Clang and its linker in wasm, which app/web/toolchain runs.

#include "app/base/process.h"
#include "app/compile/compiler.h"

namespace gridlens {

// Where they find their headers and libraries.
inline constexpr std::string_view kToolchainFolder = "/gridlens-toolchain";

struct ToolResult {
  bool succeeded = false;
  std::string output;
};

// `words` start with "clang" or "wasm-ld". Throws Error if the tool crashes.
ToolResult runTool(const std::vector<std::string>& words, const WorkFolder& folder);

// One source file with its headers.
class ClangUnit {
 public:
  enum class Language : std::uint8_t { cuda, cxx, c };

  ClangUnit(CompileRequest request, Language language);

  // Each gives nothing if there are errors, and may throw Error.
  CompiledPtx deviceCode();
  // Before any optimisation. The program registers its device code under this number.
  std::string hostIr(std::size_t module);

  const std::vector<SourceFile>& sources() const { return request_.sources; }
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;

 private:
  using Words = std::vector<std::string>;

  Words flagsFor(bool isDevice) const;
  Words precompiled(const Words& flags) const;
  std::string frontEnd(bool isDevice, const Words& more);

  CompileRequest request_;
  Language language_;
  WorkFolder folder_;
  Words staged_;
};

// The newest architecture that clang knows and a GPU of this capability can run.
int clangTargetFor(int capability);

}  // namespace gridlens
