#pragma once

#include "app/model/trace.h"

namespace gridlens {

// Answers for a kernel of the user's own: from its observers, or by running a block again.
std::shared_ptr<const Recording> kernelRecording();

}  // namespace gridlens
