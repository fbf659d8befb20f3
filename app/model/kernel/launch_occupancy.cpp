#include "app/model/kernel/launch_occupancy.h"

#include "app/model/hardware/wording.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

OccupancyBasis occupancyBasisOf(const Trace& trace) {
  OccupancyBasis basis;
  if (!trace.scene.arch.empty()) basis.sm = parseMultiprocessor(trace.scene.arch);
  if (trace.kernel) basis.needs.registers = trace.kernel->signature->registers.value_or(basis.needs.registers);
  basis.needs.sharedBytes = trace.kernel ? trace.kernel->needs().sharedBytes : trace.scene.sharedBytes.value_or(0);
  return basis;
}

Occupancy occupancyOf(const Trace& trace, const OccupancyBasis& basis) {
  const Occupancy room = occupancyOf(basis.sm, trace.threadsPerBlock(), basis.needs);
  return trace.refusal ? Occupancy{.blocksByResource = room.blocksByResource} : room;
}

Phrase limitOf(const Trace& trace, const Occupancy& occupancy) {
  if (!trace.refusal || std::ranges::min(occupancy.blocksByResource) == 0) return limitOf(occupancy);
  return "CUDA refuses this launch, so no block runs."_t.then(trace.refusal->why);
}

}  // namespace gridlens
