#pragma once

// Code with one thread's numbers in place of the names.

#include <map>

#include "app/model/listing.h"
#include "app/model/trace.h"

namespace gridlens {

using Values = std::map<std::string, Count, std::less<>>;

// The names that the host code uses, and the kernel's parameters and dimensions.
Values launchValues(const Trace& trace);
// Those, and all that the thread with this record worked out.
Values threadValues(const Trace& trace, const Record& record);

// "1 * 4 + 2" for "blockIdx.x * blockDim.x + threadIdx.x".
std::string substituted(std::string_view expression, const Values& values);

}  // namespace gridlens
