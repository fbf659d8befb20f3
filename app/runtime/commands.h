#pragma once

// All that a host can ask of the device. The runtime sends these from a user's program, and app/device carries them
// out. A command with an `Answer` gets one when it succeeds.
//
// This folder is compiled by the user's own nvcc, so that it has that toolkit's types and names. It is C++17.

#include <cstdint>
#include <variant>

#include "blas.h"
#include "errors.h"

namespace gridlens::runtime {

// An address, a size or a handle.
using Word = std::uint64_t;

constexpr Word kLegacyStream = 1;
constexpr Word kPerThreadStream = 2;

enum class MemoryKind : std::uint32_t { device, managed, pinned, registered, variable, constant, pageable };
// With the numbers of cudaMemcpyKind.
enum class Direction : std::uint32_t { hostToHost, hostToDevice, deviceToHost, deviceToDevice, inferred };

struct Shape {
  std::uint32_t x = 1, y = 1, z = 1;
};

struct Box {
  Word bytes = 0;  // in a row
  Word rows = 1;
  Word slices = 1;
};

// Where a box lies.
struct Side {
  Word address = 0;
  Word pitch = 0;
  Word slice = 0;
  Word objectBytes = 0;  // what the host's array or allocation has from there on, or 0 if that is not known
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

// The program.

struct Connect {
  Word toolkitVersion;
  bool launchesBlock;         // CUDA_LAUNCH_BLOCKING
  Word notesStart, notesEnd;  // what the build has kept of its sources
};
// An error that the runtime has found by itself.
struct Fail {
  CudaError error;
};
// A call of cuRAND has returned this curandStatus_t.
struct RandomFailure {
  int status;
};
// For a call that only tunes speed. It still gives an error that sticks.
struct DoNothing {};
// The host is about to use memory that it shares with the device.
struct HostAccess {
  Word address, bytes;
  bool writes;
};
constexpr Word kUnknownAddress = ~Word{0};
struct Crash {
  enum Cause : std::uint32_t { badAddress, stackOverflow, division, illegalInstruction, abort };
  Cause cause;
  Word address;
};

// The device, and the code on it.

struct DescribeDevice {
  using Answer = DeviceFacts;
};
inline constexpr Word kUsualPendingLaunches = 2048;
struct SetLimits {
  Word stackBytes, printfBytes, heapBytes, pendingLaunches;
};
struct Reset {};
struct LoadModule {
  Word module;  // the address of its binary, or of a list of the addresses of several that are to be linked
  Word linkedBinaries = 0;
};
struct AddKernel {
  Word module, kernel, symbol;  // the last is the address of a C string
};
struct AddVariable {
  using Answer = Word;  // its address on the device
  Word module, variable, symbol;
  bool isManaged;
};
struct FindSymbol {
  using Answer = PointerFacts;
  Word variable;
  bool givesAddress;  // to the program, which may hand it to a kernel
};
struct DescribeKernel {
  using Answer = KernelFacts;
  Word kernel;
};
struct MeasureParameter {
  using Answer = Word;  // its bytes, or 0 past the last
  Word kernel, number;
};
struct AllowShared {
  Word kernel;
  int bytes;
};
struct CountResidentBlocks {
  using Answer = int;  // on one SM
  Word kernel;
  int threads;
  Word sharedBytes;
};

// Memory.

struct Allocate {
  struct Answer {
    Word address, pitch;
  };
  MemoryKind kind;
  Box box;
  bool isPitched = false;
};
struct Release {
  Word address;
  MemoryKind kind = MemoryKind::device;
  bool waits = true;
};
struct RegisterMemory {
  Word address, bytes;
};
struct DescribePointer {
  using Answer = PointerFacts;
  Word address;
};
struct MapPointer {
  using Answer = Word;
  Word address;
};
// Enumerations have CUDA's own numbers.
struct CreateTexture {
  using Answer = Word;
  Word address, width, height, pitch, layers;
  int channels, channelBytes, channelKind, addressModes[2];
  bool linear, normalizedCoordinates, normalizedValues;
};
struct DestroyTexture {
  Word texture;
};

// Work in a stream.

struct Copy {
  Side to, from;
  Box box;
  Direction direction = Direction::inferred;
  Word stream = 0;
  bool isAsync = false;
};
struct Fill {
  Side to;
  Box box;
  int value = 0;
  Word stream = 0;
  bool isAsync = false;
};
struct Launch {
  Word kernel;
  Shape grid, block;
  Word arguments;  // the address of a pointer to each
  Word sharedBytes = 0;
  Word stream = 0;
  bool isCooperative = false;
};
// The host runs it later, between EnterHostFunction and LeaveHostFunction.
struct QueueHostFunction {
  using Answer = Word;
  Word stream;
};
struct EnterHostFunction {
  Word function;
  bool hostIsIdle;  // it has made no call for a while, so it may be waiting for this very function
};
struct LeaveHostFunction {};

// Streams and events.

struct CreateStream {
  using Answer = Word;
  StreamFacts facts;
};
struct DescribeStream {
  using Answer = StreamFacts;
  Word stream;
};
struct DestroyStream {
  Word stream;
};
struct CreateEvent {
  using Answer = Word;
  bool isTimed = true;
};
struct DestroyEvent {
  Word event;
};
struct RecordEvent {
  Word event, stream;
};
struct FollowEvent {
  Word stream, event;
};
struct TimeBetween {
  using Answer = float;  // milliseconds
  Word start, end;
};
// With `onlyAsks`, these two may answer kNotReady.
struct WaitForEvent {
  Word event;
  bool onlyAsks = false;
};
struct WaitForStream {
  Word stream;
  bool onlyAsks = false;
};
struct WaitForDevice {};

using Command =
    std::variant<Connect, Fail, DoNothing, HostAccess, Crash, DescribeDevice, SetLimits, Reset, LoadModule, AddKernel,
                 AddVariable, FindSymbol, DescribeKernel, AllowShared, CountResidentBlocks, Allocate, Release,
                 RegisterMemory, DescribePointer, MapPointer, CreateTexture, DestroyTexture, Copy, Fill, Launch,
                 QueueHostFunction, EnterHostFunction, LeaveHostFunction, CreateStream, DescribeStream, DestroyStream,
                 CreateEvent, DestroyEvent, RecordEvent, FollowEvent, TimeBetween, WaitForEvent, WaitForStream,
                 WaitForDevice, MeasureParameter, Blas, RandomFailure>;

struct Reply {
  CudaError error = kSuccess;
  alignas(Word) unsigned char answer[sizeof(DeviceFacts)] = {};

  template <class Asked>
  typename Asked::Answer answerTo() const {
    typename Asked::Answer value;
    static_assert(sizeof value <= sizeof answer);
    __builtin_memcpy(&value, answer, sizeof value);
    return value;
  }
};

}  // namespace gridlens::runtime
