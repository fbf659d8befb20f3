#pragma once

// Where the window's programs are built and run: on a thread of this process, or in the page's worker.

#include "app/course/exercise.h"
#include "app/ui/state/window_request.h"
#include "app/ui/toolkit/background_task.h"

namespace gridlens {

Scheduler programScheduler(const Scheduler& usual);
// They give and throw what buildProgram and runProgram do.
Task<Executable> startBuilding(ProgramRequest request, std::string arch, std::stop_token stop);
Task<ProgramRun> startRunning(Executable executable, RunOptions options, std::stop_token stop);

inline ProgramRunner exerciseRunner() {
  const auto build = [](const Path& file, std::string arch, std::stop_token stop) {
    return startBuilding(ProgramRequest::sandboxed(file), std::move(arch), std::move(stop));
  };
  return {build, startRunning};
}

}  // namespace gridlens
