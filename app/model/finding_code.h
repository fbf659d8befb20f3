#pragma once

#include <cstdint>

#include "app/base/choices.h"

namespace gridlens {

// In the order in which findings of one severity are told: a cause comes before what it may lead to.
enum class FindingCode : std::uint8_t {
  launchRefused,
  stepLimit,
  timeLimit,
  deadlock,
  misaligned,
  trap,
  invalidPointer,
  invalidCopy,
  missingSync,
  outOfBounds,
  barrierDivergence,
  race,
  uninitialized,
  missed,
  duplicate,
  wrongValue,
  stray,
  misplaced,
  apiError,
  shortCopy,
  needsOptIn,
  unfilledConstant,
  gpuDiffers,
  bankConflict,
  uncoalesced,
  divergentBranch
};
GRIDLENS_NAMES(FindingCode, "launch_refused", "step_limit", "time_limit", "deadlock", "misaligned", "trap",
               "invalid_pointer", "invalid_copy", "missing_sync", "out_of_bounds", "barrier_divergence", "race",
               "uninitialized", "missed", "duplicate", "wrong_value", "stray", "misplaced", "api_error", "short_copy",
               "needs_opt_in", "unfilled_constant", "gpu_differs", "bank_conflict", "uncoalesced", "divergent_branch")

// Only a fault changes the exit status. A hint is about speed.
enum class Severity : std::uint8_t { fault, warning, hint };
GRIDLENS_NAMES(Severity, "fault", "warning", "hint")

constexpr Severity usualSeverity(FindingCode code) {
  if (code >= FindingCode::bankConflict) return Severity::hint;
  return code >= FindingCode::stray ? Severity::warning : Severity::fault;
}

}  // namespace gridlens
