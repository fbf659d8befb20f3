#pragma once

// The host of a file without a main. It asks the device for what a program would, with the arguments that were chosen
// or guessed. Its buffers are managed memory, so they count as written.

#include "app/device/device.h"

namespace gridlens {

// `kernel` has its program, signature, SM and binding. Throws BadInput or Cancelled.
Task<DrawnLaunch> launchFromMadeUpHost(Scene scene, KernelLaunch kernel, std::vector<Projection> followed,
                                       std::stop_token stop);

}  // namespace gridlens
