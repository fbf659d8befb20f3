#pragma once

#include "app/device/state.h"

namespace gridlens {

// The findings of a program's launch, with what only its host tells, and the error that a GPU would give for it.
struct LaunchVerdict {
  std::vector<Finding> findings;  // and hints
  std::optional<WarpCosts> costs;
  runtime::CudaError error = runtime::kSuccess;
  std::string complaint;  // what a GPU would print on standard error
};

// `input` has the regions of the event's trace. `blockedCall` has waited in vain for the launch, if any has.
LaunchVerdict judgeLaunch(DeviceState& device, const LaunchInput& input, const LaunchEvent& event,
                          const std::optional<FileLine>& blockedCall);

}  // namespace gridlens
