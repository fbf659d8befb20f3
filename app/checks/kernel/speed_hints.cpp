#include <fmt/format.h>

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

using Costs = ptx::Costs;
using Cost = Costs::Cost;

struct CostlyLine {
  ptx::Costs::Kind kind;
  ptx::Site site;
  Cost cost;
};

std::optional<CostlyLine> worstLine(const ptx::Costs& costs, std::initializer_list<ptx::Costs::Kind> kinds,
                                    bool (*isWorthAHint)(const Cost&)) {
  std::optional<CostlyLine> worst;
  for (const ptx::Costs::Kind kind : kinds) {
    for (const auto& [line, cost] : costs.byKind[kind]) {
      if (isWorthAHint(cost) && (!worst || cost.paid - cost.least > worst->cost.paid - worst->cost.least))
        worst = {kind, {line, cost.place}, cost};
    }
  }
  return worst;
}

std::string perRequest(Count total, const Cost& cost) {
  return fmt::format("{:.3g}", static_cast<double>(total) / static_cast<double>(cost.requests));
}

Finding hintAt(const Trace& trace, const CostlyLine& worst, Finding hint) {
  pointAt(hint, trace, worst.cost.firstThread, {worst.site});
  return hint;
}

void findBankConflict(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto hasConflicts = [](const Cost& cost) { return 2 * cost.paid >= 3 * cost.least; };
  if (const auto worst =
          worstLine(trace.kernel->observed->checks->costs, {Costs::sharedLoad, Costs::sharedStore}, hasConflicts)) {
    const Cost& cost = worst->cost;
    findings.push_back(hintAt(
        trace, *worst,
        {FindingCode::bankConflict,
         (worst->kind == Costs::sharedLoad ? "Loads from shared memory have bank conflicts"_t
                                           : "Stores to shared memory have bank conflicts"_t),
         "At {0}, a request takes {1} passes where {2} would do ({3} {3|request|requests}, {4} passes)."_t(
             trace.kernel->lineText(worst->site), perRequest(cost.paid, cost), perRequest(cost.least, cost),
             grouped(cost.requests), grouped(cost.paid)),
         "Lanes ask for different words of one bank. Let neighbouring lanes take neighbouring words, or pad each row by one."_t}));
  }
}

void findUncoalesced(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  // The rows of a 2D block and a start that is not aligned cost a sector or two, which is no mistake.
  const auto isScattered = [](const Cost& cost) {
    return cost.paid >= 2 * cost.least && 2 * (cost.paid - cost.least) >= 7 * cost.requests;
  };
  if (const auto worst =
          worstLine(trace.kernel->observed->checks->costs, {Costs::globalLoad, Costs::globalStore}, isScattered)) {
    const Cost& cost = worst->cost;
    findings.push_back(
        hintAt(trace, *worst,
               {FindingCode::uncoalesced,
                (worst->kind == Costs::globalLoad ? "Loads from global memory are not coalesced"_t
                                                  : "Stores to global memory are not coalesced"_t),
                "At {0}, a request takes {1} sectors where {2} would do ({3} {3|request|requests}, {4} sectors)."_t(
                    trace.kernel->lineText(worst->site), perRequest(cost.paid, cost), perRequest(cost.least, cost),
                    grouped(cost.requests), grouped(cost.paid)),
                "Let threads that are neighbours in threadIdx.x take neighbouring elements."_t}));
  }
}

void findDivergence(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  // Where neighbours mostly stay together, as at a bounds check, the work cannot be given out any better.
  const auto oftenParts = [](const Cost& cost) {
    return 2 * cost.paid > cost.requests && cost.paid > 1 && 3 * cost.least <= 2 * cost.paid;
  };
  if (const auto worst = worstLine(trace.kernel->observed->checks->costs, {Costs::branch}, oftenParts)) {
    findings.push_back(
        hintAt(trace, *worst,
               {FindingCode::divergentBranch, "A branch parts the lanes of most warps"_t,
                "At {0}, the lanes part {1} of {2} times."_t(trace.kernel->lineText(worst->site),
                                                             grouped(worst->cost.paid), grouped(worst->cost.requests)),
                "A warp then runs both sides in turn. Give the work to threads that are neighbours."_t}));
  }
}

}  // namespace

LaunchCheck launch_checks::bankConflict() { return {findBankConflict}; }
LaunchCheck launch_checks::uncoalesced() { return {findUncoalesced}; }
LaunchCheck launch_checks::divergentBranch() { return {findDivergence}; }

}  // namespace gridlens
