#pragma once

// Where things lie for a program in wasm, and how it talks to its device.

#include <cstdint>

namespace gridlens::runtime {

// A null pointer, with any index that is usual, falls below the stack. The program's data and heap follow it.
constexpr std::uint32_t kStackBottom = 1U << 20;
constexpr std::uint32_t kStackTop = kStackBottom + (8U << 20);
// Managed and pinned memory, first that of __managed__ variables.
constexpr std::uint32_t kSharedStart = 1U << 30;
constexpr std::uint32_t kManagedVariableBytes = 64U << 20;
// Device memory, which the program does not have.
constexpr std::uint32_t kDeviceStart = 1U << 31;
constexpr std::uint32_t kDeviceEnd = 0xF0000000;

// The program has a byte for each page, which says what it may do there.
constexpr std::uint32_t kPageBytes = 4096;
enum PageRights : std::uint8_t { kNoRights, kMayRead, kMayWrite };

// These stand for the runtime's function in a Fail that ends the program.
constexpr const char* kThrows = "throw";
constexpr const char* kLacksMemory = "sbrk";

}  // namespace gridlens::runtime
