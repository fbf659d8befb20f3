#pragma once

// The picture on each lens's page. Each fits itself to `area`.

#include "app/view/lenses/lens_data.h"

namespace gridlens {

void drawLanes(Canvas& canvas, const DrawContext& context, const WarpLanes& warp, Rect area);
// As many of its requests as drawSectors has room for, in their order.
std::vector<const WarpRequest*> shownRequests(const DrawContext& context, const WarpLanes& warp);
void drawSectors(Canvas& canvas, const DrawContext& context, const WarpLanes& warp, Rect area);

// How many blocks each resource allows. Cuts the room that it takes off the top of `area`.
void drawLimits(Canvas& canvas, const DrawContext& context, const Occupancy& occupancy, Rect& area);
void drawOccupancyCurve(Canvas& canvas, const DrawContext& context, const LensData& data, Rect area);

void drawTimeline(Canvas& canvas, const DrawContext& context, const LensData& data, Rect area);
void drawTimings(Canvas& canvas, const DrawContext& context, const Measurement& measurement, Rect area);

}  // namespace gridlens
