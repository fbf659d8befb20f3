#pragma once

#include <cstdint>

namespace gridlens {

// From now on this process may take only so much more memory, and so may each that it starts. Only Linux has the cap.
void capMemory(std::int64_t bytes);

}  // namespace gridlens
