#pragma once

#include "app/model/kernel/run.h"

namespace gridlens {

// The buffers that were guessed to hold one element for each pixel, and that the run overran with three or four.
SeenChannels channelsSeenIn(const KernelRun& run);

}  // namespace gridlens
