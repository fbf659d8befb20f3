#pragma once

#include "app/ptx/program.h"

namespace gridlens::ptx {

// What the code around an access shows that it is for.
struct Intent {
  bool isAtomic =
      false;  // or a load that stands in for one: of a flag, a guess for atomicCAS, or a test before atomicMin
  bool takesOver = false;  // the thread may go on to rely on what it has read
  bool updates = false;    // one half of `a[i] += x`
};

// By instruction.
std::vector<Intent> intentsOf(const Program& program);

// Whether data picks an element that is then updated without an atomic, as in a histogram with a race.
bool updatesWhereDataSays(const Program& program);

}  // namespace gridlens::ptx
