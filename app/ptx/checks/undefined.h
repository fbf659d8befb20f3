#pragma once

// The second look for undefined values, which follows them from where they are read to where they matter.

#include "app/ptx/checks/unwritten.h"

namespace gridlens::ptx {

class Replay;

// Where an undefined value comes from, and the lines that it has passed.
struct UndefinedValue {
  enum class Source : std::uint8_t { memory, variable, localMemory, absentLane };
  // From the most harmless on. A float stays undefined when it is multiplied by 0, but only if it was no number.
  enum class State : std::uint8_t { timesZero, copied, computed };

  Source source = Source::memory;
  State state = State::copied;
  std::int64_t thread = 0;
  int allocation = kSharedMemory;
  std::int64_t offset = 0;  // or the absent lane
  std::uint32_t elementBytes = 0;
  AccessKind kind = AccessKind::load;
  std::vector<Site> way;  // the read first
};

struct UndefinedUse {
  enum class Kind : std::uint8_t { branch, address, print, store };

  Kind kind;
  UndefinedValue value;
  std::int64_t thread = 0;
  Site site;
  std::int64_t offset = 0;  // of a store
};

// What a launch has left undefined in one allocation.
struct UndefinedBytes {
  explicit UndefinedBytes(std::int64_t size) : all(size), computed(size) {}

  ByteSet all;
  ByteSet computed;
  std::optional<UndefinedUse> store;  // the first of the worst
};

struct Undefined {
  std::optional<UndefinedUse> use;       // the first that is no store
  std::map<int, UndefinedBytes> stored;  // by allocation
};

struct FollowOptions {
  // The launch with the code of the -G build, or null. It keeps the variables and branches of the source.
  std::function<std::shared_ptr<const Setup>()> debugBuild;
  std::set<std::uint32_t> ownFiles;  // of that build, those that are the user's
  bool isWanted = true;
  bool looksAtVariables = false;
  bool findsAll = false;  // every element that is undefined or raced for, so that a picture can mark them
  bool isRepeat = false;  // of a launch that was followed in full
  std::vector<std::int64_t> elementBytes;  // by allocation
  std::set<int> racy;  // allocations, or kSharedMemory, where a read that comes too early is no second mistake
};

// Throws Cancelled.
Task<Undefined> followUndefined(const Replay& replay, const Unwritten& read, FollowOptions options,
                                std::stop_token stop);

// Whether a thread may read a register or local memory before it has set it, as far as the code alone shows.
bool mayReadUnset(const Module& module, const Program& program);

}  // namespace gridlens::ptx
