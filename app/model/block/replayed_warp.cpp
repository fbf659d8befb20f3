#include "app/model/block/replayed_warp.h"

#include "app/base/text.h"
#include "app/model/code/debug_build.h"
#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

bool isInName(char letter) { return isWordCharacter(letter) || static_cast<unsigned char>(letter) >= 0x80; }

bool assignsWhatIsBefore(std::string_view rest) {
  for (const std::string_view sign : {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", "{"}) {
    if (rest.starts_with(sign)) return true;
  }
  return rest.starts_with('=') && !rest.starts_with("==");
}

std::shared_ptr<const ptx::Setup> debugSetup(const KernelLaunch& kernel, const ptx::Setup& launched) {
  const DebugKernel* debug = debugKernelOf(*kernel.program, *kernel.signature);
  return debug ? debug->standInFor(launched) : nullptr;
}

}  // namespace

std::set<std::string> assignedNames(std::string_view code) {
  code = code.substr(0, code.find("//"));
  std::set<std::string> names;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!isInName(code[at])) continue;
    const std::size_t start = at;
    while (at < code.size() && isInName(code[at])) ++at;
    const std::string_view name = code.substr(start, at - start);
    while (at < code.size() && (isInName(code[at]) || code[at] == '.')) ++at;
    const std::string_view before = trim(code.substr(0, start));
    if (before.ends_with("++") || before.ends_with("--") || assignsWhatIsBefore(trim(code.substr(at))))
      names.emplace(name);
  }
  return names;
}

SourceBuild::SourceBuild(const Trace& trace, std::shared_ptr<const ptx::Setup> launched)
    : setup(debugSetup(*trace.kernel, *launched)), isDebug(setup != nullptr) {
  if (!isDebug) {
    setup = std::move(launched);
    return;
  }
  std::map<std::string, std::set<std::uint32_t>> linesAssigning;
  std::uint32_t number = 0;
  for (const std::string_view line : trace.kernel->source().lines()) {
    ++number;
    for (const std::string& name : assignedNames(line)) linesAssigning[name].insert(number);
  }
  std::set<std::string> reached;
  for (const ptx::LinkedFunction& linked : setup->program.functions)
    reached.insert(setup->launch.module.syntax->functions[linked.function].name);
  for (LocalVariable variable : trace.kernel->program->debug->variables) {
    variable.place.lines = linesAssigning[variable.name];
    if (variable.parameterLine > 0) variable.place.lines.insert(variable.parameterLine);
    if (reached.contains(variable.place.function)) variables.push_back(std::move(variable));
  }
}

}  // namespace gridlens
