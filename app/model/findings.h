#pragma once

#include "app/model/coverage.h"
#include "app/model/listing.h"

namespace gridlens {

enum class FindingCode : std::uint8_t {
  launchRefused,
  stepLimit,
  timeLimit,
  deadlock,
  misaligned,
  trap,
  outOfBounds,
  missed,
  duplicate,
  stray,
  misplaced
};
GRIDLENS_NAMES(FindingCode, "launch_refused", "step_limit", "time_limit", "deadlock", "misaligned", "trap",
               "out_of_bounds", "missed", "duplicate", "stray", "misplaced")

struct Finding {
  FindingCode code;
  Phrase what;
  Phrase where;
  Phrase why;
  Part blames = Part::other;
  std::optional<Point> firstPixel;
  std::optional<Count> firstRecord;
  int line = 0;  // in a kernel of the user's own

  bool isFault() const { return code < FindingCode::stray; }
  Phrase message() const { return "{0}."_t(what).then(where).then(why); }
};

// Why a launch went wrong, in its own numbers. Empty when that part of the kernel is not at fault.
struct Cause {
  Phrase why;
  Part blames = Part::other;

  Cause orElse(const Cause& other) const { return why.empty() ? other : *this; }
};

// What went wrong, to how many, where first and why; worst first.
std::vector<Finding> findingsOf(const Trace& trace, const CoverageCounts& output);

// The providers of words and causes, for a finding that the counts call for. The lesson kernel's knows the code; the
// other has only the pattern of the accesses to go by.
Finding explainLesson(FindingCode code, const Trace& trace, const CoverageCounts& output);
Finding explainKernel(FindingCode code, const Trace& trace, const CoverageCounts& output);
Finding explainFault(const ptx::Fault& fault, const Trace& trace);

}  // namespace gridlens
