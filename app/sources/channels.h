#pragma once

#include "app/model/kernel/launch.h"

namespace gridlens {

// The buffers that were guessed to hold one element for each pixel, and that the launch overran with three or four.
SeenChannels channelsSeenIn(const Trace& trace);

}  // namespace gridlens
