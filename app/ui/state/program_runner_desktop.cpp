#include "app/ui/state/program_runner.h"

namespace gridlens {

// On a thread even with one core: the compiler cannot be waited for in slices.
Scheduler programScheduler(const Scheduler& usual) { return {usual.wake, false}; }

Task<Executable> startBuilding(ProgramRequest request, std::string arch, std::stop_token stop) {
  const TaskProgress compiling{"Compiling the program…"_t};
  co_yield compiling;
  co_return buildProgram(request.words, arch, stop, request.sandbox);
}

Task<ProgramRun> startRunning(Executable executable, RunOptions options, std::stop_token stop) {
  return runProgram(std::move(executable), std::move(options), std::move(stop));
}

}  // namespace gridlens
