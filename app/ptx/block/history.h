#pragma once

// What one block did, from a replay: its requests to memory, and its shared memory at each barrier.

#include "app/ptx/events.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

class Replay;

// In place of an allocation's number. A shuffle reads other lanes, and its offsets are their numbers.
inline constexpr int kLocalMemory = -2;
inline constexpr int kOtherLanes = -3;

// The lanes of one warp instruction that go to one allocation.
struct Request {
  const Instruction* instruction = nullptr;
  int allocation = kSharedMemory;
  std::uint32_t warp = 0;
  std::uint32_t phase = 0;
  LaneMask lanes = 0;  // without those that are out of bounds
  int passes = 0;      // through the banks, if it is for shared memory
  std::int64_t base = 0;
  std::array<std::int32_t, kLanes> offsets{};

  std::int64_t offset(int lane) const { return base + offsets[lane]; }
  bool hasThread(std::int64_t inBlock) const { return warp == inBlock / kLanes && (lanes >> inBlock % kLanes & 1); }
  bool reads() const { return instruction->op != Op::store && instruction->op != Op::storeFrame; }
  bool writes() const { return instruction->op == Op::atomic || !reads(); }
};

// What runs between two barriers of the whole block.
struct Phase {
  std::size_t firstRequest = 0;
  std::size_t endRequest = 0;
  std::uint32_t barrierLine = 0;  // of the one that ends it; 0 for the last phase
  Bytes shared;                   // at its end
  std::vector<bool> isWritten;    // by byte, so far
  // The accesses that have left an array: its first byte, and the offset in shared memory.
  std::set<std::pair<std::int64_t, std::int64_t>> outside;
};

struct BlockHistory {
  struct Executed {
    const Instruction* instruction;
    std::uint32_t warp;
    LaneMask lanes;
    std::uint32_t firstRequest;
  };

  std::span<const Request> requestsOf(std::size_t phase) const {
    return std::span(requests).first(phases[phase].endRequest).subspan(phases[phase].firstRequest);
  }

  std::shared_ptr<const Setup> setup;  // owns the instructions
  std::vector<Executed> executed;
  std::vector<Request> requests;
  std::vector<Phase> phases;  // at least one
  bool isCut = false;         // only the start of a long block is kept
};

BlockHistory recordBlock(const Replay& replay, std::int64_t block);

struct GlobalByte {
  int allocation = 0;
  std::int64_t offset = 0;
};

// The bytes of global memory whose values went into what the block left at [first, first + bytes): as data or as an
// index, through registers, local and shared memory and shuffles. What only decided a branch is not among them.
std::vector<GlobalByte> sourcesOf(const BlockHistory& history, GlobalByte first, std::int64_t bytes);

}  // namespace gridlens::ptx
