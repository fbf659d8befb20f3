#pragma once

#include <string_view>

namespace gridlens::test {

// Sends a small Device one message for each line, as a program that we cannot trust might. A line has the name of a
// Command and then its bytes, as words of 8 in hexadecimal; those of a launch are followed by its arguments. `$x` is
// the first word of the last answer on a line that began with `x=`, and `+` adds. Throws BadInput.
void sendMessages(std::string_view lines);

}  // namespace gridlens::test
