#pragma once

// Why the lesson kernel went wrong.

#include "app/model/finding.h"

namespace gridlens {

// Why some pixels have no thread with their (x, y).
Cause whyUnreached(const Trace& trace);
// Why some pixels are written more than once.
Cause whyDuplicate(const Trace& trace);
// Why the guard stops threads inside the image.
Cause whyTurnedAway(const Trace& trace);
// Why threads outside the image write.
Cause whyUnguarded(const Trace& trace);
// Why the index is not that of the thread's own pixel.
Cause whyMisindexed(const Trace& trace);

}  // namespace gridlens
