#pragma once

// A course's own build, such as make or cmake, with gridlens in the place of the CUDA toolkit.

#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace gridlens {

using Variables = std::map<std::string, std::string>;

// Makes the stand-in toolkit, and gives the variables that put it first. Throws Error or Cancelled.
Variables standInVariables(const std::stop_token& stop);

// This process becomes the command, which is looked for on the new PATH. Throws BadInput if it cannot be started.
[[noreturn]] void becomeCommand(std::vector<std::string> words, const Variables& variables = {});

}  // namespace gridlens
