#pragma once

// What is done before and after a launch.

#include <algorithm>

#include "app/base/task.h"
#include "app/base/zeroed.h"
#include "app/ptx/program.h"

namespace gridlens::ptx {

// One call of printf, with the memory that only its thread and its block can reach.
struct PrintCall {
  Word format = 0;
  std::array<std::uint8_t, 256> arguments{};
  std::span<const std::uint8_t> shared, local;
};

// What a block has printed, or a part of that.
struct BlockOutput {
  std::int64_t block = 0;
  std::string text;
};

// The first fault of one kind: by thread and then by instruction, which is the same on any number of cores.
struct FaultSite {
  static constexpr Word kNone = ~Word{0};

  Word threadAndInstruction = kNone;
  Word threadAndMessage = kNone;  // the message as an offset in constant memory

  void merge(const FaultSite& other) {
    threadAndInstruction = std::min(threadAndInstruction, other.threadAndInstruction);
    threadAndMessage = std::min(threadAndMessage, other.threadAndMessage);
  }
};
using FaultSites = std::array<FaultSite, kFaultKinds>;

// A launch that is ready to run.
struct Setup {
  // Checks the launch, and adds the module's variables to the device. Throws BadInput.
  Setup(Launch asked, Device memory);

  // All of the result but its accesses.
  Result finish(const FaultSites& faults, std::vector<BlockOutput> prints, bool printsAreCut) const;

  std::int64_t warps() const { return blocks * ((threadsPerBlock + kLanes - 1) / kLanes); }
  // For what the launch keeps beside an allocation, such as a shadow.
  Filling fillingOf(int allocation) const {
    constexpr std::int64_t kMostBytesOfThread = 1024;
    return threads * kMostBytesOfThread < device.allocations[allocation].size ? Filling::sparse : Filling::dense;
  }

  Launch launch;
  Device device;
  Program program;
  Bytes constants;  // the parameters first
  std::uint32_t sharedBytes = 0;
  std::uint32_t threadsPerBlock = 0;
  std::int64_t blocks = 0;
  std::int64_t threads = 0;
  bool runsOnOneCore = false;
};

// How the variables and constants of a whole program start, by name. The rest of each is zeros.
std::map<std::string, Bytes> initialValues(const Module& module, const Resident& resident);

inline TaskProgress launchProgress(double done) { return {"Running the kernel…"_t, done}; }

// The C string at a generic address, if it is in a buffer or in constant memory.
std::optional<std::string> stringAt(const Setup& setup, Word address);
std::string formatPrint(const Setup& setup, const PrintCall& call);

}  // namespace gridlens::ptx
