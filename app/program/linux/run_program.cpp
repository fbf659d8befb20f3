#include "app/program/run.h"

#include <algorithm>
#include <csignal>

#include "app/base/interrupt.h"
#include "app/base/parallel.h"
#include "app/base/slices.h"
#include "app/device/device.h"
#include "app/program/endings.h"
#include "app/program/linux/linux_host.h"

namespace gridlens {
namespace {

using Clock = Device::Clock;

constexpr std::chrono::milliseconds kSlice(25);

// A program's process, and the device that it gets once it has said what it was built for.
class ProgramSession {
 public:
  ProgramSession(const Executable& executable, const RunOptions& options, const std::stop_token& stop)
      : options_(options),
        stop_(stop),
        journal_(options.scene.checks),
        process_(executable, options, journal_.run.output),
        host_(process_, executable, stop) {}

  const ChildProcess& process() const { return process_.process(); }
  bool isLate() const { return device_ && Clock::now() >= device_->deadline(); }

  void tell() {
    hasToldProgress_ = !journal_.run.progress.empty();
    if (options_.onChange && journal_.hasChanged()) options_.onChange(journal_.run);
  }

  // For one slice of time, or until a call has taken longer.
  Task<Done> serveCalls() {
    const bool hasWaitingKernels = device_ && device_->pollWaitingKernels();
    const Clock::time_point end = Clock::now() + (hasWaitingKernels ? std::chrono::milliseconds(1) : kSlice);
    while (const std::optional<runtime::Message> message =
               process_.nextMessage(device_ ? std::min(end, device_->deadline()) : end)) {
      const Call call = host_.callOf(*message);
      if (!device_) connect(call);
      if (call.site.place().line > 0) lastPlace_ = call.site.place();
      host_.beforeCall(call);
      Task<runtime::Reply> serving = device_->submit(call);
      while (serving.advance()) {
        process_.collectOutput();
        tell();
        if (process().hasEnded()) throw HostGone();
        co_yield serving.progress();
      }
      const runtime::Reply reply = serving.take();
      if (std::exchange(hasToldProgress_, false)) tell();  // before the program prints over it
      host_.afterCall(call);
      if (!isLate()) process_.answer(reply);
    }
    co_return Done();
  }

  ProgramRun finish() {
    const bool wasStopped = !process().hasEnded();
    if (wasStopped) {
      process().kill();
      journal_.report(stoppedByTimeLimit(options_.scene.checks));
    }
    const int status = process().wait();
    process_.collectOutput();
    if (status < 0 && !wasStopped) explainSignal(-status);
    if (status >= 0) journal_.run.exitCode = status;
    if (device_) device_->finish(journal_.run.exitCode);
    return journal_.run;
  }

 private:
  void connect(const Call& first) {
    const auto* connection = std::get_if<runtime::Connect>(&first.command);
    if (!connection || first.function != runtime::kProtocol) {
      throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
    }
    const DeviceOptions options{.scene = options_.scene,
                                .sm = host_.connect(*connection, options_.scene.arch),
                                .memoryBytes = machineMemoryBytes(),
                                .keepsInputs = options_.keepsInputs,
                                .keepsInputOf = options_.keepsInputOf};
    device_.emplace(host_, journal_, options, stop_);
  }

  // The program tells of a crash itself, unless its stack is too badly damaged.
  void explainSignal(int signal) {
    const bool isCrash =
        signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL || signal == SIGABRT;
    if (journal_.hasFault() && isCrash) return;
    if (!isCrash) return journal_.note("A signal ended the program ({0})."_t(signalName(signal)));
    journal_.report(crashAfter(lastPlace_, "A signal ended the program ({0})."_t(signalName(signal))), {lastPlace_});
  }

  const RunOptions& options_;
  std::stop_token stop_;
  Journal journal_;
  HostProcess process_;
  LinuxHost host_;
  std::optional<Device> device_;
  FileLine lastPlace_;
  bool hasToldProgress_ = false;
};

}  // namespace

Task<ProgramRun> runProgram(Executable executable, RunOptions options, std::stop_token stop) {
  const TaskProgress running{"Running the program…"_t};
  ProgramSession session(executable, options, stop);
  const auto kill = [&] { session.process().kill(); };
  const std::stop_callback onStop(stop, kill);
  const std::stop_callback onInterrupt(interruption(), kill);
  while (!session.process().hasEnded() && !session.isLate()) {
    try {
      co_await session.serveCalls();
    } catch (const HostGone&) {
      session.process().wait();
    }
    session.tell();
    co_yield running;
  }
  throwIfStopped(stop);
  co_return session.finish();
}

}  // namespace gridlens
