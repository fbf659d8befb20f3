#include "app/base/interrupt.h"

#include <atomic>
#include <csignal>
#include <system_error>
#include <thread>

#include "app/base/error.h"
#include "app/base/system_details.h"

namespace gridlens {
namespace {

constexpr std::chrono::milliseconds kTimeToUnwind{500};
#ifdef SIGHUP
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP};
#else
constexpr int kInterrupts[] = {SIGINT, SIGTERM};
#endif

std::atomic<int> caughtSignal = 0;
std::atomic<int> exitDelays = 0;
std::atomic<bool> exiting = false;

std::stop_source interruptSource() {
  static const std::stop_source source;
  return source;
}

void onSignal(int signal) {
  caughtSignal = signal;
  caughtSignal.notify_one();
}

void releaseExitDelay() {
  if (--exitDelays == 0) exitDelays.notify_all();
}

}  // namespace

void catchInterrupts() {
  try {
    // A stop runs callbacks and takes locks, which a signal handler may not.
    std::thread([source = interruptSource()]() mutable {
      caughtSignal.wait(0);
      source.request_stop();
      std::this_thread::sleep_for(kTimeToUnwind);
      exitIfInterrupted();
    }).detach();
  } catch (const std::system_error&) {
    return;
  }
  for (const int signal : kInterrupts) {
    if (std::signal(signal, onSignal) == SIG_IGN) std::signal(signal, SIG_IGN);  // as nohup asks
  }
}

std::stop_token interruption() { return interruptSource().get_token(); }

void exitIfInterrupted() {
  const int signal = caughtSignal;
  if (signal == 0) return;
  exiting = true;
  while (const int delays = exitDelays) exitDelays.wait(delays);
  endBySignal(signal);
}

ExitDelay::ExitDelay() {
  ++exitDelays;
  if (!exiting) return;
  releaseExitDelay();
  throw Cancelled();
}

ExitDelay::~ExitDelay() { releaseExitDelay(); }

}  // namespace gridlens
