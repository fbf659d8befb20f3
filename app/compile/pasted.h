#pragma once

// Code as it comes from a notebook, a slide or a keyboard that was left in Chinese. All text is UTF-8.

#include <optional>
#include <string>
#include <string_view>

#include "app/base/phrase.h"

namespace gridlens {

// Blanks the command that starts a notebook's cell, such as %%writefile. Every line keeps its number.
std::string withoutNotebookLine(std::string text);

struct StrayCharacter {
  int line;
  Phrase message;  // without the place
};

// The first character of the code that only looks like one of C++, or the notebook's command if it is still there.
// nvcc takes some of these as part of a name, so this explains a failure and does not foretell one.
std::optional<StrayCharacter> findStrayCharacter(std::string_view text);

}  // namespace gridlens
