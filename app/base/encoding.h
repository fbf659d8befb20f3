#pragma once

#include <string>
#include <string_view>

namespace gridlens {

// Valid UTF-8 without a byte order mark, from text in the encoding that ICU finds it to have.
std::string decodeText(std::string_view bytes);

}  // namespace gridlens
