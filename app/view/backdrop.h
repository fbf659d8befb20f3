#pragma once

// The image under the map.

#include "app/view/field.h"

namespace gridlens {

Phrase backdropName(Backdrop backdrop);
// What Backdrop::automatic means for this launch where cells are too small for numbers.
Backdrop usualBackdrop(const DrawContext& context);
// Null if no such buffer has the map's shape.
const Picture* backdropPicture(const DrawContext& context, Backdrop which);
// A patch of the map that lies in the image: the picture, tinted where something is wrong.
Cell cellOverBackdrop(const DrawContext& context, const Picture& picture, const Patch& patch, Point place, Look look);
void drawBackdropSwatch(Canvas& canvas, const Palette& palette, Rect rect);

}  // namespace gridlens
