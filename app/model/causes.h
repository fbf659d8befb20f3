#pragma once

// Why a launch went wrong, in its own numbers. A cause is empty when that part of the kernel is not at fault.

#include "app/model/listing.h"
#include "app/model/trace.h"

namespace gridlens {

struct Cause {
  Phrase why;
  Part blames = Part::other;

  Cause orElse(const Cause& other) const { return why.empty() ? other : *this; }
};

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
