#pragma once

// wasm has no page faults, no signals and no stack that a program can read. This puts calls of app/runtime/wasm into
// the host's code, which stand in for all three.

#include <functional>

#include "app/compile/ir/module.h"
#include "app/model/finding.h"

namespace gridlens::ir {

// What the files of one program share.
struct HostFacts {
  std::vector<FileLine> sites{1};                           // by the numbers that the code tells the runtime; 0 is none
  std::map<std::string, FileLine, std::less<>> firstCalls;  // by the callee's symbol
  bool hasMain = false;
  Word managedBytes = 0;  // that __managed__ variables have taken
};

// `isOwn` tells the user's files from libraries. Throws Error, or BadInput if the variables are too large.
std::string withHostChecks(std::string_view ir, const std::function<bool(const Path&)>& isOwn, HostFacts& facts);

}  // namespace gridlens::ir
