#include "app/cli/memory_cap.h"

namespace gridlens {

void capMemory(std::int64_t /*bytes*/) {}

}  // namespace gridlens
