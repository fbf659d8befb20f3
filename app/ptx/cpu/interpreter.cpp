#include "app/ptx/cpu/interpreter.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "app/ptx/child_launch.h"

namespace gridlens::ptx {
namespace {

// Lanes that have polled this often may be waiting for others, which then get their turn. So may lanes that only
// load, for this long.
constexpr std::uint32_t kPollsPerTurn = 32;
constexpr std::uint64_t kStepsPerTurn = 1 << 22;
constexpr std::uint32_t kStepsBetweenChecks = 4096;
// Without a limit for the block, an endless loop around a barrier would take 32 times as long to end.
constexpr std::uint64_t kBlockStepsPerThreadStep = 4;
// Time enough for most races to show, and for all of a launch that is small enough to be studied.
constexpr std::uint64_t kStepsInTurn = 1 << 16;

std::atomic<std::uint32_t> fences;

Word specialRegister(const Launch& launch, Word which, std::uint32_t thread) {
  const auto& [x, y, z] = launch.block;
  const std::uint32_t lane = thread % kLanes;
  const std::uint32_t own = 1U << lane;
  // In the order of kSpecialRegisters. blockIdx is set for each block.
  const std::array<std::uint32_t, kSpecialRegisters.size()> values{thread % x,
                                                                   thread / x % y,
                                                                   thread / x / y,
                                                                   0,
                                                                   0,
                                                                   0,
                                                                   x,
                                                                   y,
                                                                   z,
                                                                   launch.grid[0],
                                                                   launch.grid[1],
                                                                   launch.grid[2],  //
                                                                   lane,
                                                                   thread / kLanes,
                                                                   own,
                                                                   own - 1,
                                                                   2 * own - 1,
                                                                   ~(2 * own - 1),
                                                                   ~(own - 1),
                                                                   0,
                                                                   1,
                                                                   64,
                                                                   launch.dynamicSharedBytes};
  return values[which];
}

}  // namespace

Interpreter::Interpreter(const Setup& setup, const Plan& plan, const Device& device, Observers observers,
                         std::atomic<std::uint32_t>& bytesPrinted)
    : setup_(setup),
      plan_(plan),
      observers_(std::move(observers)),
      faults_{setup.program},
      memory_(setup, device, observers_, faults_),
      steps_(plan.steps),
      branches_(plan.segments.size()),
      warps_((setup.threadsPerBlock + kLanes - 1) / kLanes),
      bytesPrinted_(bytesPrinted) {
  std::vector<Step> prologue = plan.prologue;
  for (std::vector<Step>* list : {&prologue, &steps_}) {
    for (Step& step : *list) {
      if (traitsOf(step.instruction->op).hasAddress) step.site = memory_.addSite(step);
    }
  }
  registers_.resize((warps_.size() + kWarpsInRow - 1) / kWarpsInRow * plan.cells);
  for (std::size_t number = 0; number < warps_.size(); ++number) {
    Warp& warp = warps_[number] = {&registers_[number / kWarpsInRow * plan.cells + number % kWarpsInRow * kLanes],
                                   static_cast<std::uint32_t>(number)};
    setUp(warp);
    for (const Step& step : prologue) step.handler(step, warp.registers, kAllLanes, 1);
  }
}

void Interpreter::setUp(Warp& warp) {
  warp.registers[kWarpNumberRow] = warp.number;
  for (int lane = 0; lane < kLanes; ++lane)
    warp.rowEnds |= LaneMask{(warp.number * kLanes + lane + 1) % setup_.launch.block[0] == 0} << lane;
  for (SlotId id = 0; id < plan_.locations.size(); ++id) {
    const Slot& slot = setup_.program.slots[id];
    if (slot.kind == Slot::reg || plan_.locations[id].at == kZeroRow) continue;
    if (slot.isBlockIndex()) blockIdxSlots_[kSpecialRegisters[slot.value].back() - 'x'] = id;
    for (int lane = 0; lane < kLanes; ++lane) {
      const bool special = slot.kind == Slot::special;
      plan_.locations[id].write(
          warp.registers, lane,
          special ? specialRegister(setup_.launch, slot.value, warp.number * kLanes + lane) : slot.value);
    }
  }
}

void Interpreter::start(std::int64_t block) {
  block_ = {block, setup_.threadsPerBlock};
  liveThreads_ = block_.threads;
  stuckWarps_ = runningWarp_ = 0;
  earlierSteps_ += blockSteps_;
  blockSteps_ = clock_ = 0;
  if (waitingThreads_ > 0) barriers_ = {};
  waitingThreads_ = 0;
  turn_ = {};
  memory_.startBlock(block_);
  for (const auto& observer : observers_) {
    observer->running = block_;
    observer->startBlock();
  }
  const Extent& grid = setup_.launch.grid;
  // A launch has fewer than 2^32 blocks.
  const auto number = static_cast<Cell>(block);
  const Extent index{number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]};
  for (Warp& warp : warps_) {
    warp.live = block_.lanesOf(warp.number);
    warp.steps = 0;
    warp.groups.clear();
    warp.groups.push_back({warp.live});
    if (warp.number % kWarpsInRow != 0) continue;
    const std::size_t cells = std::min<std::size_t>(warps_.size() - warp.number, kWarpsInRow) * kLanes;
    for (std::uint32_t row = plan_.firstCleared; row < plan_.endCleared; row += kRowCells)
      std::fill_n(warp.registers + row, cells, 0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Cell* const row = warp.registers + plan_.locations[blockIdxSlots_[axis]].at;
      if (blockIdxSlots_[axis] != kNoSlot && *row != index[axis]) std::fill_n(row, cells, index[axis]);
    }
  }
}

Interpreter::Status Interpreter::run(std::uint64_t steps) {
  const std::uint64_t limit = setup_.launch.limits.steps;
  runsWarpsTogether_ = earlierSteps_ + blockSteps_ >= kStepsInTurn && !tracer_ &&
                       std::ranges::none_of(observers_, &Observer::needsWarpsInTurn);
  for (const std::uint64_t pauseAt = blockSteps_ + steps; liveThreads_ > 0;) {
    if (blockSteps_ >= pauseAt) return Status::running;
    Warp& warp = warps_[runningWarp_];
    if (const std::optional<Group> group = pick(warp)) {
      stuckWarps_ = 0;
      const std::span<Warp> joined = joinNeighbours(warp, *group);
      runGroup(joined, *group);
      if (std::ranges::all_of(joined, [](const Warp& each) { return each.live == 0; }))
        runningWarp_ = joined.back().number;
      if (warp.live != 0 && (warp.steps > limit || blockSteps_ > kBlockStepsPerThreadStep * limit)) {
        return Status::outOfSteps;
      }
      continue;
    }
    bool yielded = false;
    for (Group& group : warp.groups) {
      if (group.wait != Wait::yielded) continue;
      group.wait = Wait::none;
      yielded = true;
    }
    stuckWarps_ = yielded ? 0 : stuckWarps_ + 1;
    if (stuckWarps_ > warps_.size()) break;
    turn_ = {};
    if (++runningWarp_ < warps_.size()) continue;
    runningWarp_ = 0;
    // Another block may hold what they wait for. Those of a cooperative launch take turns anyway.
    if (yielded && !setup_.launch.isCooperative()) std::this_thread::yield();
  }
  return Status::ended;
}

void Interpreter::end(FaultKind kind) {
  memory_.settleRepeats();
  for (const auto& observer : observers_) observer->endBlock();
  if (liveThreads_ == 0) return;
  const auto waits = [](const Group& group) { return group.wait >= Wait::barrier; };
  const Warp* warp = &warps_[runningWarp_];
  if (kind == FaultKind::deadlock || warp->live == 0) {
    warp = &*std::ranges::find_if(warps_, [](const Warp& each) { return each.live != 0; });
  }
  const Group group = std::ranges::min(
      warp->groups, {}, [&](const Group& each) { return std::pair(waits(each), std::countr_zero(each.lanes)); });
  const Segment& segment = plan_.segments[group.segment];
  faults_.report(kind, block_.threadAt(warp->number, std::countr_zero(group.lanes)),
                 waits(group) ? *segment.control : *segment.first);
}

std::size_t Interpreter::digestOfRegisters() const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(registers_.data()), registers_.size() * sizeof(Cell)});
}

void Interpreter::finishObservers() {
  for (const auto& observer : observers_) {
    for (std::size_t at = 0; at < branches_.size(); ++at)
      observer->countSegment(*plan_.segments[at].first, branches_[at]);
    observer->mostStepsOfWarp = mostStepsOfWarp_;
    observer->finish();
  }
}

// The deepest call first, and there the lowest rank: lanes that are behind catch up, and the warp joins again.
inline std::optional<Interpreter::Group> Interpreter::pick(Warp& warp) const {
  const auto orderOf = [&](const Group& group) {
    return std::tuple(~group.frame, plan_.segments[group.segment].first->rank, group.segment);
  };
  Group* best = nullptr;
  for (Group& group : warp.groups) {
    if (group.wait == Wait::none && (!best || orderOf(group) < orderOf(*best))) best = &group;
  }
  if (!best) return std::nullopt;
  const Group picked = std::exchange(*best, warp.groups.back());
  warp.groups.pop_back();
  return picked;
}

void Interpreter::park(Warp& warp, LaneMask lanes, std::uint32_t segment, Wait wait) const {
  if (lanes == 0) return;
  const Cell frame = warp.registers[plan_.locations[kFrameSlot].at + std::countr_zero(lanes)];
  for (Group& group : warp.groups) {
    if (group.segment != segment || group.frame != frame || std::max(group.wait, wait) >= Wait::barrier) continue;
    group.lanes |= lanes;
    group.wait = std::min(group.wait, wait);
    return;
  }
  warp.groups.push_back({lanes, segment, frame, wait});
}

inline bool Interpreter::mustYield() {
  if (turn_.polls < kPollsPerTurn && turn_.steps < kStepsPerTurn) return false;
  const Turn last = std::exchange(turn_, {});
  activity_.polled |= last.polls >= kPollsPerTurn;
  return last.polls >= kPollsPerTurn || (last.loaded && !last.stored);
}

// A bounds check, or the test for a border, cuts each row of a block's threads at two places at most.
inline void Interpreter::countDivergence(SegmentCounts& counts, const Warp& warp, LaneMask lanes,
                                         LaneMask taken) const {
  constexpr int kCutsOfNarrowRows = 5;
  if (counts.divergent++ == 0) counts.firstDivergentThread = block_.threadAt(warp.number, std::countr_zero(lanes));
  const LaneMask cuts = (taken ^ taken >> 1) & lanes & lanes >> 1 & ~warp.rowEnds;
  counts.scattered += std::popcount(cuts) > std::max(2 * std::popcount(warp.rowEnds), kCutsOfNarrowRows);
}

// The warp whose group has been picked, and those after it that can run the same, whose groups are taken too.
inline std::span<Interpreter::Warp> Interpreter::joinNeighbours(Warp& first, const Group& group) {
  Warp* next = &first + 1;
  if (!runsWarpsTogether_ || group.lanes != kAllLanes || !plan_.segments[group.segment].takesWarpsTogether)
    return {&first, next};
  for (; next != warps_.data() + warps_.size() && next->number % kWarpsInRow != 0; ++next) {
    if (next->groups.size() != 1) break;
    const Group& other = next->groups.front();
    if (other.lanes != kAllLanes || other.segment != group.segment || other.frame != group.frame ||
        other.wait != Wait::none)
      break;
    next->groups.clear();
  }
  return {&first, next};
}

// Whether the end of a segment does nothing to these warps but send them all to one place.
inline bool Interpreter::stayTogether(std::span<const Warp> warps, const Segment& segment) const {
  if (!segment.control) return true;
  return segment.control->op == Op::branch && turn_.steps < kStepsPerTurn && turn_.polls < kPollsPerTurn &&
         agreeOnGuard(*segment.control, plan_.locations.data(), warps[0].registers, static_cast<int>(warps.size()));
}

// The end of a segment. Returns the one at which all these lanes go on, or kNowhere if they have been parked.
inline std::uint32_t Interpreter::leave(Warp& warp, std::uint32_t at, LaneMask lanes) {
  const Segment& segment = plan_.segments[at];
  const LaneMask taken =
      segment.control ? lanes & guardOf(*segment.control, plan_.locations.data(), warp.registers) : 0;
  if (taken == 0) return at + 1;
  if (segment.control->op != Op::branch) {
    if (execute(warp, at, taken)) return at + 1;
    park(warp, lanes & ~taken, at + 1);
    return kNowhere;
  }
  const Wait wait = segment.target <= at && mustYield() ? Wait::yielded : Wait::none;
  if (taken == lanes && wait == Wait::none) return segment.target;
  if (taken != lanes) countDivergence(branches_[at], warp, lanes, taken);
  park(warp, lanes & ~taken, at + 1);
  park(warp, taken, segment.target, wait);
  return kNowhere;
}

// The same for several whole warps, where the first cannot stand for all. The usual barrier and the usual exit need no
// work for each warp.
inline std::uint32_t Interpreter::leaveTogether(std::span<Warp> warps, std::uint32_t at) {
  const Segment& segment = plan_.segments[at];
  if (waitingThreads_ == 0 && segment.endsInPlainBarrier && warps.size() == warps_.size()) {
    for (const auto& observer : observers_) observer->passBarrier(0, true);
    turn_ = {};
    return at + 1;
  }
  if (waitingThreads_ == 0 && segment.control->op == Op::exit && segment.control->guard == kNoSlot) {
    for (Warp& warp : warps) warp.live = 0;
    liveThreads_ -= warps.size() * kLanes;
    return kNowhere;
  }
  for (Warp& warp : warps) {
    if (const std::uint32_t next = leave(warp, at, kAllLanes); next != kNowhere) park(warp, kAllLanes, next);
  }
  return kNowhere;
}

// Runs until the lanes or the warps part, wait, or may meet other lanes.
inline void Interpreter::runGroup(std::span<Warp> warps, Group group) {
  Warp& first = warps.front();
  Cell* const registers = first.registers;
  const auto count = static_cast<int>(warps.size());
  const LaneMask lanes = group.lanes;
  const bool alone = std::ranges::all_of(first.groups, [](const Group& other) { return other.wait >= Wait::barrier; });
  const bool isTraced = tracer_ && tracer_->onlyWarp.value_or(first.number) == first.number;
  std::uint32_t cost = 0;
  for (std::uint32_t at = group.segment;;) {
    const Segment& segment = plan_.segments[at];
    if (isTraced) [[unlikely]] {
      traceSegment(first, segment, lanes);
    } else {
      for (const Step *step = steps_.data() + segment.firstStep, *end = steps_.data() + segment.endStep; step != end;
           ++step) {
        step->handler(*step, registers, lanes, count);
      }
    }
    cost += segment.cost;
    activity_.stored |= segment.stores;
    turn_ = {turn_.steps + segment.cost, turn_.polls + segment.polls, turn_.loaded || segment.loads,
             turn_.stored || segment.stores};
    branches_[at].add(first.number, count, lanes);
    at = count == 1 || stayTogether(warps, segment) ? leave(first, at, lanes) : leaveTogether(warps, at);
    if (at == kNowhere) break;
    const Segment& next = plan_.segments[at];
    if (cost >= kStepsBetweenChecks || (!alone && next.first->isTarget) || (count > 1 && !next.takesWarpsTogether)) {
      for (Warp& warp : warps) park(warp, lanes, at);
      break;
    }
  }
  for (Warp& warp : warps) mostStepsOfWarp_ = std::max(mostStepsOfWarp_, warp.steps += cost);
  blockSteps_ += std::uint64_t{cost} * count;
}

void Interpreter::traceWith(Tracer& tracer) {
  tracer_ = &tracer;
  tracer.sharedMemory = memory_.allShared();
  tracer.localMemory = memory_.allLocal();
}

void Interpreter::traceSegment(const Warp& warp, const Segment& segment, LaneMask lanes) {
  for (const Step& step : std::span(steps_).first(segment.endStep).subspan(segment.firstStep)) {
    const WarpAt at{*step.instruction, warp.number, lanes, warp.registers, step.locations};
    tracer_->before(at);
    step.handler(step, warp.registers, lanes, 1);
    tracer_->after(at);
  }
  if (segment.control) tracer_->before({*segment.control, warp.number, lanes, warp.registers, plan_.locations.data()});
}

void Interpreter::write(const Warp& warp, SlotId slot, LaneMask lanes, Word value) const {
  forEachLane(lanes, [&, to = plan_.locations[slot]](int lane) { to.write(warp.registers, lane, value); });
}

// The instruction that ends a segment. Returns whether the lanes simply go on.
bool Interpreter::execute(Warp& warp, std::uint32_t segment, LaneMask lanes) {
  const Instruction& instruction = *plan_.segments[segment].control;
  switch (instruction.op) {
    // Each reading is later than the last, so that a loop which waits for the clock ends.
    case Op::clock: write(warp, instruction.results[0], lanes, ++clock_ * 64); return true;
    case Op::activeMask: write(warp, instruction.results[0], lanes, lanes); return true;
    case Op::fence:
      fences.fetch_add(1);
      for (const auto& observer : observers_) observer->fence(instruction, warp.number, lanes);
      return true;
    case Op::notice:
      for (const auto& observer : observers_) observer->notice(instruction, warp.number, lanes);
      return true;
    case Op::sleep: return true;
    case Op::print: print(warp, instruction, lanes); return true;
    case Op::launch: launchChildren(warp, instruction, lanes); return true;
    case Op::branchByTable: branchByTable(warp, instruction, lanes); return false;
    case Op::fault:
      faults_.report(instruction.mode.fault, block_.threadAt(warp.number, std::countr_zero(lanes)), instruction,
                     read(warp, instruction.sources[0], std::countr_zero(lanes)));
      [[fallthrough]];
    case Op::exit: retire(warp, lanes); return false;
    case Op::barrier: arrive(warp, segment, lanes); return false;
    default:
      if (exchangeAtOnce(warp, instruction, lanes)) return true;
      park(warp, lanes, segment, Wait::collective);
      resolveCollectives(warp);
      return false;
  }
}

void Interpreter::branchByTable(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::vector<std::uint32_t>& table = setup_.program.tables[instruction.target];
  const Wait wait = mustYield() ? Wait::yielded : Wait::none;
  while (lanes != 0) {
    const int leader = std::countr_zero(lanes);
    const Word index = read(warp, instruction.sources[0], leader);
    LaneMask alike = 0;
    forEachLane(lanes, [&](int lane) { alike |= LaneMask{read(warp, instruction.sources[0], lane) == index} << lane; });
    lanes &= ~alike;
    if (index < table.size() && table[index] != kNowhere) {
      park(warp, alike, plan_.segmentAt[table[index]], wait);
    } else {
      faults_.report(FaultKind::trap, block_.threadAt(warp.number, leader), instruction);
      retire(warp, alike);
    }
  }
}

void Interpreter::print(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Word most = setup_.launch.limits.printedBytes;
  forEachLane(lanes, [&](int lane) {
    if (bytesPrinted_.load(std::memory_order_relaxed) > most) return;
    PrintCall call{
        read(warp, instruction.sources[0], lane), {}, memory_.allShared(), memory_.localOf(warp.registers, lane)};
    if (const Word start = read(warp, instruction.sources[1], lane) - startOf(Window::local); start < call.local.size())
      std::memcpy(call.arguments.data(), &call.local[start],
                  std::min<Word>(call.arguments.size(), call.local.size() - start));
    const std::string text = formatPrint(setup_, call);
    const std::uint64_t printed = bytesPrinted_ += text.size();
    if (printed > most) return;
    if (prints_.empty() || prints_.back().block != block_.block) prints_.push_back({block_.block});
    prints_.back().text += text;
  });
}

void Interpreter::launchChildren(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  forEachLane(lanes, [&](int lane) {
    const ChildLaunch child =
        readChildLaunch(setup_.launch.module, memory_.localOf(warp.registers, lane),
                        read(warp, instruction.sources[0], lane), read(warp, instruction.sources[1], lane));
    for (const auto& observer : observers_) observer->launch(instruction, warp.number * kLanes + lane, child);
    write(warp, instruction.results[0], 1U << lane, child.error);
  });
}

void Interpreter::retire(Warp& warp, LaneMask lanes) {
  warp.live &= ~lanes;
  liveThreads_ -= std::popcount(lanes);
  if (!warp.groups.empty()) resolveCollectives(warp);
  for (std::size_t number = 0; number < kBarriers && waitingThreads_ > 0; ++number) {
    if (barriers_[number].arrived > 0) releaseIfComplete(number);
  }
}

}  // namespace gridlens::ptx
