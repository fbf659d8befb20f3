// A kernel's printf whose arguments do not match its format, or whose format CUDA does not know.

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/model/code/debug_build.h"

namespace gridlens {
namespace {

using ptx::PrintArgument;

Phrase typeOf(const PrintArgument& argument) {
  if (argument.kind == PrintArgument::Kind::floating) return "a float or double"_t;
  return argument.bytes == 8 ? "a 64-bit value"_t : "an int"_t;
}

Cause mismatchIn(const ptx::PrintStatement& print) {
  const std::vector<PrintArgument> wanted = ptx::argumentsOf(print.format);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::string conversion(wanted[i].conversion.text);
    if (!wanted[i].conversion.worksOnGpu()) {
      return {
          "CUDA's printf does not know {0}, and garbles the line on a GPU. Use the sizes h, l or ll, and a fixed precision."_t(
              conversion)};
    }
    if (i >= print.passed.size()) return {"Nothing is passed for {0}."_t(conversion)};
    const PrintArgument& passed = print.passed[i];
    if (passed.bytes == wanted[i].bytes &&
        (passed.kind == wanted[i].kind || passed.kind == PrintArgument::Kind::either))
      continue;
    const char* fitting = passed.kind == PrintArgument::Kind::floating ? "%f" : passed.bytes == 8 ? "%lld" : "%d";
    return {"{0} is given {1}. Use {2}, or cast the value."_t(conversion, typeOf(passed), fitting)};
  }
  if (print.passed.size() == wanted.size()) return {};
  return {"The format takes {0} {0|value|values}, and is given {1}."_t(wanted.size(), print.passed.size())};
}

void findPrintFormats(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const KernelLaunch& kernel = *trace.kernel;
  const DebugKernel* debug =
      kernel.signature->fromLibrary ? nullptr : debugKernelOf(*kernel.program, *kernel.signature);
  if (!debug) return;
  const ptx::Syntax& syntax = *debug->module.syntax;
  const ptx::SourceLine own = syntax.places[syntax.functions[syntax.entries[debug->entry]].place].source;
  for (const ptx::PrintStatement& print : debug->prints) {
    const Cause cause = mismatchIn(print);
    if (cause.why.empty()) continue;
    const std::uint32_t line = ptx::lineIn(syntax, print.place, own.file);
    const ptx::Site site{line != 0 ? line : own.line};
    Finding finding{FindingCode::printfFormat, "A printf does not match its format"_t,
                    "At {0} the format is \"{1}\"."_t(kernel.lineText(site), excerpt(trim(print.format))), cause.why};
    placeAt(finding, trace, {site});
    findings.push_back(finding);
  }
}

}  // namespace

LaunchCheck launch_checks::printfFormat() { return {findPrintFormats}; }

}  // namespace gridlens
