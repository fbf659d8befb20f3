#pragma once

#include <string>

namespace gridlens {

// Text as one field of a CSV file, where it stays text.
std::string csvField(std::string text);

}  // namespace gridlens
