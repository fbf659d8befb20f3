#pragma once

#include <string>
#include <string_view>

namespace gridlens {

// Valid UTF-8 from text that is UTF-8, or else GBK, as Chinese Windows saves it. Other bytes become U+FFFD.
std::string fromUtf8OrGbk(std::string_view text);

}  // namespace gridlens
