#pragma once

// The likely cause of a fault in a user's kernel, from the pattern of its accesses. Empty where they show none.

#include "app/model/causes.h"
#include "app/model/kernel/run.h"

namespace gridlens {

Cause whyMissed(const KernelRun& run);
Cause whyDuplicate(const KernelRun& run);
Cause whyOutside(const KernelRun& run, Count thread, const ptx::Access& access);

}  // namespace gridlens
