#pragma once

// The values of options as people type them. All of these throw BadInput.

#include "app/model/scene.h"

namespace gridlens {

Count parseNumber(std::string_view text, Count least, Count most);
// "9x5", "9X5", "9×5", "9*5" or "9,5", as x and y.
Point parseSize(std::string_view text);
// The same, or with a depth: "9x5x3".
Triple<Count> parseVolume(std::string_view text);
// One to three numbers, separated likewise; those left out are 1.
Dim3 parseDim3(std::string_view text, Count least);
// Numbers from 0 to 255, separated by commas, semicolons or white space.
std::vector<std::uint8_t> parsePixels(std::string_view text);

// The whole path of a file that is named relative to `folder`. Where that is a published file, only what it holds can
// be named.
Path parsePath(const std::string& text, const Path& folder);

}  // namespace gridlens
