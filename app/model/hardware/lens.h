#pragma once

#include <cstdint>

#include "app/base/choices.h"

namespace gridlens {

// The ways to look at what the hardware does with a launch.
enum class Lens : std::uint8_t { warps, sectors, occupancy, schedule, measure };
GRIDLENS_NAMES(Lens, "warps", "sectors", "occupancy", "schedule", "measure")

// A model needs only the trace; the other lenses need a GPU or a recording.
constexpr bool isModel(Lens lens) { return lens < Lens::schedule; }

}  // namespace gridlens
