#include "app/cli/process_guards.h"

namespace gridlens {

void capMemory(std::int64_t /*bytes*/) {}
void endWithParent() {}
std::shared_ptr<void> sweepTemporaryFiles() { return nullptr; }

}  // namespace gridlens
