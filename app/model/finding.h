#pragma once

#include "app/model/coverage.h"
#include "app/model/listing.h"

namespace gridlens {

struct FileLine {
  Path file;
  int line = 0;  // 0 if it is not known

  // "blur.cu:12"
  Phrase text() const;
  friend auto operator<=>(const FileLine&, const FileLine&) = default;
};

// Its words are patterns with their facts, and become sentences only when they are shown. No code reads them.
struct Finding {
  FindingCode code;
  Phrase what;
  Phrase where;
  Phrase why;  // the cause, and how to mend it
  Part blames = Part::other;
  std::optional<Point> firstPixel;
  std::optional<Count> firstRecord;
  Severity severity = usualSeverity(code);
  std::vector<FileLine> places;       // in the user's own code, the one most to blame first
  Path mainFile;                      // the one that lines() counts in: the kernel's, or else that of the first place
  std::optional<std::size_t> launch;  // of a whole program, counted from 1

  std::map<int, Phrase> lineNotes;  // what happens at some of lines(), to be shown beside the code

  bool isFault() const { return severity == Severity::fault; }
  // Those that are known and new.
  void addPlaces(const std::vector<FileLine>& more);
  std::vector<int> lines() const;
  // The first of these, or 0.
  int line() const;
  Phrase message() const { return "{0}."_t(what).then(where).then(why); }
};

Finding asWarning(Finding finding);
// Leaves out what the user allows, and puts the worst first.
void siftFindings(std::vector<Finding>& findings, const CheckOptions& chosen);

// Why a launch went wrong, in its own numbers. Empty when that part of the kernel is not at fault.
struct Cause {
  Phrase why;
  Part blames = Part::other;

  Cause orElse(const Cause& other) const { return why.empty() ? other : *this; }
};

struct Mismatch {
  Point at;
  double expected = 0;
  double actual = 0;
};

}  // namespace gridlens
