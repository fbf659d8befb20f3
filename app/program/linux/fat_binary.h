#pragma once

#include "app/program/linux/host_process.h"

namespace gridlens {

// The PTX in the fat binary of one source file. Throws BadInput if it has none that can be read.
std::string readPtx(HostProcess& host, Word fatBinary);

}  // namespace gridlens
