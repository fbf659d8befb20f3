#include <fmt/format.h>

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/model/cost/cost_words.h"
#include "app/model/cost/estimate.h"
#include "app/ptx/cost/costs.h"

namespace gridlens {
namespace {

using Costs = ptx::Costs;
using Cost = Costs::Cost;

struct CostlyLine {
  ptx::Costs::Kind kind;
  ptx::Site site;
  Cost cost;
  double gain;
};

// Less than this is within the error of the model.
constexpr double kLeastGain = 1.1;
// Each line that is tried costs an estimate.
constexpr std::size_t kMostLinesTried = 8;

// Branches count one by one, since the loops on the two sides of an `if` may share its line.
std::vector<CostlyLine> linesOf(const Costs& costs, Costs::Kind kind) {
  std::vector<CostlyLine> lines;
  if (kind != Costs::branch) {
    for (const auto& [line, cost] : costs.byKind[kind]) lines.push_back({kind, {line, cost.place}, cost});
    return lines;
  }
  for (const Costs::Stretch& stretch : costs.stretches) {
    if (stretch.counts.divergent > 0)
      lines.push_back({kind, costs.setup->program.code[stretch.end - 1].site(), costs.branchAtEndOf(stretch)});
  }
  return lines;
}

// Of the wasteful lines, the one whose mending gains most, if that is worth the trouble.
std::optional<CostlyLine> worstLine(const KernelLaunch& launch, std::initializer_list<Costs::Kind> kinds,
                                    bool (*isWasteful)(const Cost&)) {
  if (!launch.cost) return std::nullopt;
  std::vector<CostlyLine> lines;
  for (const Costs::Kind kind : kinds) {
    std::ranges::copy_if(linesOf(*launch.observed->costs, kind), std::back_inserter(lines), isWasteful,
                         &CostlyLine::cost);
  }
  if (lines.empty()) return std::nullopt;
  std::ranges::stable_sort(lines, std::greater(),
                           [](const CostlyLine& line) { return line.cost.paid - line.cost.least; });
  lines.resize(std::min(lines.size(), kMostLinesTried));
  std::vector<Mending> mendings(lines.size());
  std::ranges::transform(lines, mendings.begin(),
                         [](const CostlyLine& line) { return Mending{line.kind, line.site.line}; });
  const std::vector<double> gains = gainsOf(launch, mendings);
  for (std::size_t i = 0; i < lines.size(); ++i) lines[i].gain = gains[i];
  const CostlyLine worst = std::ranges::max(lines, {}, &CostlyLine::gain);
  return worst.gain >= kLeastGain ? std::optional(worst) : std::nullopt;
}

std::string perRequest(Count total, const Cost& cost) {
  return fmt::format("{:.3g}", static_cast<double>(total) / static_cast<double>(cost.requests));
}

Finding hintAt(const Trace& trace, const CostlyLine& worst, Finding hint) {
  const LaunchCost& cost = *trace.kernel->cost;
  const Phrase gain =
      (isTooSmallToJudge(cost)
           ? "In a launch that fills the {0}, that would make the kernel an estimated {1} times as fast."_t
           : "On the {0}, that would make the kernel an estimated {1} times as fast."_t)(
          gpuText(cost.gpu.title, cost.gpu.source), fmt::format("{:.1f}", worst.gain));
  hint.why = hint.why.then(gain);
  pointAt(hint, trace, worst.cost.firstThread, {worst.site});
  return hint;
}

void findBankConflict(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto hasConflicts = [](const Cost& cost) { return 2 * cost.paid >= 3 * cost.least; };
  if (const auto worst = worstLine(*trace.kernel, {Costs::sharedLoad, Costs::sharedStore}, hasConflicts)) {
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
  if (const auto worst = worstLine(*trace.kernel, {Costs::globalLoad, Costs::globalStore}, isScattered)) {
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
  if (const auto worst = worstLine(*trace.kernel, {Costs::branch}, oftenParts)) {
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
