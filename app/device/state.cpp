#include "app/device/state.h"

#include "app/base/text.h"
#include "app/model/cost/gpu_file.h"
#include "app/ptx/cpu/run.h"

namespace gridlens {

std::unique_ptr<RunCheck> run_checks::none(DeviceState& /*device*/) { return nullptr; }

Count DeviceState::multiprocessors() const {
  return std::min(static_cast<Count>(gpu->multiprocessors), ptx::kMostMultiprocessors);
}

DeviceState::DeviceState(Host& itsHost, Journal& itsJournal, DeviceOptions itsOptions, std::stop_token itsStop)
    : host(itsHost),
      journal(itsJournal),
      options(std::move(itsOptions)),
      stop(std::move(itsStop)),
      gpu(loadGpu(options.scene.gpu)) {
  constexpr double kLongestLimit = 1e8;
  if (const std::optional<double> limit = options.scene.checks.timeLimit) {
    deadline =
        Device::Clock::now() + std::chrono::microseconds(static_cast<Count>(std::min(*limit, kLongestLimit) * 1e6));
  }
  if (!checksAll() || options.drawing) return;
#define GRIDLENS_MAKER(code, name, severity, ofLaunch, ofRun) run_checks::ofRun,
  for (const auto make : {GRIDLENS_CHECKS(GRIDLENS_MAKER)}) {
    if (std::unique_ptr<RunCheck> check = make(*this)) checks.push_back(std::move(check));
  }
#undef GRIDLENS_MAKER
}

Phrase DeviceState::function() const { return excerpt(replaceAll(call.function, "_v2", "")); }

Streams::Handle DeviceState::streamOf(Word handle) {
  const bool isOwn = handle == runtime::kPerThreadStream || (handle == 0 && call.defaultsToPerThread);
  return isOwn ? streams.ofThread(call.thread) : handle == 0 ? runtime::kLegacyStream : handle;
}

Streams::Ticket DeviceState::enqueue(Streams::Handle stream, bool hostWaits) {
  const Streams::Ticket ticket = streams.submit(stream);
  running.requireEnded([&](Streams::Ticket other) { return streams.comesBefore(other, stream); }, hostWaits, place());
  return ticket;
}

TimeSpan DeviceState::spanOf(TimeSpan::Kind kind, const std::string& name, const CallSite& site,
                             std::size_t step) const {
  if (!clock.hasRoom()) return {kind};
  return {.kind = kind,
          .name = name,
          .place = site.place(),
          .step = journal.stepAt(step) ? std::optional(step) : std::nullopt};
}

void DeviceState::waitFor(const Streams::Past& past) {
  streams.waitFor(past);
  clock.waitFor(past, call.function, place());
}

runtime::CudaError DeviceState::handOver(const std::function<bool(Streams::Ticket)>& isOver) {
  running.requireEnded(isOver, true, place());
  std::string printed;
  std::string complaints;
  runtime::CudaError error = runtime::kSuccess;
  for (UnseenLaunch& launch : unseen) {
    if (!isOver(launch.ticket)) continue;
    printed += std::exchange(launch.printed, {});
    complaints += std::exchange(launch.complaint, {});
    if (error == runtime::kSuccess) error = launch.error;
  }
  host.print(printed, complaints);
  return error;
}

void DeviceState::settle() {
  const runtime::CudaError error = handOver([&](Streams::Ticket ticket) { return streams.isFinished(ticket); });
  std::erase_if(unseen, [&](const UnseenLaunch& launch) { return streams.isFinished(launch.ticket); });
  for (const auto& check : checks) check->waited();
  if (sticky == runtime::kSuccess) sticky = error;
  if (sticky != runtime::kSuccess) throw CallFailed(sticky, true);
}

}  // namespace gridlens
