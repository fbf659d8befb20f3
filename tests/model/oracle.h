#pragma once

#include <string>
#include <vector>

#include "app/model/scene.h"

namespace gridlens::test {

// A launch worked out the slow and obvious way. It shares no code with the kernel, the engines or the analysis.
struct Oracle {
  struct Write {
    Point at;
    Count index;
  };
  struct Thread {
    Dim3 block;
    Dim3 thread;
    Write start;
    std::vector<Write> writes;
    std::string state;
    bool misplaced = false;
  };

  explicit Oracle(const Scene& scene);

  Dim3 grid;
  std::vector<Thread> threads;
  std::vector<Count> writesOn;  // by element
};

}  // namespace gridlens::test
