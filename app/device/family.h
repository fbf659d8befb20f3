#pragma once

#include "app/device/launch_job.h"

namespace gridlens {

// Runs a launch whose kernel may launch others, and then those, depth first. To the host they are one piece of work.
Task<Done> runFamily(DeviceState& device, LaunchJob job, std::shared_ptr<LaunchControl> control);

}  // namespace gridlens
