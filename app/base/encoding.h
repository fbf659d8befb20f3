#pragma once

#include <string>
#include <string_view>

namespace gridlens {

// Valid UTF-8 without a byte order mark. The encoding of other text is a guess, which a few characters can mislead.
std::string decodeText(std::string_view bytes);
// The same for the name of a file, which is too short for a guess: it is in UTF-8, or else most likely in GBK.
std::string decodeName(std::string_view bytes);

}  // namespace gridlens
