#include "app/ptx/interpreter.h"

#include <algorithm>
#include <cfenv>
#include <thread>

#include "app/base/parallel.h"
#include "app/ptx/arithmetic.h"

namespace gridlens::ptx {
namespace {

// Lanes that have polled this often may be waiting for others, which then get their turn.
constexpr std::uint32_t kPollsPerTurn = 32;
constexpr std::uint32_t kStepsBetweenChecks = 4096;
constexpr std::uint64_t kStepsPerTurn = 1 << 22;
// Without a limit for the block, an endless loop around a barrier would take 32 times as long to end.
constexpr std::uint64_t kBlockStepsPerThreadStep = 4;

void computeRounded(const Instruction& instruction, Row* registers, LaneMask lanes) {
  std::fesetround(
      std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[static_cast<int>(instruction.mode.rounding)]);
  instruction.compute(instruction, registers, lanes);
  std::fesetround(FE_TONEAREST);
}

LaneMask guarded(const Instruction& instruction, const Row* registers, LaneMask lanes) {
  if (instruction.guard == kNoSlot) return lanes;
  LaneMask holds = 0;
  const Row& guard = registers[instruction.guard];
  for (int lane = kLanes - 1; lane >= 0; --lane) holds = holds << 1 | (guard[lane] & 1);
  return lanes & (instruction.guardNegated ? ~holds : holds);
}

bool leavesGroup(Op op) {
  return waitsForOthers(op) || op == Op::branch || op == Op::branchByTable || op == Op::exit || op == Op::fault;
}

}  // namespace

void Machine::report(FaultKind kind, Word thread, std::uint32_t instruction, Word message) {
  const std::scoped_lock lock(mutex);
  FaultSite& site = faults[static_cast<std::size_t>(kind)];
  site.threadAndInstruction = std::min(site.threadAndInstruction, thread << 32 | instruction);
  site.threadAndMessage = std::min(site.threadAndMessage, thread << 32 | (message & lowBits(32)));
}

Interpreter::Interpreter(Machine& machine)
    : machine_(machine),
      program_(machine.setup.program),
      warps_((machine.setup.threadsPerBlock + kLanes - 1) / kLanes),
      shared_(machine.setup.sharedBytes / sizeof(Word) + 1),
      local_(program_.localBytes / sizeof(Word) * machine.setup.threadsPerBlock + 1),
      accesses_(machine.setup.threadsPerBlock) {
  const std::size_t slots = program_.slots.size();
  registers_.resize(slots * warps_.size());
  reported_.fill(FaultSite::kNone);
  const Extent& size = machine.launch.block;
  for (std::uint32_t thread = 0; thread < warps_.size() * kLanes; ++thread) {
    threadIndices_.push_back({thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]});
  }
  for (SlotId slot = 0; slot < slots; ++slot) {
    if (program_.slots[slot].kind == Slot::reg) variables_.push_back(slot);
    if (program_.slots[slot].text.starts_with("%ctaid")) specials_.push_back(slot);
  }
  for (std::uint32_t i = 0; i < warps_.size(); ++i) {
    Warp& warp = warps_[i] = {.registers = &registers_[i * slots], .firstThread = i * kLanes};
    for (SlotId slot = 0; slot < slots; ++slot) {
      warp.registers[slot].fill(program_.slots[slot].value);
      if (program_.slots[slot].kind == Slot::special) setSpecial(warp, slot, {});
    }
  }
}

void Interpreter::setSpecial(Warp& warp, SlotId slot, const Extent& block) {
  const Launch& launch = machine_.launch;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    const Extent& thread = threadIndices_[warp.firstThread + lane];
    const std::uint32_t own = 1U << lane;
    const std::array<std::uint32_t, kSpecialRegisters.size()> values{thread[0],
                                                                     thread[1],
                                                                     thread[2],
                                                                     block[0],
                                                                     block[1],
                                                                     block[2],
                                                                     launch.block[0],
                                                                     launch.block[1],
                                                                     launch.block[2],
                                                                     launch.grid[0],
                                                                     launch.grid[1],
                                                                     launch.grid[2],
                                                                     lane,
                                                                     warp.firstThread / kLanes,
                                                                     own,
                                                                     own - 1,
                                                                     2 * own - 1,
                                                                     ~(2 * own - 1),
                                                                     ~(own - 1),
                                                                     0,
                                                                     1,
                                                                     64,
                                                                     launch.dynamicSharedBytes};
    warp.registers[slot][lane] = values[program_.slots[slot].value];
  }
}

void Interpreter::start(Warp& warp, std::int64_t block) {
  const Extent& grid = machine_.launch.grid;
  const std::array index{block % grid[0], block / grid[0] % grid[1], block / grid[0] / grid[1]};
  warp = {.registers = warp.registers,
          .firstThread = warp.firstThread,
          .live = static_cast<LaneMask>(lowBits(machine_.setup.threadsPerBlock - warp.firstThread))};
  for (const SlotId slot : variables_) warp.registers[slot].fill(0);
  for (const SlotId slot : specials_) warp.registers[slot].fill(index[program_.slots[slot].text.back() - 'x']);
}

void Interpreter::run(std::int64_t block) {
  firstThread_ = block * machine_.setup.threadsPerBlock;
  liveThreads_ = machine_.setup.threadsPerBlock;
  blockSteps_ = 0;
  barriers_ = {};
  // Memory that was never written reads as 0, whichever block ran here before.
  std::ranges::fill(shared_, 0);
  std::ranges::fill(local_, 0);
  for (std::vector<Access>& list : accesses_) list.clear();
  for (Warp& warp : warps_) start(warp, block);

  for (bool ran = true; liveThreads_ > 0 && !machine_.halted;) {
    if (!std::exchange(ran, false)) return reportDeadlock();
    for (Warp& warp : warps_) {
      if (warp.runnable() == 0) continue;
      takeTurn(warp);
      ran = true;
    }
  }
  if (liveThreads_ == 0) return;
  for (std::vector<Access>& list : accesses_) list.resize(std::min<std::size_t>(list.size(), kRecordsKeptAfterLimit));
}

void Interpreter::takeTurn(Warp& warp) {
  std::uint32_t unchecked = 0;
  polls_ = 0;
  for (std::uint64_t turnEnd = warp.steps + kStepsPerTurn; warp.runnable() != 0 && !machine_.halted;) {
    if ((warp.runnable() & ~warp.yielded) == 0) {
      warp.yielded = 0;
      if (&warp == &warps_.back()) std::this_thread::yield();  // another block may hold what they wait for
      break;
    }
    const Group group = pick(warp);
    const std::uint32_t steps = runGroup(warp, group);
    warp.steps += steps;
    blockSteps_ += steps;
    if (polls_ >= kPollsPerTurn || warp.steps >= turnEnd) {
      warp.yielded |= group.lanes;
      polls_ = 0;
      turnEnd = warp.steps + kStepsPerTurn;
    }
    unchecked += steps;
    if (unchecked < kStepsBetweenChecks) continue;
    checkLimits(warp);
    unchecked = 0;
  }
  checkLimits(warp);
}

// The deepest call first, and there the lowest rank: lanes that are behind catch up, and the warp joins again.
Interpreter::Group Interpreter::pick(Warp& warp) const {
  const Row& frames = warp.registers[kFrameSlot];
  const auto together = [&](int leader) {
    LaneMask lanes = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      lanes |= (LaneMask{warp.next[lane] == warp.next[leader]} & LaneMask{frames[lane] == frames[leader]}) << lane;
    }
    return lanes & warp.runnable();
  };
  Group best{0, 0};
  std::tuple<Word, std::uint32_t, std::uint32_t> bestOrder;
  for (LaneMask left = warp.runnable() & ~warp.yielded; left != 0;) {
    const int leader = std::countr_zero(left);
    const Group group{together(leader), warp.next[leader]};
    const std::tuple order(~frames[leader], program_.code[group.next].rank, group.next);
    if (best.lanes == 0 || order < bestOrder) {
      best = group;
      bestOrder = order;
    }
    left &= ~group.lanes;
  }
  warp.yielded &= ~best.lanes;
  return best;
}

// Runs until the group splits, waits, or may meet other lanes. Returns how many instructions that took.
std::uint32_t Interpreter::runGroup(Warp& warp, Group group) {
  const bool alone = warp.runnable() == group.lanes;
  const auto park = [&](LaneMask lanes, std::uint32_t at) {
    forEachLane(lanes, [&](int lane) { warp.next[lane] = at; });
  };
  std::uint32_t at = group.next;
  for (std::uint32_t steps = 1;; ++steps) {
    const Instruction& instruction = program_.code[at];
    const LaneMask lanes = guarded(instruction, warp.registers, group.lanes);
    bool pause = false;
    if (lanes == 0) {
      ++at;
    } else if (!leavesGroup(instruction.op)) {
      execute(warp, instruction, lanes);
      polls_ += instruction.polls;
      ++at;
    } else if (instruction.op == Op::branch && lanes == group.lanes) {
      at = instruction.target;
      pause = steps >= kStepsBetweenChecks || polls_ >= kPollsPerTurn;
    } else {
      park(group.lanes & ~lanes, at + 1);
      park(lanes, instruction.op == Op::branch ? instruction.target : at);
      leave(warp, instruction, lanes);
      return steps + (instruction.op == Op::barrier ? kStepsOfBarrier - 1 : 0);
    }
    if (pause || (!alone && program_.code[at].isTarget)) {
      park(group.lanes, at);
      return steps;
    }
  }
}

void Interpreter::execute(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Row* const registers = warp.registers;
  Row& result = registers[instruction.results[0]];
  const Mode& mode = instruction.mode;
  switch (instruction.op) {
    case Op::compute:
      if (mode.rounding == Rounding::nearest || mode.toInteger)
        return instruction.compute(instruction, registers, lanes);
      return computeRounded(instruction, registers, lanes);
    case Op::pack:
      return forEachLane(lanes, [&](int lane) {
        Word whole = 0;
        for (int i = 0; i < instruction.sourceCount; ++i) {
          whole |= (registers[instruction.sources[i]][lane] & mode.type.mask) << (i * mode.type.bits);
        }
        result[lane] = whole;
      });
    case Op::unpack:
      return forEachLane(lanes, [&](int lane) {
        const Word whole = registers[instruction.sources[0]][lane];
        for (int i = 0; i < instruction.resultCount; ++i)
          registers[instruction.results[i]][lane] = whole >> (i * mode.type.bits);
      });
    case Op::clock:
      // Each reading is later than the last, so that a loop which waits for the clock ends.
      return forEachLane(lanes, [&, now = ++clock_ * 64](int lane) { result[lane] = now; });
    case Op::activeMask: return forEachLane(lanes, [&](int lane) { result[lane] = lanes; });
    case Op::fence: machine_.fence.fetch_add(1); return;
    case Op::sleep: return;
    case Op::print: return print(warp, instruction, lanes);
    default: return access(warp, instruction, lanes);
  }
}

void Interpreter::leave(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Row& source = warp.registers[instruction.sources[0]];
  switch (instruction.op) {
    case Op::branch: return;
    case Op::branchByTable:
      return forEachLane(lanes, [&, &table = program_.tables[instruction.target]](int lane) {
        if (source[lane] < table.size() && table[source[lane]] != kNowhere) {
          warp.next[lane] = table[source[lane]];
          return;
        }
        report(FaultKind::trap, warp, lane, instruction);
        retire(warp, 1U << lane);
      });
    case Op::fault:
      forEachLane(lanes,
                  [&](int lane) { report(instruction.variant<FaultKind>(), warp, lane, instruction, source[lane]); });
      return retire(warp, lanes);
    case Op::exit: return retire(warp, lanes);
    case Op::barrier: return arrive(warp, instruction, lanes);
    default: warp.atCollective |= lanes; return resolveCollectives(warp);
  }
}

void Interpreter::retire(Warp& warp, LaneMask lanes) {
  warp.live &= ~lanes;
  liveThreads_ -= std::popcount(lanes);
  resolveCollectives(warp);
  for (std::size_t number = 0; number < kBarriers; ++number) {
    if (barriers_[number].arrived > 0) releaseIfComplete(number);
  }
}

void Interpreter::checkLimits(const Warp& warp) {
  throwIfStopped(machine_.launch.stop);
  const Limits& limits = machine_.launch.limits;
  const bool tooManyRecords = newRecords_ > 0 && (machine_.records += std::exchange(newRecords_, 0)) > limits.records;
  const bool tooManySteps =
      warp.live != 0 && (warp.steps > limits.steps || blockSteps_ > kBlockStepsPerThreadStep * limits.steps);
  if ((!tooManyRecords && !tooManySteps) || machine_.halted.exchange(true)) return;
  const LaneMask suspects = warp.runnable() != 0 ? warp.runnable() : warp.live != 0 ? warp.live : 1;
  const int lane = std::countr_zero(suspects);
  report(tooManySteps ? FaultKind::stepLimit : FaultKind::recordLimit, warp, lane, program_.code[warp.next[lane]]);
}

void Interpreter::report(FaultKind kind, const Warp& warp, int lane, const Instruction& instruction, Word message) {
  const Word thread = firstThread_ + warp.firstThread + lane;
  const auto position = static_cast<std::uint32_t>(&instruction - program_.code.data());
  Word& least = reported_[static_cast<std::size_t>(kind)];
  if ((thread << 32 | position) >= least) return;
  least = thread << 32 | position;
  machine_.report(kind, thread, position, message);
}

void Interpreter::reportDeadlock() {
  const Warp& warp = *std::ranges::find_if(warps_, [](const Warp& each) { return each.live != 0; });
  const int lane = std::countr_zero(warp.live);
  report(FaultKind::deadlock, warp, lane, program_.code[warp.next[lane]]);
}

}  // namespace gridlens::ptx
