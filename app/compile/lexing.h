#pragma once

#include <string_view>

namespace gridlens {

// Of the first line with its end, and with the lines that a backslash joins to it.
std::size_t lengthOfLine(std::string_view text);

// Of what starts this text and may hold any character: a comment, a literal or a directive in prose. Words and numbers
// are passed too, since R" and 1'000 change what a quote means. 0 if it starts with none of these.
std::size_t lengthToPass(std::string_view text);

}  // namespace gridlens
