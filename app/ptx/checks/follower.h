#pragma once

#include "app/ptx/checks/undefined.h"
#include "app/ptx/cpu/tracer.h"

namespace gridlens::ptx {

// What is kept from block to block while one build of a kernel is followed.
struct Following {
  const Setup& code;
  const FollowOptions& options;
  Undefined& found;       // gets the stores
  const Unwritten* read;  // null to follow unset variables in its place
  std::vector<UndefinedUse> uses;
  std::set<const Instruction*> used;  // each gives one use at most
  std::uint64_t steps = 0;
};

// Carries a tag beside each register and each byte that a block touches.
std::unique_ptr<Tracer> makeFollower(Following& following);

}  // namespace gridlens::ptx
