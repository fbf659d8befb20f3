#pragma once

#include "app/model/finding.h"
#include "app/model/trace.h"
#include "app/ptx/checks/undefined.h"

namespace gridlens {

// Names the read, the lines on the way and the use. `allocation` is the one that a store goes to.
Finding undefinedFinding(const Trace& trace, const ptx::UndefinedUse& use, int allocation = 0);

}  // namespace gridlens
