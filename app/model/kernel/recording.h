#pragma once

#include "app/model/trace.h"

namespace gridlens {

// Answers for a kernel of the user's own: from its observers, or by running a block again.
std::shared_ptr<const Recording> kernelRecording();

// Where an element stands on the map. Past the end, an image gains rows, and an array grows longer.
inline Point placeOfElement(const BufferShape& shape, Count element) {
  return shape.rows() == 1 ? Point{element, 0} : shape.pixelOf(element);
}

}  // namespace gridlens
