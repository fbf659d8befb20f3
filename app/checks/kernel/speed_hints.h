#pragma once

#include "app/model/finding.h"

namespace gridlens {

// The hints, with those that would gain nothing. A lesson asks for the habit, whatever it gains in its toy.
std::vector<Finding> wasteIn(const Trace& trace);

}  // namespace gridlens
