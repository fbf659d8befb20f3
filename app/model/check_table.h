#pragma once

// Every check, in the order in which findings of one severity are told: a cause comes before what it may lead to.
//
// X(code, name, usual severity, check of a launch, check of a run). The last two name functions, in the namespaces
// launch_checks (app/checks) and run_checks (app/device). With `none` for both, the finding comes from a check in
// another row, or from a call that fails.

#include <array>
#include <cstdint>

#include "app/base/choices.h"

// clang-format off
#define GRIDLENS_CHECKS(X)                                                                \
  X(launchRefused,     "launch_refused",     fault,   none,             none)             \
  X(stepLimit,         "step_limit",         fault,   engineFaults,     none)             \
  X(timeLimit,         "time_limit",         fault,   none,             none)             \
  X(deadlock,          "deadlock",           fault,   none,             none)             \
  X(misaligned,        "misaligned",         fault,   none,             none)             \
  X(trap,              "trap",               fault,   none,             none)             \
  X(invalidPointer,    "invalid_pointer",    fault,   heapPointers,     none)             \
  X(invalidCopy,       "invalid_copy",       fault,   none,             none)             \
  X(streamRace,        "stream_race",        fault,   none,             order)            \
  X(missingSync,       "missing_sync",       fault,   asyncCopies,      none)             \
  X(outOfBounds,       "out_of_bounds",      fault,   bounds,           none)             \
  X(barrierDivergence, "barrier_divergence", fault,   barriers,         none)             \
  X(race,              "race",               fault,   races,            none)             \
  X(missed,            "missed",             fault,   missed,           missed)           \
  X(duplicate,         "duplicate",          fault,   duplicate,        none)             \
  X(uninitialized,     "uninitialized",      fault,   undefinedValues,  undefinedMemory)  \
  X(inactiveLane,      "inactive_lane",      fault,   none,             none)             \
  X(wrongValue,        "wrong_value",        fault,   wrongValue,       none)             \
  X(hostCrash,         "host_crash",         fault,   none,             none)             \
  X(noLaunch,          "no_launch",          fault,   none,             none)             \
  X(wrongOutput,       "wrong_output",       fault,   none,             none)             \
  X(overBudget,        "over_budget",        fault,   none,             none)             \
  X(stray,             "stray",              warning, none,             none)             \
  X(misplaced,         "misplaced",          warning, none,             none)             \
  X(apiError,          "api_error",          warning, none,             none)             \
  X(shortCopy,         "short_copy",         warning, none,             shortCopy)        \
  X(memsetValue,       "memset_value",       warning, none,             memsetValue)      \
  X(sharedAlias,       "shared_alias",       warning, sharedAlias,      none)             \
  X(divisionByZero,    "division_by_zero",   warning, divisionByZero,   none)             \
  X(printfFormat,      "printf_format",      warning, printfFormat,     none)             \
  X(leak,              "leak",               warning, none,             leak)             \
  X(needsOptIn,        "needs_opt_in",       warning, needsOptIn,       none)             \
  X(unfilledConstant,  "unfilled_constant",  warning, unfilledConstant, none)             \
  X(gpuDiffers,        "gpu_differs",        warning, gpuDiffers,       none)             \
  X(bankConflict,      "bank_conflict",      hint,    bankConflict,     none)             \
  X(uncoalesced,       "uncoalesced",        hint,    uncoalesced,      none)             \
  X(divergentBranch,   "divergent_branch",   hint,    divergentBranch,  none)
// clang-format on

namespace gridlens {

#define GRIDLENS_CODE(code, ...) code,
enum class FindingCode : std::uint8_t { GRIDLENS_CHECKS(GRIDLENS_CODE) };
#undef GRIDLENS_CODE
#define GRIDLENS_NAME(code, name, ...) name,
GRIDLENS_NAMES(FindingCode, GRIDLENS_CHECKS(GRIDLENS_NAME))
#undef GRIDLENS_NAME

// Only a fault changes the exit status. A hint is about speed.
enum class Severity : std::uint8_t { fault, warning, hint };
GRIDLENS_NAMES(Severity, "fault", "warning", "hint")

constexpr Severity usualSeverity(FindingCode code) {
#define GRIDLENS_SEVERITY(code, name, severity, ...) Severity::severity,
  return std::array{GRIDLENS_CHECKS(GRIDLENS_SEVERITY)}[static_cast<std::size_t>(code)];
#undef GRIDLENS_SEVERITY
}

}  // namespace gridlens
