#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/model/code/constants.h"

namespace gridlens {
namespace {

// PTX does not tell an initialiser of zeros from none.
bool hasInitialiser(std::string_view source, const std::string& name) {
  for (std::string_view statement : split(source, ';')) {
    statement.remove_prefix(std::min(statement.find("__constant__"), statement.size()));
    for (std::size_t at = 0; (at = statement.find(name, at + 1)) != std::string_view::npos;) {
      const std::string_view after = statement.substr(at + name.size());
      if (isWordCharacter(statement[at - 1]) || after.empty() || isWordCharacter(after[0])) continue;
      if (after.find_first_of("={") < after.find(',')) return true;
    }
  }
  return false;
}

void findUnfilledConstants(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const KernelLaunch& launch = *trace.kernel;
  const KernelProgram& program = *launch.program;
  for (const auto& [symbol, line] : launch.entry().constantsUsed) {
    const std::string name = constantName(program, symbol);
    const Count filled = launch.filledConstants.contains(symbol) ? launch.filledConstants.at(symbol) : 0;
    const auto type = program.variableTypes.find(symbol);
    const auto initialises = [&](const SourceFile& source) { return hasInitialiser(source.text, name); };
    Finding finding{FindingCode::unfilledConstant, "Nothing has filled the __constant__ data {0}"_t(name),
                    "The kernel reads it at {0}."_t(launch.lineText({line})),
                    trace.scene.isProgram()
                        ? "It holds zeros. Fill it first, with cudaMemcpyToSymbol."_t
                        : "Your host code is not run, so it holds zeros. Fill it with --arg {0}=1,2,3."_t(name)};
    if (type != program.variableTypes.end() && type->second.components.size() == 1 &&
        filled % type->second.bytes != 0) {
      finding.what = "Only {0} {0|byte|bytes} of {1} {0|was|were} filled"_t(filled, name);
      finding.why = "Multiply by sizeof({0})."_t(type->second.name);
    } else if (filled > 0 || std::ranges::any_of(program.sources, initialises)) {
      continue;
    }
    pointAt(finding, trace, 0, {{line}});
    findings.push_back(finding);
  }
}

}  // namespace

LaunchCheck launch_checks::unfilledConstant() { return {findUnfilledConstants}; }

}  // namespace gridlens
