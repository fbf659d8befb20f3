#pragma once

// What the lenses say, in the report, the window and figures alike.

#include "app/model/hardware/lens.h"
#include "app/model/hardware/measurement.h"
#include "app/model/hardware/occupancy.h"
#include "app/model/hardware/warp_lanes.h"

namespace gridlens {

Phrase titleOf(Lens lens);
Phrase titleOf(WarpKind kind);
Phrase titleOf(Resource resource);

// Every number is shown under one of these.
Phrase fromModel();
Phrase sourceOf(const Origin& origin);

// "63%"
std::string percentText(double fraction);
// "12.5 µs"
std::string durationText(double microseconds);
// "1024x768, block 32x32"
Phrase launchText(const Scene& scene);

Phrase summaryOf(const WarpCounts& warps);
// Empty when a block is whole warps.
Phrase shortWarpNote(Count threadsPerBlock);
Phrase nameOf(const Trace& trace, const WarpLanes& warp);
Phrase summaryOf(const std::optional<RequestCounts>& stores);
Phrase storeOf(const WarpLanes& warp);

Phrase summaryOf(const Occupancy& occupancy);
Phrase limitOf(const Occupancy& occupancy);
Phrase needsText(KernelNeeds needs);
// Empty unless the kernel would have to ask for this much shared memory.
Phrase optInNote(const Multiprocessor& sm, KernelNeeds needs);

Phrase summaryOf(const Schedule& schedule);
Phrase runOf(const Schedule& schedule, Count block);
Phrase scheduleCaveat();

Phrase summaryOf(const Measurement& measurement);
Phrase ownTimingOf(const Measurement& measurement);
Phrase methodOf(const Measurement& measurement);

}  // namespace gridlens
