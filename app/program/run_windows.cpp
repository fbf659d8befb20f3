#include "app/program/run.h"

namespace gridlens {

Executable buildProgram(const std::vector<std::string>&, const std::string&, const std::stop_token&, const Path&) {
  throw needsLinux();
}

Task<ProgramRun> runProgram(Executable, RunOptions, std::stop_token) { throw needsLinux(); }

}  // namespace gridlens
