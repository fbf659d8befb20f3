#pragma once

// A program can put any bytes into a Message. These make values of them, whose sense the Device then checks.

#include <string>

#include "app/runtime/wire.h"

namespace gridlens {

// Throws BadInput if it is of no known kind.
runtime::Command commandIn(const runtime::Message& message);
// As far as it is printable.
std::string functionIn(const runtime::Message& message);

}  // namespace gridlens
