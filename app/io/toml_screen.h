#pragma once

// Keeps from toml++ what it cannot take: it recurses once for each dot of a key, and its test for white space is
// undefined for many characters beyond ASCII.

#include <string>

namespace gridlens {

struct ScreenedToml {
  std::string text;  // in ASCII, with the same meaning and lines; it ends early if there is a problem
  std::string problem;
};

// `text` is UTF-8.
ScreenedToml screenToml(std::string_view text);

}  // namespace gridlens
