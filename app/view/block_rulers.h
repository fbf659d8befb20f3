#pragma once

// "blockIdx.x=1" over the columns and beside the rows of the coverage map.

#include "app/view/plot.h"

namespace gridlens {

// `margins` with room for them, when the map and its margins have `room`. They are drawn only where Maps::blockAxes
// bears them out.
Insets withBlockRulers(const DrawContext& context, Insets margins, Vec2 room);
void drawBlockRulers(Canvas& canvas, const DrawContext& context, const Viewport& viewport);

}  // namespace gridlens
