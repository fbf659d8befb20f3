#include "app/ptx/arithmetic.h"
#include "app/ptx/interpreter.h"

namespace gridlens::ptx {
namespace {

// The lane to read, or nothing if that one is outside the lane's segment.
std::optional<int> shuffleSource(ShuffleOp op, int lane, Word operand, Word control) {
  const int step = static_cast<int>(operand & 31);
  const int segment = static_cast<int>(control >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(control & 31) & ~segment);
  const std::array sources{lane - step, lane + step, lane ^ step, (lane & segment) | (step & ~segment)};
  const int source = sources[static_cast<int>(op)];
  return (op == ShuffleOp::up ? source >= bound : source <= bound) ? std::optional(source) : std::nullopt;
}

}  // namespace

void Interpreter::arrive(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto& [number, threads, predicate, unused] = instruction.sources;
  forEachLane(lanes, [&](int lane) {
    const std::size_t index = warp.registers[number][lane] % kBarriers;
    Barrier& barrier = barriers_[index];
    ++barrier.arrived;
    barrier.expected = static_cast<std::uint32_t>(warp.registers[threads][lane]);
    barrier.trues += warp.registers[predicate][lane] & 1;
    if (instruction.variant<BarrierOp>() == BarrierOp::arrive) {
      ++warp.next[lane];
    } else {
      warp.atBarrier |= 1U << lane;
    }
    if (barrier.arrived >= liveThreads_ || barrier.arrived == barrier.expected) releaseIfComplete(index);
  });
}

void Interpreter::releaseIfComplete(std::size_t number) {
  const Barrier barrier = barriers_[number];
  const bool waitsForAll =
      barrier.expected == 0 || (!program_.arrivesWithoutWaiting && barrier.expected <= warps_.size() * kLanes);
  const bool counted = barrier.expected != 0 && barrier.arrived >= barrier.expected;
  const bool allHere = waitsForAll && barrier.arrived >= liveThreads_;
  if (!counted && !allHere) return;
  barriers_[number] = {};
  const std::array<Word, 5> answers{0, 0, barrier.trues, barrier.trues == barrier.arrived, barrier.trues > 0};
  for (Warp& warp : warps_) {
    forEachLane(warp.atBarrier, [&](int lane) {
      const Instruction& instruction = program_.code[warp.next[lane]];
      if (warp.registers[instruction.sources[0]][lane] % kBarriers != number) return;
      warp.registers[instruction.results[0]][lane] = answers[instruction.mode.variant];
      warp.atBarrier &= ~(1U << lane);
      ++warp.next[lane];
    });
  }
}

// Lanes meet when they wait with the same operation and the same mask, even at different instructions.
void Interpreter::resolveCollectives(Warp& warp) {
  const auto existing = static_cast<LaneMask>(lowBits(machine_.setup.threadsPerBlock - warp.firstThread));
  const auto maskOf = [&](int lane) {
    const auto mask = static_cast<LaneMask>(warp.registers[program_.code[warp.next[lane]].sources[3]][lane]);
    return mask >> lane & 1 ? mask & existing : 1U << lane;  // a lane that its own mask leaves out acts alone
  };
  for (LaneMask left = warp.atCollective; left != 0;) {
    const int leader = std::countr_zero(left);
    const Instruction& instruction = program_.code[warp.next[leader]];
    const LaneMask mask = maskOf(leader);
    LaneMask here = 0;
    forEachLane(mask & left, [&](int lane) {
      const Instruction& other = program_.code[warp.next[lane]];
      if (maskOf(lane) == mask && (&other == &instruction || other.mnemonic == instruction.mnemonic))
        here |= 1U << lane;
    });
    left &= ~here;
    if (here == (mask & warp.live)) exchange(warp, here);
  }
}

void Interpreter::exchange(Warp& warp, LaneMask members) {
  const int leader = std::countr_zero(members);
  const Instruction& first = program_.code[warp.next[leader]];
  const Word width = first.op == Op::vote ? 1 : first.mode.type.mask;
  Row values{};  // a lane that takes no part gives 0
  forEachLane(members, [&](int lane) {
    values[lane] = warp.registers[program_.code[warp.next[lane]].sources[0]][lane] & width;
  });
  const auto holding = [&](Word value) {
    LaneMask lanes = 0;
    forEachLane(members, [&](int lane) { lanes |= static_cast<LaneMask>(values[lane] == value) << lane; });
    return lanes;
  };

  std::array<Word, 2> common{};
  if (first.op == Op::vote) {
    const LaneMask yes = holding(1);
    common[0] = std::array<Word, 4>{yes == members, yes != 0, yes == members || yes == 0, yes}[first.mode.variant];
  } else if (first.op == Op::match && holding(values[leader]) == members) {
    common = {members, 1};
  } else if (first.op == Op::reduce) {
    common[0] = values[leader];
    forEachLane(members & (members - 1),
                [&](int lane) { common[0] = combine(first.mode, common[0], values[lane], 0); });
  }
  forEachLane(members, [&](int lane) {
    const Instruction& instruction = program_.code[warp.next[lane]++];
    std::array<Word, 2> answers = common;
    if (first.op == Op::match && first.variant<MatchOp>() == MatchOp::any) answers[0] = holding(values[lane]);
    if (first.op == Op::shuffle) {
      const auto source = shuffleSource(first.variant<ShuffleOp>(), lane, warp.registers[instruction.sources[1]][lane],
                                        warp.registers[instruction.sources[2]][lane]);
      answers = {values[source.value_or(lane)], source.has_value()};
    }
    for (int i = 0; i < instruction.resultCount; ++i) warp.registers[instruction.results[i]][lane] = answers[i];
  });
  warp.atCollective &= ~members;
}

}  // namespace gridlens::ptx
