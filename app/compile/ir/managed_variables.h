#pragma once

#include "app/compile/ir/module.h"

namespace gridlens::ir {

// Gives each __managed__ variable of host code a fixed address, in memory that is shared with the device, after the
// bytes that other files have taken. Empty if it has none. Throws BadInput if they are too large.
std::string withManagedAddresses(const Module& module, Word& takenBytes);

}  // namespace gridlens::ir
