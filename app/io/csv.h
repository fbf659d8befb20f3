#pragma once

#include <string>

namespace gridlens {

// A file starts with it, or Excel reads the system's code page.
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// Text as one field of a CSV file, where it stays text.
std::string csvField(std::string text);

}  // namespace gridlens
