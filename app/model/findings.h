#pragma once

#include "app/model/coverage.h"
#include "app/model/finding_code.h"
#include "app/model/listing.h"

namespace gridlens {

struct Finding {
  FindingCode code;
  Phrase what;
  Phrase where;
  Phrase why;
  Part blames = Part::other;
  std::optional<Point> firstPixel;
  std::optional<Count> firstRecord;
  std::vector<int> lines;  // in a kernel of the user's own, the one most to blame first
  Severity severity = usualSeverity(code);

  bool isFault() const { return severity == Severity::fault; }
  int line() const { return lines.empty() ? 0 : lines.front(); }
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
// Leaves out what the user allows, and puts the worst first.
void siftFindings(std::vector<Finding>& findings, const KernelChoice& chosen);

// The providers of words and causes, for a finding that the counts call for. The lesson kernel's knows the code; the
// other has only the pattern of the accesses to go by.
Finding explainLesson(FindingCode code, const Trace& trace, const CoverageCounts& output);
Finding explainKernel(FindingCode code, const Trace& trace, const CoverageCounts& output);
Finding explainFault(const ptx::Fault& fault, const Trace& trace);

}  // namespace gridlens
