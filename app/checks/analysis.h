#pragma once

#include "app/model/finding.h"

namespace gridlens {

// Requests to shared memory and their passes through its banks; conditional branches and those at which lanes parted.
struct WarpCosts {
  Count loadRequests, loadPasses, storeRequests, storePasses, branches, divergentBranches;
};

struct Analysis {
  CoverageCounts output;          // of its writes, which are judged
  CoverageCounts coverage;        // of what is shown: the same, unless the scene asks for a buffer's reads
  std::vector<Finding> findings;  // worst first
  std::vector<Finding> hints;
  std::optional<WarpCosts> costs;  // of a user's kernel that had all checks
  bool comparesValues = true;      // a kernel of the user's own needs a reference for that
  bool hasReference = false;
  std::optional<Mismatch> firstMismatch;

  bool passes() const { return comparesValues ? !firstMismatch : clean(); }
  bool clean() const { return findings.empty() || !findings.front().isFault(); }
};

Analysis analyse(const Trace& trace, const std::stop_token& stop = {});

// "9x5, grid=3x3, result=PASS"
std::string headline(const Trace& trace, const Analysis& analysis);
// "Mismatch at (x=7, y=2): CPU=255, GPU=127", or nothing on PASS.
std::string mismatchLine(const Trace& trace, const Analysis& analysis);
// A warning for a right picture from a faulty launch; empty otherwise.
Phrase luckWarning(const Analysis& analysis);
// What can be said of a launch without findings.
Phrase cleanVerdict(const Trace& trace, const Analysis& analysis);

}  // namespace gridlens
