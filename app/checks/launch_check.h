#pragma once

// The checks of one launch of the user's code. Each has a file in app/checks/kernel and a row in the table.

#include "app/model/finding.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

struct LaunchCheck {
  using Findings = std::vector<Finding>;

  // Adds what it finds in a launch that has run. `output` counts the writes to the trace's output.
  void (*find)(const Trace& trace, const CoverageCounts& output, Findings& findings) = nullptr;
  // For a check that must see the launch run. It may give null, where the code cannot have that mistake.
  std::shared_ptr<Watcher> (*watch)(const ptx::Setup& setup) = nullptr;
  bool alwaysRuns = false;  // even under --check none
};

namespace launch_checks {
#define GRIDLENS_DECLARE(code, name, severity, check, ...) LaunchCheck check();
GRIDLENS_CHECKS(GRIDLENS_DECLARE)
#undef GRIDLENS_DECLARE
}  // namespace launch_checks

// One for each code, in their order.
const std::vector<LaunchCheck>& launchChecks();

}  // namespace gridlens
