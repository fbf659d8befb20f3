#include "app/ui/state/launch_queue.h"

#include "app/ui/state/not_yet.h"

namespace gridlens {
namespace {

// An overtaken launch may finish within this time, or a slider that never rests would show nothing.
constexpr double kGraceSeconds = 0.3;

Task<std::shared_ptr<const LaunchResult>> launchAndAnalyse(Task<Trace> launching, std::stop_token stop) {
  Trace trace = co_await launching;
  co_return co_await LaunchResult::make(std::move(trace), std::move(stop));
}

Task<Trace> launchOnceCompiled(Engines* engines, Scene scene, std::stop_token stop) {
  while (true) {
    TaskProgress compiling;
    try {
      co_return co_await engines->start(scene, stop, Follow::everyBuffer);
    } catch (const NotYet& busy) {
      compiling = busy.progress;
    }
    co_yield compiling;
  }
}

}  // namespace

void LaunchQueue::submit(const Scene& scene) {
  waiting_ = scene;
  upToDate_ = resultIsNewest_ = false;
  fixSearch_.stop();
}

void LaunchQueue::cancel() {
  waiting_.reset();
  launch_.stop();
  fixSearch_.stop();
  if (std::exchange(upToDate_, true)) return;
  failure = "The launch was cancelled."_t;
  error = nullptr;
  fix.reset();
}

void LaunchQueue::clear() {
  cancel();
  result.reset();
  resultIsNewest_ = false;
  fix.reset();
  failure = {};
  error = nullptr;
}

Launcher LaunchQueue::launcher(const std::stop_token& stop) const {
  if (!replay) return engines_.launcher(stop);
  return [launch = replay, stop](const Scene& scene) { return launch(scene, stop); };
}

void LaunchQueue::collectLaunch() {
  try {
    const auto launched = launch_.poll();
    if (!launched) return;
    result = *launched;
    resultIsNewest_ = !waiting_;
    failure = {};
    error = nullptr;
  } catch (const std::exception& thrown) {
    failure = describe(thrown);
    error = std::current_exception();
  }
  fix.reset();
  upToDate_ = !waiting_;
  if (error || waiting_ || result->analysis.findings.empty()) return;
  fixSearch_.start(scheduler_, [&](const std::stop_token& stop) {
    // Only the trace of a replay knows the size of its output.
    return findFix(replay ? result->scene() : launched_, result->analysis, launcher(stop), stop);
  });
}

void LaunchQueue::collectFix() {
  try {
    if (auto found = fixSearch_.poll()) fix = std::move(*found);
  } catch (const std::exception&) {
    fix.reset();  // the launch itself still stands
  }
}

void LaunchQueue::poll(double now) {
  if (waiting_ && now - launchedAt_ > kGraceSeconds) launch_.stop();
  collectFix();
  collectLaunch();
  if (result && failure.empty()) failure = result->failure();
  if (!waiting_ || launch_.running() || fixSearch_.running()) return;
  launched_ = std::move(*waiting_);
  waiting_.reset();
  launchedAt_ = now;
  launch_.start(scheduler_, [&](const std::stop_token& stop) {
    return launchAndAnalyse(replay ? replay(launched_, stop) : launchOnceCompiled(&engines_, launched_, stop), stop);
  });
}

}  // namespace gridlens
