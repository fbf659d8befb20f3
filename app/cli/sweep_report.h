#pragma once

#include "app/checks/fix.h"
#include "app/cli/command.h"

namespace gridlens {

// `report --sweep WxH`: the usual report, and then how the launch fares at every size up to that one.
ExitStatus reportSweep(const Invocation& invocation, const Scene& scene, const Launcher& launch);

}  // namespace gridlens
