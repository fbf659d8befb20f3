#include "app/ui/runner.h"

#include <utility>

#include "app/base/error.h"

namespace gridlens {
namespace {

// An overtaken launch may finish within this time, or a slider that never rests would show nothing.
constexpr std::chrono::milliseconds kGrace(300);

}  // namespace

Runner::Runner(Engines& engines, std::function<void()> wake)
    : engines_(engines), wake_(std::move(wake)), worker_([this](const std::stop_token& quit) { work(quit); }) {}

Runner::~Runner() { cancel(); }

void Runner::submit(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  waiting_ = scene;
  if (outcome_.searchingFix) running_.request_stop();
  outcome_.upToDate = false;
  submitted_.notify_one();
}

void Runner::cancel() {
  const std::scoped_lock lock(mutex_);
  waiting_.reset();
  running_.request_stop();
  if (!outcome_.upToDate) outcome_.failure = "The launch was cancelled."_t;
  outcome_.upToDate = true;
  outcome_.searchingFix = false;
}

Runner::Outcome Runner::poll() {
  const std::scoped_lock lock(mutex_);
  if (waiting_ && Clock::now() - started_ > kGrace) running_.request_stop();
  return outcome_;
}

void Runner::publish(const std::function<void(Outcome&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(outcome_);
    outcome_.upToDate = !waiting_;
  }
  wake_();
}

void Runner::run(const Scene& scene, const std::stop_token& stop) {
  std::shared_ptr<const LaunchResult> result;
  try {
    result = std::make_shared<const LaunchResult>(engines_.launch(scene, stop), stop);
    bool overtaken = false;
    publish([&](Outcome& outcome) {
      outcome = {result, {}, !result->analysis.findings.empty(), std::nullopt};
      overtaken = waiting_.has_value();
    });
    if (overtaken || result->analysis.findings.empty()) return;
    const std::optional<Fix> fix = findFix(scene, result->analysis, engines_.launcher(stop), stop);
    publish([&](Outcome& outcome) { outcome = {result, {}, false, fix}; });
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& failure) {
    // If only the search for a fix failed, the launch itself still stands.
    publish([&](Outcome& outcome) {
      outcome = {outcome.result, result ? Phrase() : describe(failure), false, std::nullopt};
      if (!result) outcome.error = std::current_exception();
    });
  }
}

void Runner::work(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, quit, [this] { return waiting_.has_value(); })) {
    const Scene scene = std::exchange(waiting_, std::nullopt).value_or(Scene());
    running_ = {};
    started_ = Clock::now();
    outcome_.searchingFix = false;
    const std::stop_token stop = running_.get_token();
    lock.unlock();
    run(scene, stop);
    lock.lock();
  }
}

}  // namespace gridlens
