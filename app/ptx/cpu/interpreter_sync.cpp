#include "app/ptx/arithmetic.h"
#include "app/ptx/cpu/interpreter.h"

namespace gridlens::ptx {

std::optional<int> shuffleSource(ShuffleOp op, int lane, Word operand, Word control) {
  const int step = static_cast<int>(operand & 31);
  const int segment = static_cast<int>(control >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(control & 31) & ~segment);
  const std::array sources{lane - step, lane + step, lane ^ step, (lane & segment) | (step & ~segment)};
  const int source = sources[static_cast<int>(op)];
  return (op == ShuffleOp::up ? source >= bound : source <= bound) ? std::optional(source) : std::nullopt;
}

void Interpreter::arrive(Warp& warp, std::uint32_t segment, LaneMask lanes) {
  const Instruction& instruction = *plan_.segments[segment].control;
  const auto& [numberSlot, threads, predicate, unused] = instruction.sources;
  while (lanes != 0) {
    const int leader = std::countr_zero(lanes);
    const Word number = read(warp, numberSlot, leader) % kBarriers;
    LaneMask here = lanes;
    if (setup_.program.slots[numberSlot].kind != Slot::constant) {
      forEachLane(lanes,
                  [&](int lane) { here ^= LaneMask{read(warp, numberSlot, lane) % kBarriers != number} << lane; });
    }
    lanes &= ~here;
    Barrier& barrier = barriers_[number];
    barrier.arrived += std::popcount(here);
    barrier.lanes[warp.number] |= here;
    for (const auto& observer : observers_)
      observer->reachBarrier(instruction, static_cast<int>(number), warp.number, here);
    waitingThreads_ += std::popcount(here);
    barrier.expected = static_cast<std::uint32_t>(read(warp, threads, leader));
    if (predicate != kNoSlot) forEachLane(here, [&](int lane) { barrier.trues += read(warp, predicate, lane) & 1; });
    if (instruction.mode.barrier == BarrierOp::arrive) {
      park(warp, here, segment + 1);
    } else {
      barrier.waiting += std::popcount(here);
      warp.groups.push_back({here, segment, 0, Wait::barrier, static_cast<std::uint8_t>(number)});
    }
    releaseIfComplete(number);
  }
}

void Interpreter::releaseIfComplete(std::size_t number) {
  Barrier& barrier = barriers_[number];
  const bool waitsForAll =
      barrier.expected == 0 || (!setup_.program.arrivesWithoutWaiting && barrier.expected <= warps_.size() * kLanes);
  // A count is of whole warps, however few of their lanes exist or are left.
  const auto hasArrived = [&](const Warp& warp) {
    return barrier.lanes[warp.number] != 0 && (warp.live & ~barrier.lanes[warp.number]) == 0;
  };
  const bool counted =
      barrier.expected != 0 && std::ranges::count_if(warps_, hasArrived) * std::int64_t{kLanes} >= barrier.expected;
  const bool allHere = waitsForAll && barrier.arrived >= liveThreads_;
  if (!counted && !allHere) return;
  const bool wholeBlock =
      barrier.waiting == liveThreads_ && (barrier.expected == 0 || barrier.expected >= block_.threads);
  for (const auto& observer : observers_) observer->passBarrier(static_cast<int>(number), wholeBlock);
  waitingThreads_ -= barrier.arrived;
  const std::array<Word, 5> answers{0, 0, barrier.trues, barrier.trues == barrier.arrived, barrier.trues > 0};
  barrier = {};
  for (Warp& warp : warps_) {
    for (std::size_t i = warp.groups.size(); i-- > 0;) {
      if (warp.groups[i].wait != Wait::barrier || warp.groups[i].barrier != number) continue;
      const Group group = std::exchange(warp.groups[i], warp.groups.back());
      warp.groups.pop_back();
      const Instruction& instruction = *plan_.segments[group.segment].control;
      if (instruction.mode.barrier != BarrierOp::sync) {
        write(warp, instruction.results[0], group.lanes, answers[static_cast<std::size_t>(instruction.mode.barrier)]);
      }
      park(warp, group.lanes, group.segment + 1);
    }
  }
}

// The usual shuffle, of a whole warp with a full mask. False for any other instruction.
bool Interpreter::exchangeAtOnce(const Warp& warp, const Instruction& instruction, LaneMask lanes) const {
  if (instruction.op != Op::shuffle || lanes != kAllLanes || tracer_) return false;
  const auto rowOf = [&](SlotId slot) { return warp.registers + plan_.locations[slot].at; };
  const auto isRow = [&](SlotId slot) { return !plan_.locations[slot].isPredicate && !plan_.locations[slot].isWide(); };
  const auto isFull = [](Cell mask) { return mask == kAllLanes; };
  const bool hasOddFlag = instruction.resultCount > 1 && !plan_.locations[instruction.results[1]].isPredicate;
  if (!isRow(instruction.results[0]) || hasOddFlag ||
      std::ranges::any_of(instruction.sources, [&](SlotId slot) { return plan_.locations[slot].isPredicate; }) ||
      !std::all_of(rowOf(instruction.sources[3]), rowOf(instruction.sources[3]) + kLanes, isFull))
    return false;
  const Cell* values = rowOf(instruction.sources[0]);
  const Cell* operands = rowOf(instruction.sources[1]);
  const Cell* controls = rowOf(instruction.sources[2]);
  std::array<Cell, kLanes> results;
  LaneMask inRange = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::optional<int> source = shuffleSource(instruction.mode.shuffle, lane, operands[lane], controls[lane]);
    results[lane] = values[source.value_or(lane)];
    inRange |= LaneMask{source.has_value()} << lane;
  }
  std::ranges::copy(results, rowOf(instruction.results[0]));
  if (instruction.resultCount > 1) *rowOf(instruction.results[1]) = inRange;
  return true;
}

// Lanes meet when they wait with the same operation and the same mask, even at different instructions.
void Interpreter::resolveCollectives(Warp& warp) {
  LaneMask waiting = 0;
  std::array<std::uint32_t, kLanes> segments;
  for (const Group& group : warp.groups) {
    if (group.wait != Wait::collective) continue;
    waiting |= group.lanes;
    forEachLane(group.lanes, [&](int lane) { segments[lane] = group.segment; });
  }
  const auto instructionOf = [&](int lane) -> const Instruction& { return *plan_.segments[segments[lane]].control; };
  const auto maskOf = [&, existing = block_.lanesOf(warp.number)](int lane) {
    const auto mask = static_cast<LaneMask>(read(warp, instructionOf(lane).sources[3], lane));
    return mask >> lane & 1 ? mask & existing : 1U << lane;  // a lane that its own mask leaves out acts alone
  };
  LaneMask released = 0;
  while (waiting != 0) {
    const int leader = std::countr_zero(waiting);
    const LaneMask mask = maskOf(leader);
    LaneMask here = 0;
    forEachLane(mask & waiting, [&](int lane) {
      const bool alike =
          segments[lane] == segments[leader] || instructionOf(lane).mnemonic == instructionOf(leader).mnemonic;
      if (alike && maskOf(lane) == mask) here |= 1U << lane;
    });
    waiting &= ~here;
    if (here != (mask & warp.live)) continue;
    if (instructionOf(leader).op == Op::warpBarrier) {
      for (const auto& observer : observers_) observer->syncWarp(warp.number, here);
    } else {
      exchange(warp, here, segments);
    }
    released |= here;
  }
  for (std::size_t i = warp.groups.size(); i-- > 0 && released != 0;) {
    const Group group = warp.groups[i];
    if (group.wait != Wait::collective) continue;
    warp.groups[i].lanes &= ~released;
    if (warp.groups[i].lanes == 0) {
      warp.groups[i] = warp.groups.back();
      warp.groups.pop_back();
    }
    park(warp, group.lanes & released, group.segment + 1);
  }
}

void Interpreter::exchange(Warp& warp, LaneMask members, const std::array<std::uint32_t, kLanes>& segments) {
  const auto instructionOf = [&](int lane) -> const Instruction& { return *plan_.segments[segments[lane]].control; };
  const int leader = std::countr_zero(members);
  const Instruction& first = instructionOf(leader);
  const Word width = first.op == Op::vote ? 1 : first.mode.type.mask;
  std::array<Word, kLanes> values{};  // a lane that takes no part gives 0
  forEachLane(members, [&](int lane) { values[lane] = read(warp, instructionOf(lane).sources[0], lane) & width; });
  const auto holding = [&](Word value) {
    LaneMask lanes = 0;
    forEachLane(members, [&](int lane) { lanes |= static_cast<LaneMask>(values[lane] == value) << lane; });
    return lanes;
  };

  std::array<Word, 2> common{};
  if (first.op == Op::vote) {
    const LaneMask yes = holding(1);
    common[0] = std::array<Word, 4>{yes == members, yes != 0, yes == members || yes == 0,
                                    yes}[static_cast<std::size_t>(first.mode.vote)];
  } else if (first.op == Op::match && holding(values[leader]) == members) {
    common = {members, 1};
  } else if (first.op == Op::reduce) {
    common[0] = values[leader];
    forEachLane(members & (members - 1),
                [&](int lane) { common[0] = combine(first.mode, common[0], values[lane], 0); });
  }
  Tracer::LaneSources from{};
  LaneMask readAbsent = 0;
  forEachLane(members, [&](int lane) {
    const Instruction& instruction = instructionOf(lane);
    std::array<Word, 2> answers = common;
    if (first.op == Op::match && first.mode.match == MatchOp::any) answers[0] = holding(values[lane]);
    if (first.op == Op::shuffle) {
      const auto source = shuffleSource(first.mode.shuffle, lane, read(warp, instruction.sources[1], lane),
                                        read(warp, instruction.sources[2], lane));
      from[lane] = source.value_or(lane);
      readAbsent |= (~members >> from[lane] & 1) << lane;
      answers = {values[from[lane]], source.has_value()};
    }
    for (int i = 0; i < instruction.resultCount; ++i) write(warp, instruction.results[i], 1U << lane, answers[i]);
  });
  if (readAbsent != 0) {
    for (const auto& observer : observers_) observer->notice(first, warp.number, readAbsent);
  }
  if (tracer_ && (first.op == Op::shuffle || first.op == Op::reduce))
    tracer_->exchanged(first, warp.number, members, from);
}

}  // namespace gridlens::ptx
