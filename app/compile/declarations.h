#pragma once

#include "app/compile/dwarf.h"
#include "app/model/code/debug_info.h"
#include "app/model/code/program.h"

namespace gridlens {

// The element type of each __device__ variable, by symbol.
std::map<std::string, DataType> readVariableTypes(const dwarf::Entries& entries);

// All but the code.
DebugInfo readDebugInfo(const dwarf::Entries& entries);

// Gives a signature, which has its symbol and slots, the name and parameters that its source declares. False, with the
// signature unchanged, if the debug information does not have them.
bool readDeclaration(const dwarf::Entries& entries, Count pointerBytes, Signature& signature);

}  // namespace gridlens
