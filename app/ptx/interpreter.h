#pragma once

#include <atomic>
#include <mutex>

#include "app/ptx/setup.h"

namespace gridlens::ptx {

// What the blocks of one launch on the CPU have in common.
struct Machine {
  void report(FaultKind kind, Word thread, std::uint32_t instruction, Word message = 0);

  const Launch& launch;
  Setup& setup;
  std::atomic<bool> halted = false;
  std::atomic<std::int64_t> records = 0;
  std::atomic<std::uint32_t> fence = 0;
  std::mutex mutex;  // for the rest
  FaultSites faults;
  std::vector<PrintCall> prints;
  bool printsAreCut = false;
};

// Runs one block after another on the calling thread. interpreter.cpp schedules lanes and warps,
// interpreter_memory.cpp loads and stores, and interpreter_sync.cpp has the instructions that wait for other threads.
class Interpreter {
 public:
  explicit Interpreter(Machine& machine);

  void run(std::int64_t block);
  // Of the block that ran last, by the thread's number in it.
  const std::vector<std::vector<Access>>& accesses() const { return accesses_; }

 private:
  struct Warp {
    LaneMask runnable() const { return live & ~atBarrier & ~atCollective; }

    Row* registers = nullptr;
    std::uint32_t firstThread = 0;
    LaneMask live = 0;
    LaneMask atBarrier = 0;
    LaneMask atCollective = 0;
    LaneMask yielded = 0;  // have been polling, and let the others run first
    std::uint64_t steps = 0;
    std::array<std::uint32_t, kLanes> next{};  // the instruction of each lane that is not running
  };
  struct Barrier {
    std::uint32_t arrived = 0;
    std::uint32_t expected = 0;  // or 0 for all
    std::uint32_t trues = 0;
  };
  struct Group {
    LaneMask lanes;
    std::uint32_t next;
  };

  void start(Warp& warp, std::int64_t block);
  void setSpecial(Warp& warp, SlotId slot, const Extent& block);
  void takeTurn(Warp& warp);
  Group pick(Warp& warp) const;
  std::uint32_t runGroup(Warp& warp, Group group);
  void execute(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void leave(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void checkLimits(const Warp& warp);
  void retire(Warp& warp, LaneMask lanes);
  void report(FaultKind kind, const Warp& warp, int lane, const Instruction& instruction, Word message = 0);
  void reportDeadlock();

  using Pointers = std::array<std::uint8_t*, kLanes>;
  void locate(const Warp& warp, const Instruction& instruction, LaneMask lanes, Pointers& pointers);
  std::uint8_t* localMemory(const Warp& warp, int lane);
  template <class Element>
  void accessAs(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void access(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void print(Warp& warp, const Instruction& instruction, LaneMask lanes);

  void arrive(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void releaseIfComplete(std::size_t number);
  void resolveCollectives(Warp& warp);
  void exchange(Warp& warp, LaneMask members);

  Machine& machine_;
  const Program& program_;
  std::vector<Row> registers_;
  std::vector<Warp> warps_;
  std::vector<SlotId> specials_;
  std::vector<SlotId> variables_;
  std::vector<Word> shared_;
  std::vector<Word> local_;
  std::vector<std::vector<Access>> accesses_;
  std::array<Barrier, kBarriers> barriers_;
  std::array<Word, kFaultKinds> reported_{};  // the least site of each kind, to spare the machine's lock
  std::vector<Extent> threadIndices_;
  Word firstThread_ = 0;
  std::uint32_t liveThreads_ = 0;
  std::uint64_t blockSteps_ = 0;
  std::int64_t newRecords_ = 0;
  std::uint32_t polls_ = 0;
  Word clock_ = 0;
};

}  // namespace gridlens::ptx
