#pragma once

// How to draw a buffer, which is only a run of elements.

#include "app/model/code/program.h"
#include "app/model/trace.h"

namespace gridlens {

using Extent = Triple<Count>;

// Both stop at the ends of Count's range, so that a huge size is refused later and never wraps.
Count times(Count a, Count b);
Count volumeOf(Extent size);

BufferShape shapeOfRows(Count elements, Count rowLength, Count channels = 1);

// What a launch tells of its data, the likeliest first.
struct ShapeHints {
  std::vector<Extent> sizes;
  std::vector<Count> pitches;  // in elements
  Count mostChannels = 4;
};
// The first of the sizes that a buffer fits: with padded rows, plainly, or with several elements to a pixel.
std::optional<BufferShape> shapeAmong(Count elements, const ShapeHints& hints);
// From the whole-number arguments, by parameter; 0 for the others.
ShapeHints hintsAmong(const Signature& kernel, const std::vector<Count>& values, Count elementBytes);
// For a buffer that fits no size: a long row is folded, into whole blocks if it can be.
BufferShape foldedShape(Count elements, Count threadsPerBlock);
// By how far apart the threads of a block access it.
std::optional<BufferShape> shapeByAccesses(const Trace& trace, int number);

}  // namespace gridlens
