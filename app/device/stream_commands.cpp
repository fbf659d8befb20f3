#include "app/device/commands.h"
#include "app/model/cost/cost_words.h"

namespace gridlens {
namespace {

void waitOrAsk(DeviceState& device, Streams::Handle subject, const Streams::Past& past, bool onlyAsks) {
  if (onlyAsks && !device.streams.isFinished(past)) {
    const bool isRunning = device.running.has([&](Streams::Ticket ticket) { return Streams::holds(past, ticket); });
    if (isRunning || !device.streams.isAskedAgain(subject, past)) throw CallFailed(runtime::kNotReady, true);
  }
  device.waitFor(past);
  device.settle();
}

}  // namespace

Word carryOut(DeviceState& device, const runtime::QueueHostFunction& command) {
  return device.streams.queueFunction(device.streamOf(command.stream));
}

void carryOut(DeviceState& device, const runtime::EnterHostFunction& command) {
  const Streams::Past past = device.streams.enterFunction(command.function);
  if (command.hostIsIdle) {
    device.waitFor(device.streams.pastOfFunctions());
    return device.settle();
  }
  const runtime::CudaError error =
      device.handOver([&](Streams::Ticket ticket) { return Streams::holds(past, ticket); });
  if (error != runtime::kSuccess) throw CallFailed(error, true);
}

void carryOut(DeviceState& device, const runtime::LeaveHostFunction& /*command*/) {
  device.streams.leaveFunction();
  for (const auto& check : device.checks) check->leftHostFunction();
}

Word carryOut(DeviceState& device, const runtime::CreateStream& command) {
  return device.streams.createStream(command.facts);
}

runtime::StreamFacts carryOut(DeviceState& device, const runtime::DescribeStream& command) {
  return device.streams.describe(device.streamOf(command.stream));
}

void carryOut(DeviceState& device, const runtime::DestroyStream& command) {
  device.streams.destroyStream(command.stream);
}

Word carryOut(DeviceState& device, const runtime::CreateEvent& command) {
  return device.streams.createEvent(command.isTimed);
}

void carryOut(DeviceState& device, const runtime::DestroyEvent& command) { device.streams.destroyEvent(command.event); }

void carryOut(DeviceState& device, const runtime::RecordEvent& command) {
  device.streams.record(command.event, device.streamOf(command.stream),
                        [&](Streams::Ticket ticket) { return device.clock.record(ticket); });
  if (device.connection.launchesBlock) device.waitFor(device.streams.pastOfEvent(command.event));
}

void carryOut(DeviceState& device, const runtime::FollowEvent& command) {
  device.streams.follow(device.streamOf(command.stream), command.event);
}

float carryOut(DeviceState& device, const runtime::TimeBetween& command) {
  Streams& streams = device.streams;
  const float milliseconds = streams.millisecondsBetween(command.start, command.end);
  if (streams.isFinished(streams.pastOfEvent(command.start)) && streams.isFinished(streams.pastOfEvent(command.end))) {
    device.journal.note(
        "The times between events are estimates for the {0}. The host's own clocks time the CPU engine, and tell nothing of a GPU."_t(
            gpuText(device.gpu->title, device.gpu->source)));
    return milliseconds;
  }
  if (device.checksAll()) {
    device.journal.report(
        {FindingCode::missingSync, "The time between events is asked for too early"_t,
         "At {0}, {1} returns cudaErrorNotReady and gives no time."_t(device.place().text(), device.function()),
         "cudaEventRecord returns before the event happens. Wait for it first, with cudaEventSynchronize."_t},
        {device.place()});
  }
  throw CallFailed(runtime::kNotReady, device.checksAll());
}

void carryOut(DeviceState& device, const runtime::WaitForEvent& command) {
  waitOrAsk(device, command.event, device.streams.pastOfEvent(command.event), command.onlyAsks);
}

void carryOut(DeviceState& device, const runtime::WaitForStream& command) {
  const Streams::Handle stream = device.streamOf(command.stream);
  waitOrAsk(device, stream, device.streams.pastOf(stream), command.onlyAsks);
}

void carryOut(DeviceState& device, const runtime::WaitForDevice& /*command*/) {
  device.streams.waitForDevice();
  device.clock.waitForAll(device.call.function, device.place());
  device.settle();
}

}  // namespace gridlens
