#include "app/course/quantities.h"
#include "app/model/hardware/wording.h"
#include "app/model/kernel/launch_occupancy.h"

namespace gridlens {
namespace {

using Value = Quantity::Value;

Count threadsPerBlock(const Question& q) { return std::min(q.trace.threadsPerBlock(), kLargestGuess); }
OccupancyBasis basisOf(const Question& q) { return q.shown ? *q.shown : occupancyBasisOf(q.trace); }
Occupancy occupancy(const Question& q) { return occupancyOf(q.trace, basisOf(q)); }
WarpLanes ownWarp(const Question& q) {
  return fetchWarp(q.trace, warpOfThread(q.trace, q.trace.threadOf(q.cell.recordNumber)));
}

Phrase warpsPerBlockHint(const Question& q, Count guess) {
  return "{0} × 32 = {1} lanes, for a block of {2} threads. Warps come whole."_t(guess, guess * kWarpSize,
                                                                                 threadsPerBlock(q));
}

Phrase wastedHint(const Question& q, Count /*guess*/) {
  return "A block of {0} threads is given {1} × 32 lanes."_t(threadsPerBlock(q), warpsPerBlock(q.trace));
}

Phrase warpsHint(const Question& q, Count /*guess*/) {
  return "There are {0} blocks, and each has its own warps: {1} threads in groups of 32."_t(volume(q.trace.grid),
                                                                                            threadsPerBlock(q));
}

Phrase divergentHint(const Question& q, Count /*guess*/) {
  const Scene& scene = q.trace.scene;
  return "Count the warps that lie across an edge of the {0} image, with some threads inside and some outside."_t(
      sizeText(scene.shape()));
}

Phrase warpSectorsHint(const Question& q, Count /*guess*/) {
  const WarpLanes warp = ownWarp(q);
  std::string indices;
  for (const Lane& lane : warp.lanes) {
    if (lane.writes > 0 && indices.size() < 16) indices += std::to_string(lane.first.index) + ", ";
  }
  if (indices.empty()) return storeOf(warp);
  return "Its lanes write {0}… Byte i lies in sector i / 32."_t(indices);
}

Phrase sectorsHint(const Question& /*q*/, Count /*guess*/) {
  return "A warp touches few sectors when its lanes write neighbouring bytes."_t;
}

Phrase blocksPerSmHint(const Question& q, Count guess) {
  const Multiprocessor sm = basisOf(q).sm;
  const Occupancy found = occupancy(q);
  if (sm.madeUp() || !(found.limitedBy(Resource::threads) || found.limitedBy(Resource::blocks)))
    return limitOf(q.trace, found);
  return "That would be {0} × {1} = {2} warps. The SM holds up to {3} warps, in up to {4} blocks."_t(
      guess, warpsPerBlock(q.trace), guess * ceilDivide(threadsPerBlock(q), kWarpSize), sm.threads / kWarpSize,
      sm.blocks);
}

Value emptyWarpSlots(const Question& q) {
  const Multiprocessor sm = basisOf(q).sm;
  // A made-up SM does not round blocks up to warps.
  if (sm.madeUp()) return ceilDivide(sm.threads - occupancy(q).threads, kWarpSize);
  return sm.threads / kWarpSize - occupancy(q).warps;
}

Phrase emptyWarpSlotsHint(const Question& q, Count /*guess*/) {
  return summaryOf(occupancy(q)).then(limitOf(q.trace, occupancy(q)));
}

}  // namespace

std::vector<Quantity> hardwareQuantities() {
  const Subject launch = Subject::launch;
  return {
      {"warps-per-block", "warps in a block"_t, launch,
       [](const Question& q) -> Value { return warpsPerBlock(q.trace); }, warpsPerBlockHint},
      {"wasted-lanes", "wasted lanes in a block"_t, launch,
       [](const Question& q) -> Value { return (kWarpSize - threadsPerBlock(q) % kWarpSize) % kWarpSize; }, wastedHint},
      {"warps",
       "warps in all"_t,
       launch,
       [](const Question& q) -> Value { return warpCount(q.trace); },
       warpsHint,
       {"warps-per-block"}},
      {"divergent-warps", "divergent warps"_t, launch,
       [](const Question& q) -> Value { return analyseWarps(q.trace).warps.divergent; }, divergentHint},
      {"sectors", "sectors of all stores"_t, launch,
       [](const Question& q) -> Value {
         const std::optional<RequestCounts> stores = analyseWarps(q.trace).stores;
         return stores ? Value(stores->sectors) : std::nullopt;
       },
       sectorsHint},
      {"warp-sectors", "sectors of this warp"_t, Subject::thread,
       [](const Question& q) -> Value { return std::ssize(ownWarp(q).sectors); }, warpSectorsHint},
      {"blocks-per-sm", "blocks on one SM"_t, launch, [](const Question& q) -> Value { return occupancy(q).blocks; },
       blocksPerSmHint},
      {"empty-warp-slots", "empty warp slots on one SM"_t, launch, emptyWarpSlots, emptyWarpSlotsHint}};
}

}  // namespace gridlens
