// What only a compiled kernel has.

#include <cmath>

#include "app/course/quantities.h"
#include "app/model/block/inspector.h"
#include "app/model/block/replayed_block.h"
#include "app/model/cost/launch_cost.h"
#include "app/model/kernel/comparison.h"
#include "app/model/kernel/launch.h"
#include "app/model/warps.h"
#include "app/ptx/checks/checks.h"
#include "app/ptx/cost/costs.h"

namespace gridlens {
namespace {

using Value = Quantity::Value;

template <Count RequestCounts::* figure>
Value ofLoads(const Question& q) {
  const std::optional<RequestCounts> loads = q.trace.kernel ? analyseWarps(q.trace).loads : std::nullopt;
  return loads ? Value(*loads.*figure) : std::nullopt;
}

Value loadsOfThread(const Question& q) {
  if (!q.trace.kernel) return std::nullopt;
  const std::vector<ptx::Access> accesses = q.trace.accessesOf(q.trace.threadOf(q.cell.recordNumber));
  return std::ranges::count(accesses, ptx::AccessKind::load, &ptx::Access::kind);
}

// The most accesses of this kind among groups of threads that follow each other.
Value mostOfGroup(const Trace& trace, ptx::AccessKind kind, Count groupSize) {
  if (!trace.kernel) return std::nullopt;
  Count most = 0;
  for (Count thread = 0, count = 0; thread < trace.threads; ++thread) {
    if (thread % groupSize == 0) count = 0;
    count += std::ranges::count(trace.accessesOf(thread), kind, &ptx::Access::kind);
    most = std::max(most, count);
  }
  return most;
}

Value mostLoads(const Question& q) { return mostOfGroup(q.trace, ptx::AccessKind::load, 1); }
Value globalAtomics(const Question& q) { return mostOfGroup(q.trace, ptx::AccessKind::atomic, q.trace.threads); }

Value mostLoadsOfBlock(const Question& q) {
  return mostOfGroup(q.trace, ptx::AccessKind::load, q.trace.threadsPerBlock());
}
Value mostAtomics(const Question& q) {
  return mostOfGroup(q.trace, ptx::AccessKind::atomic, q.trace.threadsPerBlock());
}

// Words, since the compiler may join four loads into one.
Value mostSharedWords(const Question& q) {
  const BlockInspector inspector(q.trace);
  if (!inspector.canReplay()) return std::nullopt;
  const std::shared_ptr<const ReplayedBlock> first = inspector.block(0);
  std::vector<Count> words(q.trace.threadsPerBlock());
  for (const ptx::Request& request : first->history.requests) {
    if (request.allocation != ptx::kSharedMemory || !request.reads()) continue;
    ptx::forEachLane(request.lanes, [&](int lane) {
      words[request.warp * ptx::kLanes + lane] += ceilDivide(request.instruction->accessBytes(), 4);
    });
  }
  return std::ranges::max(words);
}

// Those of a request at the line where they are most.
Value worstPasses(const Question& q) {
  if (!q.analysis.costs) return std::nullopt;
  Count most = 0;
  for (const ptx::Costs::Kind kind : {ptx::Costs::sharedLoad, ptx::Costs::sharedStore}) {
    for (const auto& [line, cost] : q.trace.kernel->observed->costs->byKind[kind])
      most = std::max(most, ceilDivide(cost.paid, cost.requests));
  }
  return most;
}

Value allPasses(const Question& q) {
  const std::optional<WarpCosts>& costs = q.analysis.costs;
  return costs ? Value(costs->loadPasses + costs->storePasses) : std::nullopt;
}

Value divergentBranches(const Question& q) {
  return q.analysis.costs ? Value(q.analysis.costs->divergentBranches) : std::nullopt;
}

Value racedArrays(const Question& q) {
  if (!q.analysis.costs) return std::nullopt;
  return std::ranges::count(q.analysis.findings, FindingCode::race, &Finding::code);
}

Value wrongValues(const Question& q) {
  return q.analysis.hasReference ? Value(q.trace.kernel->comparison->differing) : std::nullopt;
}

const LaunchCost* costOf(const Question& q) { return q.trace.kernel ? q.trace.kernel->cost.get() : nullptr; }

template <Count CostCounts::* figure>
Value perThread(const Question& q) {
  return costOf(q) ? Value((costOf(q)->counts.*figure + q.trace.threads / 2) / q.trace.threads) : std::nullopt;
}

Value intensity(const Question& q) {
  const std::optional<double> ratio = costOf(q) ? costOf(q)->intensity() : std::nullopt;
  return ratio ? Value(std::llround(*ratio)) : std::nullopt;
}

Value microseconds(const Question& q) {
  return costOf(q) ? Value(std::llround(costOf(q)->estimateMs * 1000)) : std::nullopt;
}

Phrase loadSectorsHint(const Question& /*q*/, Count /*guess*/) {
  return "Byte i lies in sector i / 32, and a float has 4 bytes. Count the different sectors that each warp touches."_t;
}

Phrase loadRequestsHint(const Question& q, Count /*guess*/) {
  return "Each load is one request for a whole warp, and the launch has {0} {0|warp|warps}."_t(warpCount(q.trace));
}

Phrase threadLoadsHint(const Question& /*q*/, Count /*guess*/) {
  return "Count its reads of the kernel's pointers, in every round of a loop. Shared memory does not count."_t;
}

Phrase sharedWordsHint(const Question& /*q*/, Count /*guess*/) {
  return "Find the thread that reads shared memory most often, and count its reads in every round of a loop."_t;
}

Phrase atomicsHint(const Question& /*q*/, Count /*guess*/) {
  return "Count the atomics of all the block's threads on the kernel's pointers. Shared memory does not count."_t;
}

Phrase passesHint(const Question& /*q*/, Count /*guess*/) {
  return "Word w lies in bank w % 32. Find the bank that is asked for the most different words."_t;
}

Phrase divergentBranchesHint(const Question& q, Count /*guess*/) {
  return "The launch has {0} {0|warp|warps}. Count each time that the lanes of one warp disagree at a branch."_t(
      warpCount(q.trace));
}

Phrase racesHint(const Question& /*q*/, Count /*guess*/) {
  return "Look for an element that one thread writes and another touches, with no barrier between them."_t;
}

Phrase wrongValuesHint(const Question& /*q*/, Count /*guess*/) {
  return "Count the elements of the output that differ from those of a right kernel."_t;
}

Phrase globalAtomicsHint(const Question& q, Count /*guess*/) {
  return "The grid has {0} {0|block|blocks}. Count the atomics on the kernel's pointers in each. Shared memory does not count."_t(
      volume(q.trace.grid));
}

Phrase flopsHint(const Question& /*q*/, Count /*guess*/) {
  return "Count each addition and each multiplication of floats. Arithmetic on indices does not count."_t;
}

Phrase bytesHint(const Question& /*q*/, Count /*guess*/) {
  return "Count what a thread reads and what it writes. A float has 4 bytes."_t;
}

Phrase intensityHint(const Question& /*q*/, Count /*guess*/) {
  return "Divide the flops of a thread by the bytes that it reads and writes."_t;
}

Phrase microsecondsHint(const Question& /*q*/, Count /*guess*/) {
  return "Divide the bytes by the GPU's bandwidth, and the flops by its peak. The larger time counts, and the launch adds its own."_t;
}

}  // namespace

std::vector<Quantity> kernelQuantities() {
  constexpr Subject kWhole = Subject::launch;
  return {{"load-requests", "load requests"_t, kWhole, ofLoads<&RequestCounts::requests>, loadRequestsHint},
          {"load-sectors", "sectors loaded"_t, kWhole, ofLoads<&RequestCounts::sectors>, loadSectorsHint},
          {"loads", "elements loaded"_t, Subject::thread, loadsOfThread, threadLoadsHint},
          {"loads-per-thread", "global loads per thread"_t, kWhole, mostLoads, threadLoadsHint},
          {"loads-per-block", "global loads per block"_t, kWhole, mostLoadsOfBlock, threadLoadsHint},
          {"shared-loads-per-thread", "shared loads per thread"_t, kWhole, mostSharedWords, sharedWordsHint},
          {"atomics-per-block", "global atomics per block"_t, kWhole, mostAtomics, atomicsHint},
          {"bank-passes", "passes of the worst request"_t, kWhole, worstPasses, passesHint},
          {"shared-passes", "passes in all"_t, kWhole, allPasses, passesHint, {"bank-passes"}},
          {"divergent-branches", "divergent branches"_t, kWhole, divergentBranches, divergentBranchesHint},
          {"races", "arrays with a race"_t, kWhole, racedArrays, racesHint},
          {"wrong-values", "wrong values"_t, kWhole, wrongValues, wrongValuesHint},
          {"global-atomics", "global atomics"_t, kWhole, globalAtomics, globalAtomicsHint},
          {"flops-per-thread", "flops of a thread"_t, kWhole, perThread<&CostCounts::flops>, flopsHint},
          {"bytes-per-thread", "bytes of a thread"_t, kWhole, perThread<&CostCounts::dramBytes>, bytesHint},
          {"intensity", "flops for each byte"_t, kWhole, intensity, intensityHint, {"flops-per-thread"}},
          {"microseconds", "estimated time in µs"_t, kWhole, microseconds, microsecondsHint}};
}

}  // namespace gridlens
