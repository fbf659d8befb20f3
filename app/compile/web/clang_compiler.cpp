// Clang in wasm as a Compiler.

#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/device_code.h"
#include "app/compile/web/clang.h"
#include "app/compile/web/dialect.h"
#include "app/ptx/syntax.h"

namespace gridlens {
namespace {

Compiled compileAsItIs(const CompileRequest& request) {
  ClangUnit unit(request, ClangUnit::Language::cuda);
  return {unit.deviceCode(), unit.errors, unit.warnings};
}

Compiled compileWithLongs(const CompileRequest& request) {
  CompileRequest widened = request;
  widened.sources = withWideLongs(request.sources);
  Compiled compiled = compileAsItIs(widened);
  return compiled.errors.empty() || widened.sources == request.sources ? compiled : compileAsItIs(request);
}

class ClangCompiler final : public Compiler {
  CompilerTarget targetFor(int capability, const std::stop_token& /*stop*/) const override {
    return {clangTargetFor(capability)};
  }

  // Host code that needs a library which is not here is left out.
  Compiled compile(const CompileRequest& request, const std::stop_token& /*stop*/) const override {
    Compiled compiled = compileWithLongs(request);
    const std::string error = compiled.errors.empty() ? "" : compiled.errors.back().message;
    if (!error.ends_with("file not found") || !namesHostLibrary(error)) return compiled;
    CompileRequest kernels = request;
    for (SourceFile& source : kernels.sources) source.text = withoutHostCode(source.text);
    return compileWithLongs(kernels);
  }

  // There is no ptxas, but two of its limits need none.
  Assembled assemble(const AssembleRequest& request, const std::stop_token& /*stop*/) const override {
    constexpr ptx::Word kMostConstantBytes = 64 << 10;
    Assembled assembled;
    const ptx::Module module = ptx::parse(request.ptx);
    for (const ptx::Entry& entry : module.entries) {
      if (entry.sharedBytes <= kSharedBytesWithoutOptIn) continue;
      assembled.errors.push_back({0, fmt::format("'{}' has {} bytes of static shared memory, and may have {}",
                                                 entry.name, entry.sharedBytes, kSharedBytesWithoutOptIn)});
    }
    ptx::Word constantBytes = 0;
    for (const ptx::Declaration& each : module.syntax->declarations)
      constantBytes += each.space == ptx::Space::constant ? each.bytes : 0;
    if (constantBytes > kMostConstantBytes)
      assembled.errors.push_back({0, fmt::format("the file has {} bytes of constant memory, and may have {}",
                                                 constantBytes, kMostConstantBytes)});
    assembled.note = "The page cannot count registers, so a launch that needs too many is not refused."_t;
    return assembled;
  }
};

}  // namespace

const Compiler& installedCompiler() {
  static const ClangCompiler compiler;
  return compiler;
}

}  // namespace gridlens
