#pragma once

#include <cstdint>

#include "app/base/choices.h"

namespace gridlens {

// Where a GPU's figures come from.
enum class FigureSource : std::uint8_t { measured, derived, published };
GRIDLENS_NAMES(FigureSource, "measured", "derived", "published")

}  // namespace gridlens
