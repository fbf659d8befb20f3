#pragma once

// On Linux each argument of printf has 8 bytes of its own, so %lu prints a uint64_t, and %d a size_t. In wasm such a
// format would shift all that follows.

#include <optional>

#include "app/compile/ir/module.h"

namespace gridlens::ir {

struct MendedFormat {
  std::string_view global;  // where the call's text names the old one
  std::string text;
};

// With the lengths of the integers that the call passes. Nothing if it is no such call, or if they agree.
std::optional<MendedFormat> formatForItsArguments(const Module& module, const Instruction& call);

}  // namespace gridlens::ir
