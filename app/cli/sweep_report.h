#pragma once

#include "app/cli/command.h"
#include "app/model/fix.h"

namespace gridlens {

// `report --sweep WxH`: the usual report, and then how the launch fares at every size up to that one.
ExitStatus reportSweep(const Invocation& invocation, const Scene& scene, const Launcher& launch);

}  // namespace gridlens
