#pragma once

#include "app/model/guess/roles.h"

namespace gridlens {

// How a kernel seems to share out its data among threads.
enum class WorkSplit : std::uint8_t { threadPerElement, threadPerRow, threadPerColumn, blockPerRow };

WorkSplit workSplitOf(const Signature& kernel, const std::vector<Role>& roles);

// Whether all threads would store the same results, so that one is enough. A kernel that adds to a counter is not.
bool isSerial(const Signature& kernel);
bool ignoresBlockIdx(const Signature& kernel);

}  // namespace gridlens
