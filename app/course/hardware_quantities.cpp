#include "app/course/quantities.h"
#include "app/model/hardware/wording.h"

namespace gridlens {
namespace {

using Value = Quantity::Value;

Count threadsPerBlock(const Evidence& e) { return std::min(e.trace.threadsPerBlock(), kLargestGuess); }
Occupancy occupancy(const Evidence& e) { return occupancyOf(defaultArchitecture(), threadsPerBlock(e), {}); }
WarpLanes ownWarp(const Evidence& e) {
  return fetchWarp(e.trace, warpOfThread(e.trace, e.trace.threadOf(e.spot.recordNumber)));
}

Phrase warpsPerBlockHint(const Evidence& e, Count guess) {
  return "{0} × 32 = {1} lanes, for a block of {2} threads. Warps come whole."_t(guess, guess * kWarpSize,
                                                                                 threadsPerBlock(e));
}

Phrase wastedHint(const Evidence& e, Count /*guess*/) {
  return "A block of {0} threads is given {1} × 32 lanes."_t(threadsPerBlock(e), warpsPerBlock(e.trace));
}

Phrase warpsHint(const Evidence& e, Count /*guess*/) {
  return "There are {0} blocks, and each has its own warps: {1} threads in groups of 32."_t(volume(e.trace.grid),
                                                                                            threadsPerBlock(e));
}

Phrase divergentHint(const Evidence& e, Count /*guess*/) {
  const Scene& scene = e.trace.scene;
  return "Count the warps that lie across an edge of the {0} image, with some threads inside and some outside."_t(
      sizeText(scene.width, scene.height));
}

Phrase warpSectorsHint(const Evidence& e, Count /*guess*/) {
  const WarpLanes warp = ownWarp(e);
  std::string indices;
  for (const Lane& lane : warp.lanes) {
    if (lane.writes > 0 && indices.size() < 16) indices += std::to_string(lane.first.index) + ", ";
  }
  if (indices.empty()) return storeOf(warp);
  return "Its lanes write {0}… Byte i lies in sector i / 32."_t(indices);
}

Phrase sectorsHint(const Evidence& /*e*/, Count /*guess*/) {
  return "A warp touches few sectors when its lanes write neighbouring bytes."_t;
}

Phrase blocksPerSmHint(const Evidence& e, Count guess) {
  const Multiprocessor& sm = defaultArchitecture();
  return "That would be {0} × {1} = {2} warps. The SM holds up to {3} warps, in up to {4} blocks."_t(
      guess, warpsPerBlock(e.trace), guess * ceilDivide(threadsPerBlock(e), kWarpSize), sm.threads / kWarpSize,
      sm.blocks);
}

Phrase emptyWarpSlotsHint(const Evidence& e, Count /*guess*/) {
  return summaryOf(occupancy(e)).then(limitOf(occupancy(e)));
}

}  // namespace

std::vector<Quantity> hardwareQuantities() {
  const Subject launch = Subject::launch;
  return {
      {"warps-per-block", "warps in a block"_t, launch,
       [](const Evidence& e) -> Value { return warpsPerBlock(e.trace); }, warpsPerBlockHint},
      {"wasted-lanes", "wasted lanes in a block"_t, launch,
       [](const Evidence& e) -> Value { return (kWarpSize - threadsPerBlock(e) % kWarpSize) % kWarpSize; }, wastedHint},
      {"warps",
       "warps in all"_t,
       launch,
       [](const Evidence& e) -> Value { return warpCount(e.trace); },
       warpsHint,
       {"warps-per-block"}},
      {"divergent-warps", "divergent warps"_t, launch,
       [](const Evidence& e) -> Value { return analyseWarps(e.trace).warps.divergent; }, divergentHint},
      {"sectors", "sectors in all"_t, launch,
       [](const Evidence& e) -> Value {
         const std::optional<StoreCensus> stores = analyseWarps(e.trace).stores;
         return stores ? Value(stores->sectors) : std::nullopt;
       },
       sectorsHint},
      {"warp-sectors", "sectors of this warp"_t, Subject::thread,
       [](const Evidence& e) -> Value { return std::ssize(ownWarp(e).sectors); }, warpSectorsHint},
      {"blocks-per-sm", "blocks on one SM"_t, launch, [](const Evidence& e) -> Value { return occupancy(e).blocks; },
       blocksPerSmHint},
      {"empty-warp-slots", "empty warp slots on one SM"_t, launch,
       [](const Evidence& e) -> Value { return defaultArchitecture().threads / kWarpSize - occupancy(e).warps; },
       emptyWarpSlotsHint}};
}

}  // namespace gridlens
