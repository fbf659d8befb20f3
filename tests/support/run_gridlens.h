#pragma once

#include "tests/support/scratch.h"

namespace gridlens::test {

// The built program, or GRIDLENS_BINARY where the tests run on another machine than built them.
inline std::string binary() {
  const std::string moved = environmentVariable("GRIDLENS_BINARY");
  return moved.empty() ? GRIDLENS_BINARY : moved;
}

inline Outcome runGridlens(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), binary());
  return runProgram(arguments);
}

// A shell script in which "$0" is the program.
inline Outcome runScript(const std::string& script) { return runProgram({"sh", "-c", script, binary()}); }

}  // namespace gridlens::test
