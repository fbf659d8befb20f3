#pragma once

// "blockIdx.x=1" over the columns and beside the rows of the coverage map.

#include "app/view/plot.h"

namespace gridlens {

// `margins` with room for them, when the map and its margins have `room`. They are drawn only where Maps::blockAxes
// bears them out.
Insets withBlockRulers(const DrawContext& context, Insets margins, Vec2 room);
// Where lines run around groups of blocks, it says so instead.
void drawBlockRulers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int lineShift);

// Whether a block is a stretch of a row or of several, and no rectangle.
bool blocksFollowRows(const DrawContext& context);
// The smaller side of a block, with cells of this size.
double blockSide(const DrawContext& context, Vec2 cell);
// Lines run around 2^this blocks each way, so that they leave room for what they are drawn on.
int blockLineShift(const DrawContext& context, Vec2 cell, bool onPicture);

}  // namespace gridlens
