#pragma once

// What follows from the order and the times of a run's spans.

#include "app/device/program_run.h"
#include "app/view/cost/cost_subject.h"

namespace gridlens {

// Two spans that an arrow should join, by their positions.
struct MissingArrow {
  std::size_t from;
  std::size_t to;
  const Finding* race;
};

// For each stream_race, the first two spans from its lines that nothing orders.
std::vector<MissingArrow> missingArrows(const ProgramRun& run);
// Of the time within `times` in which the GPU works, the share in which it has more than one piece of work.
double overlapShare(const std::vector<TimeSpan>& spans, TimeRange times);

}  // namespace gridlens
