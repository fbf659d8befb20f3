#pragma once

#include "app/base/task.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// How a launch is watched.
struct Watching {
  bool checksAll = true;
  std::vector<Projection> followed;
  std::function<std::unique_ptr<ptx::Observer>()> first;  // makes one more observer, which comes before the others
};

// Gives the launch its grid, block and dynamic shared memory.
void shapeLike(const Binding& binding, ptx::Launch& launch);

// Runs the launch in the shape that `kernel` is bound to, in place, and fills in what it did. `device` gains the
// module's variables, unless those are resident.
Task<KernelLaunch> perform(KernelLaunch kernel, ptx::Launch launch, ptx::Device& device, Watching watching,
                           std::stop_token stop);

}  // namespace gridlens
