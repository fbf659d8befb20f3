#pragma once

// Whether a program has done what a reference did, as far as its run shows.

#include "app/device/program_run.h"

namespace gridlens {

struct ProgramOutcome {
  std::string output;
  std::optional<int> exitCode;
  bool launches = false;
};
// Of a run that captured its output.
ProgramOutcome outcomeOf(const ProgramRun& run);

struct OutputRules {
  double tolerance = 1e-4;
  std::string ignored;           // lines in which this regular expression is found are left out; empty for none
  bool allowsMoreLines = false;  // before, between and after the expected ones
};
// Throws BadInput.
void requireValid(const OutputRules& rules);

// no_launch and wrong_output, as far as they apply. Whole numbers and words must be the same, and other numbers within
// the tolerance. Empty lines and the amount of white space do not count. Throws BadInput.
std::vector<Finding> compareOutcomes(const ProgramOutcome& actual, const ProgramOutcome& expected,
                                     const OutputRules& rules);

}  // namespace gridlens
