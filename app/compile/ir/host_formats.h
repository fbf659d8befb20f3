#pragma once

// On Linux, long, size_t and uint64_t all have 8 bytes, and each argument of printf has 8 of its own. In wasm a format
// that mixes them up would shift all that follows.

#include <optional>

#include "app/compile/ir/pointers.h"

namespace gridlens::ir {

struct MendedFormat {
  std::string_view global;  // where the call's text names the old one
  std::string text;
  // The 64-bit arguments, such as "i64 %7" in the call's text, of which the format takes only the low half.
  std::vector<std::string_view> narrowed;
};

// With the lengths of the integers that a call of printf or scanf passes. Nothing if it is no such call, or if they
// agree.
std::optional<MendedFormat> formatForItsArguments(const Module& module, const Definitions& definitions,
                                                  const Instruction& call);

}  // namespace gridlens::ir
