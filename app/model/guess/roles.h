#pragma once

#include "app/model/code/program.h"

namespace gridlens {

// What a scalar parameter most likely means.
enum class Role : std::uint8_t {
  other,
  width,
  height,
  depth,
  count,  // of all elements
  side,   // of a square
  inner,  // the K of a matrix product
  pitch,
  channels,
  threshold,
  window,  // the width of a filter
  bins,
  offset,
};

// One for each parameter, from its name and type.
std::vector<Role> rolesOf(const Signature& kernel);
// False for a kernel whose sizes are constants in its source.
bool takesSize(const std::vector<Role>& roles);

// The words of a name in lower case, without the struct that holds it: {"num", "rows"} from "a.numRows".
std::vector<std::string> wordsOf(std::string_view name);
// Whether one of a name's words is in `list`, which spaces part.
bool mentions(std::string_view name, std::string_view list);

}  // namespace gridlens
