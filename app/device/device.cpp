#include "app/device/device.h"

#include <cstring>

#include "app/base/text.h"
#include "app/device/commands.h"

namespace gridlens {
namespace {

using namespace runtime;

// After a fault in a kernel, only these still work.
template <class Asked>
constexpr bool kOutlivesFault =
    std::is_same_v<Asked, Fail> || std::is_same_v<Asked, HostAccess> || std::is_same_v<Asked, Crash> ||
    std::is_same_v<Asked, DescribeDevice> || std::is_same_v<Asked, Reset> || std::is_same_v<Asked, LeaveHostFunction>;

template <class Asked>
Reply replyTo(DeviceState& device, const Asked& command) {
  if (device.sticky != kSuccess && !kOutlivesFault<Asked>) return {device.sticky};
  Reply reply;
  if constexpr (requires { typename Asked::Answer; }) {
    const typename Asked::Answer answer = carryOut(device, command);
    std::memcpy(reply.answer, &answer, sizeof answer);
  } else {
    carryOut(device, command);
  }
  return reply;
}

Reply replyToFailure(DeviceState& device, const CallFailed& failure) {
  if (failure.isReported) return {failure.error};
  const auto [name, text] = wordsFor(failure.error);
  device.journal.report({FindingCode::apiError, "{0} fails"_t(device.function()),
                         "At {0} it returns {1} ({2})."_t(device.place().text(), name, text), failure.why},
                        {device.place()});
  return {failure.error};
}

}  // namespace

Device::Device(Host& host, Journal& journal, DeviceOptions options, std::stop_token stop)
    : state_(std::make_unique<DeviceState>(host, journal, std::move(options), std::move(stop))) {}

Device::~Device() = default;

Task<Reply> Device::submit(Call call) {
  DeviceState& device = *state_;
  device.call = std::move(call);
  while (true) {
    std::optional<Reply> reply;
    std::optional<NeedsLaunch> needed;
    try {
      reply = std::visit([&](const auto& command) { return replyTo(device, command); }, device.call.command);
    } catch (const CallFailed& failure) {
      reply = replyToFailure(device, failure);
    } catch (const NeedsLaunch& launch) {
      needed = launch;
    }
    Task<Done> running = device.running.advance(needed);
    while (running.advance()) {
      device.journal.showProgress(running.progress());
      co_yield running.progress();
    }
    device.journal.endProgress();
    running.take();
    if (reply && reply->error == kSuccess && device.connection.launchesBlock &&
        std::holds_alternative<Launch>(device.call.command)) {
      device.call.command = WaitForStream{std::get<Launch>(device.call.command).stream};
    } else if (reply) {
      co_return *reply;
    }
  }
}

bool Device::pollWaitingKernels() { return state_->running.poll(); }

void Device::finish(std::optional<int> exitCode) {
  DeviceState& device = *state_;
  device.journal.run.exitCode = exitCode;
  if (device.running.abandon()) device.journal.note("A kernel was still running when the program ended."_t);
  for (const auto& check : device.checks) check->ended(exitCode);
  for (const UnseenLaunch& launch : device.unseen) {
    if (!exitCode || launch.printed.empty()) continue;
    device.journal.report(asWarning({FindingCode::missingSync, "What a kernel prints is lost"_t,
                                     "The program ends without waiting for the launch at {0}."_t(launch.place.text()),
                                     "Call cudaDeviceSynchronize() after it."_t}),
                          {launch.place});
  }
}

Device::Clock::time_point Device::deadline() const { return state_->deadline; }

const DrawnLaunch& Device::drawn() const { return state_->drawn; }

}  // namespace gridlens
