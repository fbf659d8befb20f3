#pragma once

#include "app/model/finding.h"

namespace gridlens {

// A kernel's buffers beside those of its reference.
struct Comparison {
  Phrase referenceName;
  Buffer expected;                  // as the reference leaves its output
  std::optional<double> tolerance;  // none where the numbers must be equal
  int buffer = -1;                  // the output, unless it is right and another buffer differs
  Count differing = 0;
  std::optional<Mismatch> first;  // in row order, with the first of its numbers that differs
  // The elements of the output that the kernel did write: the others show as missed.
  ElementGroup wrong;
  std::vector<bool> isWrong;  // by element
};

// The trace with its KernelLaunch::comparison, unless a limit cut the launch short.
Trace compared(Trace trace, const Trace& reference, const std::stop_token& stop);
// The same for a reference of which only the output is known, in the shape and type of the trace's.
Trace compared(Trace trace, const Phrase& referenceName, const Buffer& expected, const std::stop_token& stop);
// The comparison, if the maps show the writes that it is about.
const Comparison* shownComparison(const Trace& trace);

// Whether values were checked, and against what.
Phrase valuesNote(const Trace& trace);

}  // namespace gridlens
