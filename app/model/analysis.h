#pragma once

#include "app/model/listing.h"
#include "app/model/trace.h"

namespace gridlens {

// How many pixels are of one kind, and the first of them in row order.
struct PixelGroup {
  Count count = 0;
  Point first;
};

struct Mismatch {
  Point at;
  int expected = 0;
  int actual = 0;
};

struct PixelCensus {
  Count total = 0;
  Count covered = 0;
  PixelGroup missed;
  PixelGroup duplicate;
  // The missed pixels again, by cause.
  PixelGroup withoutThread;
  PixelGroup ownerWroteElsewhere;
  PixelGroup ownerLeft;
  std::optional<Mismatch> firstMismatch;
};

enum class FindingCode : std::uint8_t {
  launchRefused,
  stepLimit,
  deadlock,
  misaligned,
  trap,
  outOfBounds,
  missed,
  duplicate,
  stray,
  misplaced
};
GRIDLENS_NAMES(FindingCode, "launch_refused", "step_limit", "deadlock", "misaligned", "trap", "out_of_bounds", "missed",
               "duplicate", "stray", "misplaced")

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

struct Analysis {
  PixelCensus pixels;
  std::vector<Finding> findings;  // worst first
  bool comparesValues = true;     // a kernel of the user's own has no right answer to compare with

  bool passes() const { return comparesValues ? !pixels.firstMismatch : clean(); }
  bool clean() const { return findings.empty() || !findings.front().isFault(); }
};

Analysis analyse(const Trace& trace, const std::stop_token& stop = {});

// "9x5, grid=3x3, result=PASS"
std::string headline(const Trace& trace, const Analysis& analysis);
// "Mismatch at (x=7, y=2): CPU=255, GPU=127", or nothing on PASS.
std::string mismatchLine(const Trace& trace, const Analysis& analysis);
// A warning for a right picture from a faulty launch; empty otherwise.
Phrase luckWarning(const Analysis& analysis);

}  // namespace gridlens
