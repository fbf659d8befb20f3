#pragma once

#include "app/model/buffer.h"

namespace gridlens {

// Writes the buffer's MadeUpValues. The same buffer and seed give the same bytes on every system.
void fillMadeUp(const Buffer& buffer, int seed, std::uint8_t* bytes);

}  // namespace gridlens
