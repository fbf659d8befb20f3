#pragma once

// The buffers of a user's kernel as pictures: grey for bytes, colour for three or four channels, else a heat map.

#include "app/view/plot.h"

namespace gridlens {

// Each draws `lesson` unless the context shows a kernel of the user's own.
const Plot& orKernelInputs(const Plot& lesson);
const Plot& orKernelOutput(const Plot& lesson);

// For the coverage map: the borders of a volume's slices, and what the selected thread touches.
void drawKernelMarkings(Canvas& canvas, const DrawContext& context, const Viewport& viewport);
Count elementBytes(const DrawContext& context);
bool showsReads(const DrawContext& context);
bool showsVolume(const DrawContext& context);
// The rows of one slice, or of the whole map.
Count rowsOfSlice(const DrawContext& context);

}  // namespace gridlens
