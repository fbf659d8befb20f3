#pragma once

// How a program talks to the gridlens process that is its device. The program sends a Call and then carries out
// Orders, answering each with one byte, until one says that the call is done. Bytes travel in shared memory.
//
// This folder is compiled by the user's own nvcc, so that it has that toolkit's types and names. It is C++17.

#include <cstddef>
#include <cstdint>

namespace gridlens::runtime {

using Word = std::uint64_t;

// Every program that is linked with the runtime holds this text. Change its number along with anything here.
constexpr const char* kProtocol = "gridlens runtime protocol 2";
// Set for a program that gridlens has started: to "lines" if its output is to come line by line.
constexpr const char* kDeviceVariable = "GRIDLENS_DEVICE";
constexpr int kSocketDescriptor = 200;
constexpr int kMemoryDescriptor = 201;
constexpr std::size_t kStagingBytes = 1 << 20;  // at the start of the shared memory

// Each with its arguments. `out` is the address of a result. A `box` is a width in bytes, rows and slices, and a `side`
// is an address and the distances between rows and between slices.
enum class Request : std::uint32_t {
  hello,  // the toolkit's version, where the build's notes start and end
  crash,  // the address that could not be used, whether it is on the stack; success means that it now can
  fail,   // an error that the program's side has found
  nothing,
  loadModule,      // its fat binary, which also names it
  addKernel,       // module, host function, symbol
  addVariable,     // module, host variable, symbol, whether the host variable is to point to it
  describeDevice,  // out DeviceFacts
  reset,
  allocate,         // out, MemoryKind, box, out pitch or 0
  release,          // address, MemoryKind, whether it waits for the device
  registerMemory,   // address, bytes
  describePointer,  // out PointerFacts, address
  mapPointer,       // out, address
  findSymbol,       // out PointerFacts, host variable
  copy,             // side to, side from, box, cudaMemcpyKind, stream, whether it is asynchronous,
                    // and for each side the size of a host allocation that is too short, or 0
  fill,             // side, box, value, stream
  launch,           // host function, grid, block, arguments, shared bytes, stream, whether it is cooperative
  describeKernel,   // out KernelFacts, host function
  allowShared,      // host function, bytes
  occupancy,        // out int, host function, threads, shared bytes
  createTexture,    // out, TextureFacts
  destroyTexture,   // texture
  createStream,     // out, flags, priority
  describeStream,   // out StreamFacts, stream
  destroyStream,    // stream
  createEvent,      // out, whether it is timed
  destroyEvent,     // event
  recordEvent,      // event, stream
  elapsedTime,      // out float, event, event
  followEvent,      // stream, event
  waitForEvent,     // event
  waitForStream,    // stream
  waitForDevice,
};

enum class MemoryKind : std::uint32_t { device, managed, pinned, registered, variable, constant, pageable };

constexpr std::size_t kMostFrames = 48;
// Return addresses in the program's file, innermost first, and then zeros.
struct Stack {
  Word frames[kMostFrames];
};

struct Call {
  Request request;
  char function[60];  // of the runtime
  Word arguments[14];
  Stack stack;
};

struct Order {
  enum Kind : std::uint32_t {
    done,        // with the error in `address`
    read,        // rows of the program's memory, into the staging bytes
    readText,    // a C string
    write,       // and back
    print,       // the staging bytes
    printError,  //
    map,         // the shared memory from `pitch` on
    forbid,      // access to pages
    allow,
    unmap,
  };

  Kind kind;
  Word address;
  Word bytes;
  Word rows;
  Word pitch;
};

struct DeviceFacts {
  int major, minor, multiprocessors, threadsPerSm, blocksPerSm, registersPerSm, registersPerBlock;
  int sharedPerSm, sharedPerBlock, reservedShared;
  Word totalBytes, freeBytes;
};

struct PointerFacts {
  MemoryKind kind;
  Word start, bytes;
};

struct KernelFacts {
  int registers, sharedBytes, mostDynamicShared, mostThreads, ptxVersion, binaryVersion;
};

struct StreamFacts {
  unsigned flags;
  int priority;
};

// Enumerations have CUDA's own numbers.
struct TextureFacts {
  Word address, width, height, pitch, layers;
  int channels, channelBytes, channelKind, addressModes[2];
  bool linear, normalizedCoordinates, normalizedValues;
};

}  // namespace gridlens::runtime
