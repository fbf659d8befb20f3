#include "app/view/playback.h"

#include <algorithm>
#include <bit>

namespace gridlens {
namespace {

// A shuffle of [0, count) that needs no table and runs both ways: a Feistel network, repeated until it lands in range.
Count shuffle(Count value, Count count, bool backward) {
  constexpr std::uint64_t kRounds = 4;
  const int half = (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    std::uint64_t left = value >> half;
    std::uint64_t right = value & mask;
    for (std::uint64_t round = 0; round < kRounds; ++round) {
      const std::uint64_t key = backward ? kRounds - 1 - round : round;
      std::uint64_t noise = (right + 1 + key * 977) * 0x9E3779B97F4A7C15U;
      noise = (noise ^ noise >> 29) * 0xBF58476D1CE4E5B9U;
      left ^= noise >> 40 & mask;
      std::swap(left, right);
    }
    value = static_cast<Count>(right << half | left);
  } while (value >= count);
  return value;
}

Count reordered(const Trace& trace, const Schedule* recorded, Count thread, bool backward) {
  const Count perBlock = trace.threadsPerBlock();
  if (recorded && std::ssize(recorded->runs) == volume(trace.grid)) {
    return (backward ? recorded->turns : recorded->startOrder)[thread / perBlock] * perBlock + thread % perBlock;
  }
  return shuffle(thread / perBlock, volume(trace.grid), backward) * perBlock + thread % perBlock;
}

Count threadsPerStep(const Trace& trace, StepUnit unit) {
  return unit == StepUnit::thread ? 1 : unit == StepUnit::warp ? kWarpSize : trace.threadsPerBlock();
}

Count stepsPerBlock(const Trace& trace, StepUnit unit) {
  return ceilDivide(trace.threadsPerBlock(), threadsPerStep(trace, unit));
}

}  // namespace

Phrase orderCaveat() {
  return "CUDA promises no order: blocks may run in any order, or side by side. And a grid is not how many threads "
         "run at once."_t;
}

bool Playback::hasRun(const Trace& trace, Count thread) const {
  return !threadsRun || (shuffled ? reordered(trace, recorded.get(), thread, true) : thread) < *threadsRun;
}

Count Playback::threadAt(const Trace& trace, Count turn) const {
  return shuffled ? reordered(trace, recorded.get(), turn, false) : turn;
}

Count Playback::steps(const Trace& trace) const {
  return trace.threads / trace.threadsPerBlock() * stepsPerBlock(trace, unit);
}

Count Playback::stepsDone(const Trace& trace) const {
  if (!threadsRun) return steps(trace);
  const Count perBlock = trace.threadsPerBlock();
  return *threadsRun / perBlock * stepsPerBlock(trace, unit) + *threadsRun % perBlock / threadsPerStep(trace, unit);
}

void Playback::seek(const Trace& trace, Count done) {
  done = std::max<Count>(done, 0);
  threadsRun.reset();
  if (done >= steps(trace)) return;
  const Count perBlock = stepsPerBlock(trace, unit);
  threadsRun = done / perBlock * trace.threadsPerBlock() + done % perBlock * threadsPerStep(trace, unit);
}

}  // namespace gridlens
