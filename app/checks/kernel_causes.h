#pragma once

// The likely cause of a fault in a user's kernel, from the pattern of its accesses. Empty where they show none.

#include "app/model/finding.h"

namespace gridlens {

Cause whyMissed(const Trace& trace, const CoverageCounts& counts);
Cause whyShared(const Trace& trace);
Cause whyOutside(const Trace& trace, Count thread, const ptx::Access& access);

}  // namespace gridlens
