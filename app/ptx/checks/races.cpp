#include "app/ptx/checks/races.h"

#include <map>

#include "app/base/zeroed.h"
#include "app/ptx/checks/intents.h"
#include "app/ptx/checks/ordering.h"
#include "app/ptx/cpu/run.h"

namespace gridlens::ptx {
namespace {

// After a fault, a few more blocks may show that it reaches across blocks, which asks for another remedy.
constexpr std::int64_t kBlocksAfterFault = 16;

// An access that a later one may race with.
struct Touch {
  std::uint32_t idPlusOne;
  Time time;
  std::uint32_t instruction : 31;
  std::uint32_t amongEqualWrites : 1;
};

enum Role : std::uint8_t { plainWrite, plainRead, atomicWrite, atomicRead, kRoles };
constexpr bool conflict(Role a, Role b) {
  return a == plainWrite || b == plainWrite || (a == plainRead && b == atomicWrite) ||
         (a == atomicWrite && b == plainRead);
}

// For each grain and role, the first and the last access that nothing is known to follow.
class Touches {
 public:
  Touches(std::int64_t bytes, int shift) : grains_((bytes >> shift) + 1), shift_(shift) {}

  int shift() const { return shift_; }
  std::span<Touch> of(Role role, std::int64_t offset) const {
    return roles_[role] ? std::span(roles_[role].get() + (offset >> shift_) * countOf(role), countOf(role))
                        : std::span<Touch>();
  }
  void keep(Role role) {
    if (!roles_[role]) roles_[role] = zeroedArray<Touch>(grains_ * countOf(role));
  }

 private:
  static std::int64_t countOf(Role role) { return role == plainWrite ? 1 : 2; }

  std::int64_t grains_;
  int shift_;
  std::array<std::shared_ptr<Touch>, kRoles> roles_;
};

// What all blocks share.
struct Search {
  struct Kept {
    Race race;
    std::shared_ptr<ByteSet> bytes;
    std::int64_t firstFaultyBlock = INT64_MAX - kBlocksAfterFault;
  };

  bool isSettled(int allocation) const {
    if (findsAll && allocation != kSharedMemory) return false;
    const auto [first, end] = std::pair(kept.lower_bound({allocation, -1}), kept.lower_bound({allocation + 1, -1}));
    const auto hasOldFault = [&](const auto& each) { return block > each.second.firstFaultyBlock + kBlocksAfterFault; };
    return std::count_if(first, end, hasOldFault) >=
           (allocation == kSharedMemory ? std::ssize(setup.program.sharedArrays) : 1);
  }

  void report(const Race& race) {
    const int array = race.allocation == kSharedMemory ? setup.program.sharedArrayAt(race.offset) : 0;
    if (array < 0) return;  // the toolkit's own
    Kept& best = kept.try_emplace({race.allocation, array}, race).first->second;
    const auto rankOf = [](const Race& each) { return std::tuple(each.kind, each.acrossBlocks, !each.bothUpdate); };
    if (!best.bytes && (findsAll || race.allocation == kSharedMemory)) {
      best.bytes = std::make_shared<ByteSet>(
          race.allocation == kSharedMemory ? setup.sharedBytes : setup.device.allocations[race.allocation].size);
    }
    if (best.bytes && race.kind != Race::sameValue) best.bytes->add(race.offset, race.elementBytes);
    if (rankOf(race) > rankOf(best.race)) best.race = race;
    if (race.kind == Race::unordered) best.firstFaultyBlock = std::min(best.firstFaultyBlock, block);
  }

  const Setup& setup;
  const MemoryUsage& usage;
  bool findsAll;
  std::vector<Intent> intents = intentsOf(setup.program);
  std::set<int> open;  // the contested allocations that are not settled
  std::map<int, Touches> global;
  Handovers handovers;
  std::int64_t block = 0;
  std::map<std::pair<int, int>, Kept> kept;
};

class RaceDetector final : public Observer {
 public:
  explicit RaceDetector(Search& search)
      : search_(search),
        program_(search.setup.program),
        ordering_(search.handovers),
        shared_(search.setup.sharedBytes, search.usage.shared.accessShift) {}

  bool watches(const Instruction& instruction, int allocation) override {
    return search_.open.contains(allocation) || instruction.op == Op::atomic ||
           instruction.strength() != Strength::plain;
  }
  bool watchesShared(const Instruction& instruction) override {
    return watches(instruction, kSharedMemory) && !search_.usage.isQuiet[program_.numberOf(instruction)];
  }

  void startBlock() override {
    search_.block = running.block;
    std::erase_if(search_.open, [&](int allocation) { return search_.isSettled(allocation); });
    ordering_.start(running);
  }

  void access(const AccessEvent& event) override {
    const Instruction& instruction = event.instruction;
    const Intent intent = search_.intents[program_.numberOf(instruction)];
    Touches* touches = !search_.open.contains(event.allocation) ? nullptr
                       : event.allocation == kSharedMemory      ? &shared_
                                                                : &search_.global.at(event.allocation);
    forEachLane(event.performed, [&](int lane) {
      const std::uint32_t thread = event.warp * kLanes + lane;
      const std::int64_t offset = event.offset(lane);
      const bool writes = instruction.op != Op::load;
      // A volatile store after a fence sets a flag.
      const bool isAtomic =
          intent.isAtomic || (writes && instruction.strength() != Strength::plain && ordering_.hasFenced(thread));
      const Role role = writes ? (isAtomic ? atomicWrite : plainWrite) : (isAtomic ? atomicRead : plainRead);
      for (std::int64_t at = 0; touches && at < event.pattern.bytes(); at += 1 << touches->shift()) {
        touch(event, lane, *touches, offset + at, role);
      }
      if (intent.takesOver) ordering_.takeOver(thread, ordering_.placeOf(event.allocation, offset), touches != nullptr);
      if (role == atomicWrite) ordering_.handOn(thread, ordering_.placeOf(event.allocation, offset));
    });
  }

  void reachBarrier(const Instruction& instruction, int number, std::uint32_t warp, LaneMask lanes) override {
    ordering_.arrive(number, warp, lanes, instruction.mode.barrier != BarrierOp::arrive);
  }
  bool needsWarpsInTurn() const override { return true; }
  void passBarrier(int number, bool wholeBlock) override { ordering_.pass(number, wholeBlock); }
  void syncWarp(std::uint32_t warp, LaneMask lanes) override { ordering_.syncWarp(warp, lanes); }
  void fence(const Instruction& instruction, std::uint32_t warp, LaneMask lanes) override {
    forEachLane(lanes,
                [&](int lane) { ordering_.fence(warp * kLanes + lane, instruction.mode.scope == Scope::block); });
  }

 private:
  bool isInBlock(const Touch& touch) const {
    return touch.idPlusOne - 1 - static_cast<std::uint32_t>(running.threadAt(0)) < running.threads;
  }

  bool cannotRace(const Touch& touch, Role role, const AccessEvent& event, int lane) const {
    if (touch.idPlusOne == 0 || (event.allocation == kSharedMemory && !isInBlock(touch))) return true;
    const std::uint32_t thread = event.warp * kLanes + lane;
    return ordering_.precedes(touch.idPlusOne - 1, touch.time, thread) ||
           (role >= atomicWrite &&
            ordering_.followsAtomic(thread, ordering_.placeOf(event.allocation, event.offset(lane)), touch.time));
  }

  void touch(const AccessEvent& event, int lane, Touches& touches, std::int64_t offset, Role role) {
    bool amongEqualWrites = false;
    for (const Role other : {plainWrite, plainRead, atomicWrite, atomicRead}) {
      if (!conflict(role, other)) continue;
      for (Touch& earlier : touches.of(other, offset)) {
        if (cannotRace(earlier, other, event, lane)) {
          if (role == plainWrite) earlier = {};
          continue;
        }
        if (other == plainWrite) {
          amongEqualWrites = role == plainWrite ? writesTheSame(event, lane, earlier, offset, 1 << touches.shift())
                                                : earlier.amongEqualWrites && role != atomicWrite;
        }
        reportUnordered(event, lane, earlier, offset, amongEqualWrites && other != atomicWrite);
      }
    }
    touches.keep(role);
    const std::span<Touch> kept = touches.of(role, offset);
    const Touch now{static_cast<std::uint32_t>(running.threadAt(event.warp, lane) + 1), ordering_.now(),
                    program_.numberOf(event.instruction), amongEqualWrites};
    if (kept.size() > 1 && cannotRace(kept[0], plainRead, event, lane)) kept[0] = kept[1];
    kept.back() = now;
  }

  bool writesTheSame(const AccessEvent& event, int lane, const Touch& earlier, std::int64_t offset, int bytes) const {
    // The store of a lower lane is not in memory yet.
    const std::int64_t other = earlier.idPlusOne - 1 - running.threadAt(event.warp);
    const bool isPending = other >= 0 && other < lane && (event.performed >> other & 1) != 0 &&
                           event.offset(static_cast<int>(other)) == event.offset(lane);
    for (std::int64_t at = offset; at < offset + bytes; ++at) {
      const std::int64_t position = at - event.offset(lane);
      const std::uint8_t before =
          isPending ? event.values.stored(static_cast<int>(other), position) : event.values.memory[at];
      if (event.values.stored(lane, position) != before) return false;
    }
    return true;
  }

  void reportUnordered(const AccessEvent& event, int lane, const Touch& earlier, std::int64_t offset, bool sameValue) {
    const Instruction& first = program_.code[earlier.instruction];
    const Instruction& second = event.instruction;
    const auto watchesAtomic = [](const Instruction& load, const Instruction& other) {
      return load.op == Op::load && load.strength() != Strength::plain && other.op == Op::atomic;
    };
    if (watchesAtomic(first, second) || watchesAtomic(second, first)) return;
    const bool inWarp = isInBlock(earlier) && (earlier.idPlusOne - 1 - running.threadAt(0)) / kLanes == event.warp;
    const bool bothUpdate =
        search_.intents[earlier.instruction].updates && search_.intents[program_.numberOf(second)].updates;
    // Lanes that update one element lose updates even in lockstep.
    const bool inLockstep = inWarp && !bothUpdate &&
                            (first.strength() == Strength::isVolatile || second.strength() == Strength::isVolatile);
    const std::uint32_t elementBytes = second.mode.type.bytes();
    search_.report({sameValue    ? Race::sameValue
                    : inLockstep ? Race::volatileInWarp
                                 : Race::unordered,
                    event.allocation,
                    offset / elementBytes * elementBytes,
                    elementBytes,
                    {earlier.idPlusOne - 1, first.site(), first.accessKind()},
                    {running.threadAt(event.warp, lane), second.site(), second.accessKind()},
                    !isInBlock(earlier),
                    bothUpdate});
  }

  Search& search_;
  const Program& program_;
  Ordering ordering_;
  Touches shared_;
};

}  // namespace

Task<Races> findRaces(Setup input, const MemoryUsage& usage, std::set<int> contested, bool findsAll,
                      std::stop_token stop) {
  input.runsOnOneCore = true;
  const auto setup = std::make_shared<const Setup>(std::move(input));
  Search search{*setup, usage, findsAll};
  search.open = std::move(contested);
  for (const int allocation : search.open) {
    if (allocation == kSharedMemory) continue;
    search.global.try_emplace(allocation, setup->device.allocations[allocation].size, usage.of(allocation).accessShift);
  }
  const MakeObservers makeDetector = [&] {
    Observers observers;
    observers.push_back(std::make_unique<RaceDetector>(search));
    return observers;
  };
  Races races;
  for (Task<Result> run = runOnCpu(setup, makeDetector, stop); !search.open.empty();) {
    if (!run.advance()) {
      races.isLate = std::ranges::count(run.take().faults, FaultKind::timeLimit, &Fault::kind) > 0;
      break;
    }
    const TaskProgress progress{"Looking for races…"_t, run.progress().done};
    co_yield progress;
  }
  for (const auto& [memory, kept] : search.kept) races.found.emplace_back(kept.race).bytes = kept.bytes;
  co_return races;
}

}  // namespace gridlens::ptx
