#pragma once

#include "app/model/code/program.h"
#include "app/model/finding.h"

namespace gridlens {

// What the page's compiler makes of a whole program.
struct WasmProgram {
  std::string host;                  // a WASI command
  std::vector<CompiledPtx> modules;  // by the number that the host registers
  std::vector<FileLine> sites;       // by the numbers in its stacks
  std::string arch;
  bool defaultsToPerThread = false;
  bool mayCatch = false;
};

}  // namespace gridlens
