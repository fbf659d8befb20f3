#include <fmt/format.h>

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/model/kernel/comparison.h"

namespace gridlens {
namespace {

// Such inputs are tried only once the usual ones have passed, so they point to the mistake.
Phrase oneSignNote(const Trace& trace) {
  for (const Buffer& buffer : trace.buffers) {
    if (!buffer.madeUp) continue;
    if (buffer.madeUp->arrangement == Arrangement::largestFirst) {
      return "Here the values of {0} have one sign, negative if they can be, and the largest comes first."_t(
          buffer.name);
    }
    if (buffer.madeUp->arrangement == Arrangement::largestLast) {
      return "Here the values of {0} are all positive, and the largest comes last."_t(buffer.name);
    }
  }
  return {};
}

void findWrongValue(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const Comparison* comparison = trace.kernel->comparison.get();
  if (!comparison || !comparison->first) return;
  const auto& [at, expected, actual] = *comparison->first;
  const Buffer& buffer = trace.buffers[comparison->buffer];
  Finding finding{
      FindingCode::wrongValue,
      "{0} {0|element|elements} of {1} {0|differs|differ} from the reference"_t(grouped(comparison->differing),
                                                                                buffer.name),
      "The first is {0}[{1}], at {2}."_t(buffer.name, buffer.shape.elementAt(at), positionText(buffer.shape, at))
          .then("It is {0}, and {1} gives {2}."_t(fmt::to_string(actual), comparison->referenceName,
                                                  fmt::to_string(expected)))};
  const bool isOutput = comparison->buffer == trace.output;
  finding.why =
      isOutput ? oneSignNote(trace)
               : "Every buffer must end as the reference leaves it, not only {0}."_t(trace.buffers[trace.output].name);
  if (isOutput && shownComparison(trace)) finding.firstPixel = at;
  if (const auto& store = trace.kernel->observed->coverage.at({trace.output}).firstStore(); store && isOutput) {
    placeAt(finding, trace, {store->site});
    finding.where =
        finding.where.then("The kernel writes {0} at {1}."_t(buffer.name, trace.kernel->lineText(store->site)));
  }
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::wrongValue() { return {.find = findWrongValue, .alwaysRuns = true}; }

}  // namespace gridlens
