#include "app/model/code/debug_build.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/model/code/debug_info.h"
#include "app/ptx/checks/undefined.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

std::shared_ptr<const DebugKernel> readDebugKernel(const KernelProgram& program, std::string_view symbol) {
  const DebugInfo& debug = *program.debug;
  try {
    std::optional<ptx::Module>& module = debug.parsed->module;
    if (!module) module.emplace() = ptx::parse(debug.code);
    const auto found = std::ranges::find(module->entries, stablePart(symbol),
                                         [](const ptx::Entry& each) { return stablePart(each.name); });
    if (found == module->entries.end()) return nullptr;
    const auto entry = static_cast<std::size_t>(found - module->entries.begin());
    const ptx::Resident anywhere{.variables = std::vector<ptx::Word>(module->variables.size())};
    DebugKernel kernel{*module, entry, ptx::mayReadUnset(*module, ptx::link(*module, entry, 0, &anywhere)),
                       ptx::printsOf(*module, entry)};
    for (const auto& [number, name] : module->syntax->files) {
      const auto isIt = [&](const SourceFile& source) {
        return source.path.filename() == pathFromUtf8(name).filename();
      };
      if (name == found->file || std::ranges::any_of(program.sources, isIt)) kernel.ownFiles.insert(number);
    }
    return std::make_shared<const DebugKernel>(std::move(kernel));
  } catch (const BadInput&) {
    return nullptr;
  }
}

}  // namespace

std::string_view stablePart(std::string_view symbol) {
  symbol = ptx::withoutFilePrefix(symbol);
  const std::size_t name = symbol.find(ptx::kUnnamedNamespace);
  if (name == std::string_view::npos) return symbol;
  const std::size_t digits = symbol.find_last_not_of("0123456789", name - 1) + 1;
  const Count length = parseInteger(symbol.substr(digits, name - digits)).value_or(0);
  return symbol.substr(std::min<std::size_t>(symbol.size(), name + length));
}

std::shared_ptr<const ptx::Setup> DebugKernel::standInFor(const ptx::Setup& launched) const {
  return ptx::withOtherBuild(launched, module, entry);
}

const DebugKernel* debugKernelOf(const KernelProgram& program, const Signature& kernel) {
  if (!program.debug || program.debug->code.empty()) return nullptr;
  DebugInfo::Parsed& parsed = *program.debug->parsed;
  const std::scoped_lock lock(parsed.mutex);
  const auto [known, isNew] = parsed.kernels.try_emplace(kernel.symbol);
  if (isNew) known->second = readDebugKernel(program, kernel.symbol);
  return known->second.get();
}

}  // namespace gridlens
