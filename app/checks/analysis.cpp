#include "app/checks/analysis.h"

#include <fmt/format.h>

#include "app/checks/findings.h"
#include "app/model/kernel/comparison.h"
#include "app/model/kernel/launch.h"
#include "app/model/lesson/recording.h"
#include "app/ptx/cost/costs.h"

namespace gridlens {
namespace {

std::optional<WarpCosts> costsOf(const Trace& trace) {
  if (!trace.kernel || !trace.kernel->observed || !trace.kernel->observed->checks) return std::nullopt;
  const ptx::Costs& costs = *trace.kernel->observed->costs;
  const ptx::Costs::Cost loads = costs.total(ptx::Costs::sharedLoad);
  const ptx::Costs::Cost stores = costs.total(ptx::Costs::sharedStore);
  const ptx::Costs::Cost branches = costs.total(ptx::Costs::branch);
  return WarpCosts{loads.requests, loads.paid, stores.requests, stores.paid, branches.requests, branches.paid};
}

}  // namespace

Analysis analyse(const Trace& trace, const std::stop_token& stop) {
  const Projection writes{trace.output};
  Analysis analysis{.output = countCoverage(trace, writes, stop), .comparesValues = !trace.kernel};
  analysis.coverage = trace.shown == writes ? analysis.output : countCoverage(trace, trace.shown, stop);
  for (Finding& finding : findingsOf(trace, analysis.output)) {
    (finding.severity == Severity::hint ? analysis.hints : analysis.findings).push_back(std::move(finding));
  }
  analysis.costs = costsOf(trace);
  if (analysis.comparesValues) analysis.firstMismatch = firstMismatchOf(trace, stop);
  if (trace.kernel && trace.kernel->comparison) {
    analysis.comparesValues = analysis.hasReference = true;
    analysis.firstMismatch = trace.kernel->comparison->first;
  }
  return analysis;
}

std::string headline(const Trace& trace, const Analysis& analysis) {
  return sizeText(trace.shape()) + ", grid=" + sizeText(trace.grid) +
         (trace.kernel ? ", kernel=" + trace.kernel->signature->name : "") +
         (!analysis.comparesValues ? ""
          : analysis.passes()      ? ", result=PASS"
                                   : ", result=FAIL");
}

std::string mismatchLine(const Trace& trace, const Analysis& analysis) {
  const std::optional<Mismatch>& mismatch = analysis.firstMismatch;
  if (!mismatch) return {};
  const bool onGpu = trace.provenance.onGpu && !trace.kernel;
  const auto [x, y, z] = trace.shape().coordinatesOf(mismatch->at);
  std::string at = trace.scene.isArray() && trace.shape().rows() == 1
                       ? "i=" + std::to_string(x)
                       : "x=" + std::to_string(x) + ", y=" + std::to_string(y);
  if (trace.scene.depth > 1) at += ", z=" + std::to_string(z);
  return "Mismatch at (" + at + (onGpu ? "): CPU=" : "): expected=") + fmt::to_string(mismatch->expected) +
         (onGpu ? ", GPU=" : ", got=") + fmt::to_string(mismatch->actual);
}

Phrase luckWarning(const Analysis& analysis) {
  if (!analysis.passes() || analysis.clean()) return {};
  if (analysis.hasReference)
    return "The values are right this time, but with this fault they may not be on a real GPU."_t;
  if (analysis.findings.front().code == FindingCode::outOfBounds) {
    return "The picture is right only because gridlens dropped the bad writes. On a real GPU anything may happen."_t;
  }
  return "The picture is right only because the threads that share a pixel write the same value."_t;
}

Phrase cleanVerdict(const Trace& trace, const Analysis& analysis) {
  if (analysis.hasReference && analysis.passes())
    return "{0} agrees with the reference"_t(trace.buffers[trace.output].name);
  if (trace.hasPixels()) return "Every pixel is written exactly once"_t;
  if (!trace.kernel) return "Every element is written exactly once"_t;
  if (trace.output < 0 || analysis.output.covered < analysis.output.total) return "No fault was found"_t;
  return "Every element of {0} is written"_t(trace.buffers[trace.output].name);
}

}  // namespace gridlens
