#include "app/program/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/interrupt.h"
#include "app/base/parallel.h"
#include "app/program/linux/server.h"

namespace gridlens {

Task<ProgramRun> runProgram(Executable executable, RunOptions options, std::stop_token stop) {
  using Clock = Host::Clock;
  constexpr std::chrono::milliseconds kSlice(25);
  const TaskProgress running{"Running the program…"_t};
  Server server(executable, options, stop);
  Host& host = server.host();
  Journal& journal = server.journal();
  const auto kill = [&] { host.process().kill(); };
  const std::stop_callback onStop(stop, kill);
  const std::stop_callback onInterrupt(interruption(), kill);
  const auto tell = [&] {
    if (options.onChange && journal.hasChanged()) options.onChange(journal.run);
  };

  bool isLate = false;
  while (!host.process().hasEnded() && !isLate) {
    const Clock::time_point end = Clock::now() + kSlice;
    try {
      while (const std::optional<runtime::Call> call = host.nextCall(std::min(end, server.deadline()))) {
        Task<int> serving = server.serve(*call);
        while (serving.advance()) {
          host.collectOutput();
          tell();
          if (host.process().hasEnded()) throw HostGone();
          co_yield serving.progress();
        }
        const int error = serving.take();
        if (Clock::now() < server.deadline()) host.answer(error);
      }
    } catch (const HostGone&) {
      host.process().wait();
    }
    isLate = Clock::now() >= server.deadline() && !host.process().hasEnded();
    tell();
    co_yield running;
  }
  throwIfStopped(stop);
  if (isLate) {
    kill();
    journal.report({FindingCode::timeLimit,
                    "The program was stopped after {0} s"_t(fmt::format("{}", *options.scene.kernel.timeLimit)),
                    {},
                    "The rest was not checked."_t},
                   Path());
  }
  const int status = host.process().wait();
  host.collectOutput();
  if (status >= 0) journal.run.exitCode = status;
  if (status < 0 && !isLate) journal.note("A signal ended the program ({0})."_t(signalName(-status)));
  server.finish(status >= 0);
  co_return journal.run;
}

}  // namespace gridlens
