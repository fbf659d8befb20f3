#include "app/ptx/cpu/plan.h"

#include <algorithm>

#include <map>
#include "app/ptx/cpu/memory.h"

namespace gridlens::ptx {
namespace {

bool isPure(Op op) { return traitsOf(op).calculates || op == Op::loadParameter; }
bool isStep(Op op) { return traitsOf(op).calculates || traitsOf(op).hasAddress; }

void runIfGuardHolds(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  if (warps > 1 && !agreeOnGuard(*step.instruction, step.locations, registers, warps))
    return runInHalves(runIfGuardHolds, step, registers, warps);
  lanes &= guardOf(*step.instruction, step.locations, registers);
  if (lanes != 0) step.whenGuardHolds(step, registers, lanes, warps);
}

bool showsOrderOfWarps(const Instruction& instruction) {
  return instruction.polls || instruction.op == Op::atomic || instruction.op == Op::print ||
         instruction.op == Op::launch || instruction.op == Op::clock;
}

bool isPlainBarrier(const Program& program, const Instruction& instruction) {
  const Slot& number = program.slots[instruction.sources[0]];
  return instruction.isSyncThreads() && instruction.mode.barrier == BarrierOp::sync && instruction.guard == kNoSlot &&
         number.kind == Slot::constant && number.value == 0;
}

// How the program uses a register.
struct Use {
  std::uint32_t writes = 0;
  std::uint32_t first = kNowhere;
  std::uint32_t last = 0;
  bool startsWritten = false;  // the first instruction that names it writes it, whatever the guard
  bool changes = false;        // a thread may write it more than once
  bool invariant = false;      // the same for a thread of any block
};

template <class Visit>
void forEachRead(const Instruction& instruction, Visit visit) {
  for (const SlotId slot : instruction.sources) visit(slot);
  visit(instruction.guard);
  visit(instruction.base);
}

std::span<const SlotId> resultsOf(const Instruction& instruction) {
  return std::span(instruction.results).first(instruction.resultCount);
}

std::vector<Use> usesOf(const Program& program) {
  const std::vector<bool> repeatable = repeatableOf(program);
  std::vector<Use> uses(program.slots.size());
  for (std::uint32_t at = 0; at < program.code.size(); ++at) {
    const Instruction& instruction = program.code[at];
    const auto note = [&](SlotId slot) {
      uses[slot].first = std::min(uses[slot].first, at);
      uses[slot].last = at;
    };
    forEachRead(instruction, note);
    for (const SlotId slot : resultsOf(instruction)) {
      uses[slot].startsWritten |= uses[slot].first == kNowhere && instruction.guard == kNoSlot;
      uses[slot].changes |= ++uses[slot].writes > 1 || repeatable[at];
      note(slot);
    }
  }
  for (SlotId slot = 0; slot < uses.size(); ++slot) {
    uses[slot].invariant = program.slots[slot].kind != Slot::reg && !program.slots[slot].isBlockIndex();
  }
  // The interpreter itself reads the frame.
  const bool makesCalls = uses[kFrameSlot].writes > 0;
  uses[kFrameSlot] = {.writes = makesCalls ? 2U : 0U, .first = 0, .changes = makesCalls, .invariant = !makesCalls};
  return uses;
}

// Marks the results of such an instruction as invariant.
bool takeIfInvariant(const Instruction& instruction, std::vector<Use>& uses) {
  bool invariant = isPure(instruction.op) && instruction.guard == kNoSlot;
  forEachRead(instruction, [&](SlotId slot) { invariant &= uses[slot].invariant; });
  for (const SlotId slot : resultsOf(instruction)) invariant &= uses[slot].writes == 1;
  for (const SlotId slot : resultsOf(instruction)) uses[slot].invariant = invariant;
  return invariant;
}

// The first and the last instruction that may jump to a target.
struct Entries {
  std::int64_t earliest = INT64_MAX;
  std::uint32_t latest = 0;
};

std::map<std::uint32_t, Entries> entriesOf(const Program& program) {
  std::map<std::uint32_t, Entries> entries;
  for (std::uint32_t at = 0; at < program.code.size(); ++at) {
    if (program.code[at].op != Op::branch) continue;
    Entries& target = entries[program.code[at].target];
    target = {std::min<std::int64_t>(target.earliest, at), at};
  }
  for (const std::vector<std::uint32_t>& table : program.tables) {
    for (const std::uint32_t target : table) entries[target].earliest = -1;
  }
  return entries;
}

// Where a register's value is needed for the last time, if no thread can come to read it without writing it first.
std::optional<std::uint32_t> endOfLife(const Use& use, const std::map<std::uint32_t, Entries>& entries) {
  if (!use.startsWritten || use.invariant) return std::nullopt;
  std::uint32_t end = use.last;
  for (auto next = entries.upper_bound(use.first); next != entries.end() && next->first <= end; ++next) {
    if (next->second.earliest < use.first) return std::nullopt;
    end = std::max(end, next->second.latest);
  }
  return end;
}

// PTX has a register for each value. Those that live at different times share rows, which then stay in the cache.
class RegisterAllocator {
 public:
  RegisterAllocator(const Program& program, const std::vector<Use>& uses, Plan::Purpose purpose, Plan& plan)
      : program_(program), uses_(uses), plan_(plan), isTemporary_(uses.size()) {
    const std::map<std::uint32_t, Entries> entries = entriesOf(program);
    for (SlotId slot = kNoSlot + 1; slot < uses.size(); ++slot) {
      const std::optional<std::uint32_t> end = endOfLife(uses[slot], entries);
      // A tracer shows variables after their last use.
      if (!end || (purpose == Plan::Purpose::tracing && plan.segmentAt[uses[slot].first] != plan.segmentAt[*end]))
        continue;
      isTemporary_[slot] = true;
      changes_.push_back({uses[slot].first, false, slot});
      changes_.push_back({*end, true, slot});
    }
    std::ranges::sort(changes_);
  }

  void allocate() {
    plan_.locations.resize(uses_.size());
    plan_.cells = kWarpNumberRow + kRowCells;
    placeAll([&](SlotId slot) { return program_.slots[slot].kind != Slot::reg || uses_[slot].invariant; });
    plan_.firstCleared = plan_.cells;
    placeAll([&](SlotId slot) {
      return program_.slots[slot].kind == Slot::reg && !uses_[slot].invariant && !isTemporary_[slot];
    });
    plan_.endCleared = plan_.cells;
    placeTemporaries();
  }

 private:
  // In this order, a result never gets the rows of its own sources.
  struct Change {
    std::uint32_t at;
    bool ends;
    SlotId slot;

    auto operator<=>(const Change&) const = default;
  };

  std::uint32_t takeRow() { return std::exchange(plan_.cells, plan_.cells + kRowCells); }

  Location fresh(int bits) {
    if (bits > 1) return {takeRow(), bits == 64 ? takeRow() : kZeroRow};
    if (nextPredicate_ % kRowCells % kLanes == 0) nextPredicate_ = takeRow();
    return {.at = nextPredicate_++, .isPredicate = true};
  }

  template <class Wanted>
  void placeAll(Wanted wanted) {
    nextPredicate_ = 0;
    for (SlotId slot = kNoSlot + 1; slot < uses_.size(); ++slot) {
      if (uses_[slot].first != kNowhere && wanted(slot)) plan_.locations[slot] = fresh(program_.slots[slot].bits);
    }
    nextPredicate_ = 0;
  }

  void placeTemporaries() {
    std::array<std::vector<Location>, 3> spareByWidth;
    for (const Change& change : changes_) {
      const int bits = program_.slots[change.slot].bits;
      std::vector<Location>& spare = spareByWidth[bits == 1 ? 0 : bits < 64 ? 1 : 2];
      if (change.ends) {
        spare.push_back(plan_.locations[change.slot]);
        continue;
      }
      if (spare.empty()) spare.push_back(fresh(bits));
      plan_.locations[change.slot] = spare.back();
      spare.pop_back();
    }
  }

  const Program& program_;
  const std::vector<Use>& uses_;
  Plan& plan_;
  std::vector<bool> isTemporary_;
  std::vector<Change> changes_;
  std::uint32_t nextPredicate_ = 0;
};

Step stepOf(const Instruction& instruction, const Location* locations, const std::vector<Use>& uses) {
  const auto rowsOf = [&](SlotId slot) { return Step::Rows{locations[slot].at, locations[slot].high}; };
  Step step{.to = rowsOf(instruction.results[0]),
            .a = rowsOf(instruction.sources[0]),
            .b = rowsOf(instruction.sources[1]),
            .c = rowsOf(instruction.sources[2]),
            .instruction = &instruction,
            .locations = locations};
  if (traitsOf(instruction.op).hasAddress) {
    step.b = rowsOf(instruction.base);
    step.hasFixedAddress = uses[instruction.base].invariant || !uses[instruction.base].changes;
    if (instruction.addressMask != ~Word{0}) step.b.high = kZeroRow;
    step.handler = accessHandler(step);
  } else if (step.handler = simdHandler(step); !step.handler) {
    step.handler = scalarHandler(step);
  }
  if (instruction.guard != kNoSlot) step.whenGuardHolds = std::exchange(step.handler, runIfGuardHolds);
  return step;
}

}  // namespace

Plan::Plan(const Program& program, Purpose purpose) {
  for (const Instruction& instruction : program.code) {
    if (segments.empty() || segments.back().control || instruction.isTarget)
      segments.push_back({.first = &instruction});
    if (!isStep(instruction.op)) segments.back().control = &instruction;
    segmentAt.push_back(static_cast<std::uint32_t>(segments.size() - 1));
  }
  std::vector<Use> uses = usesOf(program);
  std::vector<bool> invariant;
  invariant.reserve(program.code.size());
  for (const Instruction& instruction : program.code)
    invariant.push_back(purpose == Purpose::launch && takeIfInvariant(instruction, uses));
  RegisterAllocator(program, uses, purpose, *this).allocate();

  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const Instruction& instruction = program.code[at];
    Segment& segment = segments[segmentAt[at]];
    if (segment.first == &instruction) segment.firstStep = static_cast<std::uint32_t>(steps.size());
    if (isStep(instruction.op))
      (invariant[at] ? prologue : steps).push_back(stepOf(instruction, locations.data(), uses));
    segment.endStep = static_cast<std::uint32_t>(steps.size());
    segment.cost += instruction.op == Op::barrier ? kStepsOfBarrier : 1;
    segment.polls += instruction.polls;
    segment.takesWarpsTogether &= !showsOrderOfWarps(instruction);
    segment.endsInPlainBarrier = isPlainBarrier(program, instruction);
    segment.loads |= instruction.op == Op::load && instruction.space != Space::local;
    segment.stores |= instruction.op == Op::store && instruction.space != Space::local;
    if (instruction.op == Op::branch) segment.target = segmentAt[instruction.target];
  }
}

}  // namespace gridlens::ptx
