#pragma once

#include "app/base/task.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// How a launch is watched.
struct Watching {
  bool checksAll = true;
  std::vector<Projection> followed;
  ptx::MakeObservers first;  // the caller's own, which come before the others
  bool keepsInput = false;   // even where no check needs it
  bool isRepeat = false;     // so a short search for undefined values will do
};

// Gives the launch its grid, block and dynamic shared memory.
void shapeLike(const Binding& binding, ptx::Launch& launch);

// Runs the launch in the shape that `kernel` is bound to, in place, and fills in what it did. `device` gains the
// module's variables, unless those are resident.
Task<KernelLaunch> perform(KernelLaunch kernel, ptx::Launch launch, ptx::Device& device, Watching watching,
                           std::stop_token stop);

}  // namespace gridlens
