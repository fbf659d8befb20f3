#pragma once

#include "app/model/finding.h"

namespace gridlens {

// What went wrong, to how many, where first and why; worst first, and the hints last.
std::vector<Finding> findingsOf(const Trace& trace, const CoverageCounts& output);

// The same for the lesson kernel, whose code is known, in no order.
std::vector<Finding> lessonFindings(const Trace& trace, const CoverageCounts& output);

// Missed elements are told first. Where threads share a place, as without blockIdx, that alone would read as a short
// grid.
void sayThatThreadsCollide(const Trace& trace, const CoverageCounts& output, Finding& missed);

}  // namespace gridlens
