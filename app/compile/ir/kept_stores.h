#pragma once

#include <string>
#include <string_view>

namespace gridlens::ir {

// The optimiser would merge the stores of an if and its else into one, with one line, and a finding could then name a
// line that never ran. This marks each store to memory so that it stays where it is. Throws Error.
std::string withStoresKept(std::string_view ir);

}  // namespace gridlens::ir
