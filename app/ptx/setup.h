#pragma once

// What both engines do before and after a launch.

#include "app/ptx/program.h"

namespace gridlens::ptx {

inline constexpr std::uint32_t kMostPrints = 16384;
// After a limit, a thread that was still running keeps only its first accesses.
inline constexpr std::uint32_t kRecordsKeptAfterLimit = 1024;

// One call of printf. The GPU writes these too.
struct PrintCall {
  Word thread = 0;
  Word format = 0;
  std::array<std::uint8_t, 256> arguments{};
};

// The first fault of one kind. Lowest thread and then lowest instruction is the order that both engines can keep.
struct FaultSite {
  static constexpr Word kNone = ~Word{0};

  Word threadAndInstruction = kNone;
  Word threadAndMessage = kNone;  // the message as an offset in constant memory
};
using FaultSites = std::array<FaultSite, kFaultKinds>;

struct Setup {
  // Checks the launch, and takes its buffers. Throws BadInput.
  Setup(const Module& module, Launch& launch);

  // Fills in all but the accesses, and gives the buffers away.
  Outcome finish(const FaultSites& faults, std::vector<PrintCall> prints, bool printsAreCut);

  Program program;
  std::vector<Bytes> buffers;  // the launch's, then the variables
  Bytes constants;             // the parameters first
  std::uint32_t sharedBytes = 0;
  std::uint32_t threadsPerBlock = 0;
  std::int64_t blocks = 0;
  std::int64_t threads = 0;
};

// The C string at a generic address, if it is in a buffer or in constant memory.
std::optional<std::string> stringAt(const Setup& setup, Word address);
std::string formatPrint(const Setup& setup, const PrintCall& call);

// Which of `count` buffers an address is nearest to. There must be one.
inline std::size_t nearestBuffer(Word address, std::size_t count) {
  const auto steps =
      static_cast<std::int64_t>(address - addressOf(0) + (Word{1} << (kBufferSpacingBits - 1))) >> kBufferSpacingBits;
  return steps < 0 ? 0 : std::min(static_cast<std::size_t>(steps), count - 1);
}

}  // namespace gridlens::ptx
