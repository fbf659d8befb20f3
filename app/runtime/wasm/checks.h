#pragma once

#include <cstddef>

#include "../commands.h"
#include "layout.h"

namespace gridlens::runtime {

// The device changes those of the memory that it shares or watches.
extern "C" PageRights gridlensPageRights[];

void openOwnPages();
// Lets kernels that wait for the host go on, and host functions run.
void letOthersWork();
[[noreturn]] void crash(Crash::Cause cause, Word address = 0);

}  // namespace gridlens::runtime
