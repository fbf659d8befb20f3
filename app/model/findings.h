#pragma once

#include "app/model/analysis.h"

namespace gridlens {

// What went wrong, to how many, where first and why; worst first.
std::vector<Finding> findingsOf(const Trace& trace, const PixelCensus& pixels);

}  // namespace gridlens
