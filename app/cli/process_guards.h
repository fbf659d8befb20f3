#pragma once

// What keeps a process from taking too much, or leaving something behind. Only Linux has these.

#include <cstdint>
#include <memory>

namespace gridlens {

// From now on this process may take only so much more memory, and so may each that it starts.
void capMemory(std::int64_t bytes);
void endWithParent();
// While the result lives, our temporary files and our children's go into one folder, which is removed even if we are
// killed outright. Throws Error.
std::shared_ptr<void> sweepTemporaryFiles();

}  // namespace gridlens
