#pragma once

// A launch that a kernel makes. The thread fills a buffer in its own frame: this head, and then the parameters.

#include "app/ptx/program.h"

namespace gridlens::ptx {

struct ChildHead {
  Word function = 0;
  Extent grid{};
  Extent block{};
  std::uint32_t dynamicSharedBytes = 0;
};
// app/web/toolchain/include/gridlens/device_runtime.h knows this too.
inline constexpr Word kChildHeadBytes = 48;

// What stands for a stream in a kernel. Any larger number is one that the thread's block has made.
enum ChildStream : std::uint8_t { kStreamOfBlock = 1, kStreamOfThread, kTailStream, kOwnStream };

struct ChildLaunch : ChildHead {
  std::optional<std::size_t> entry;  // in Module::entries
  Word stream = kStreamOfBlock;
  Bytes parameters;
  std::uint32_t error = 0;  // the cudaError_t that the thread gets
};

// `buffer` is the generic address of the parameters.
ChildLaunch readChildLaunch(const Module& module, std::span<const std::uint8_t> localMemory, Word buffer, Word stream);

// Whether an entry can reach a function of this name that the module leaves to the runtime, such as malloc.
bool callsRuntime(const Module& module, std::size_t entry, std::string_view name);
inline constexpr std::string_view kLaunchFunction = "__cudaCDP2LaunchDeviceV2";

}  // namespace gridlens::ptx
