#pragma once

#include "app/model/trace.h"

namespace gridlens {

// How many elements are of one kind, and the first of them in row order.
struct ElementGroup {
  Count count = 0;
  Point first;
};

// Leaves out the padding of rows.
struct CoverageCounts {
  Count total = 0;
  Count covered = 0;
  ElementGroup missed;
  ElementGroup duplicate;
  // The missed elements again, by cause.
  ElementGroup withoutThread;
  ElementGroup ownerWroteElsewhere;
  ElementGroup ownerLeft;
  ElementGroup partly;
};

// `marks` has a byte for each element, with the bits of kernels/record.h.
CoverageCounts countMarks(const std::uint8_t* marks, const BufferShape& shape, const std::stop_token& stop);
CoverageCounts countCoverage(const Trace& trace, Projection projection, const std::stop_token& stop = {});

}  // namespace gridlens
