#pragma once

// One launch of a PTX kernel, and what it did. Both engines take and give the same.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "app/ptx/module.h"

namespace gridlens::ptx {

inline constexpr std::size_t kMostBuffers = 1024;  // with the module's variables
inline constexpr std::int64_t kMostThreads = std::int64_t{1} << 27;
inline constexpr std::uint32_t kMostSharedBytes = 224 * 1024;  // static and dynamic together

// What to pass for a pointer to a buffer. Buffers lie so far apart that a stray address is still nearest to its own.
inline constexpr int kBufferSpacingBits = 40;
constexpr std::uint64_t addressOf(std::size_t buffer) { return (std::uint64_t{256} + buffer) << kBufferSpacingBits; }

using Bytes = std::vector<std::uint8_t>;

struct Limits {
  std::uint32_t steps = 1U << 25;    // instructions of one thread
  std::uint32_t records = 1U << 26;  // accesses of all threads
};

struct Launch {
  std::size_t entry = 0;  // in Module::entries
  Extent grid{1, 1, 1};
  Extent block{1, 1, 1};
  std::uint32_t dynamicSharedBytes = 0;
  Bytes parameters;            // Entry::parameterBytes of them, little-endian
  std::vector<Bytes> buffers;  // as they start
  Limits limits;
  std::stop_token stop;
  // May be empty. Called from any thread, by one at a time.
  std::function<void(std::int64_t blocksDone, std::int64_t blocks)> progress;
};

enum class AccessKind : std::uint8_t { load, store, atomic };

// One access to global memory. A vector access is one.
struct Access {
  std::int64_t offset;   // in bytes from the start of the nearest buffer
  std::uint16_t buffer;  // in Outcome::buffers
  std::uint8_t bytes;
  AccessKind kind;
  std::uint32_t line : 31;
  std::uint32_t performed : 1;  // not if it is out of bounds or misaligned; a load then gives 0

  bool operator==(const Access&) const = default;
};
static_assert(sizeof(Access) == 16);

enum class FaultKind : std::uint8_t {
  // These end the launch. An endless loop that touches global memory may reach either limit first.
  stepLimit,
  recordLimit,
  // This ends the block.
  deadlock,
  // The access is dropped, and the thread goes on.
  misaligned,
  outsideShared,
  outsideLocal,
  outsideConstant,  // or a store to it
  // These end the thread.
  stackOverflow,
  trap,  // also a call through a pointer to no function
  failedAssert,
};
inline constexpr std::size_t kFaultKinds = 10;

struct Fault {
  FaultKind kind;
  std::int64_t thread = 0;  // flat id
  std::uint32_t line = 0;
  std::string detail;  // the condition of a failed assert

  bool operator==(const Fault&) const = default;
};

struct Outcome {
  std::int64_t threads = 0;
  // Thread t, by flat id, made accesses[firstAccess[t]] up to accesses[firstAccess[t + 1]], in program order.
  std::shared_ptr<const std::uint32_t> firstAccess;
  std::shared_ptr<const Access> accesses;
  std::vector<Bytes> buffers;  // as they end: those of the launch, then one for each of Module::variables
  std::string printed;         // by printf, block after block
  bool printedIsCut = false;
  std::vector<Fault> faults;  // in order of kind; for each, that of the lowest thread
  // False after a limit: threads were stopped or never started, and records are missing.
  bool complete = true;

  std::span<const Access> allAccesses() const { return {accesses.get(), firstAccess.get()[threads]}; }
  std::span<const Access> accessesOf(std::int64_t thread) const {
    return {accesses.get() + firstAccess.get()[thread], accesses.get() + firstAccess.get()[thread + 1]};
  }
};

// Safe to call from several threads. Throws Cancelled, or BadInput for what checkSupported refuses and for a launch
// beyond CUDA's limits or those above. The GPU's counterpart is in app/engine/ptx_gpu.h.
Outcome runOnCpu(const Module& module, Launch launch);

}  // namespace gridlens::ptx
