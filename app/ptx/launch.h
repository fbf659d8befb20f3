#pragma once

// One launch of a PTX kernel, and what it did.

#include <chrono>
#include <functional>
#include <map>
#include <stop_token>
#include <string>

#include "app/base/recent.h"
#include "app/ptx/device.h"
#include "app/ptx/kernel_heap.h"
#include "app/ptx/module.h"
#include "app/ptx/texture.h"

namespace gridlens::ptx {

inline constexpr std::size_t kMostBuffers = 1024;                // with the module's variables
inline constexpr std::size_t kMostResidentBuffers = UINT16_MAX;  // for a whole program
// Checks keep a thread's number in 32 bits, and a few bytes for each warp.
inline constexpr std::int64_t kMostThreads = std::int64_t{1} << 31;
inline constexpr std::int64_t kMostWarps = std::int64_t{1} << 27;
inline constexpr std::uint32_t kMostSharedBytes = 228 * 1024;  // static and dynamic together

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::uint64_t kNoStepLimit = std::uint64_t{1} << 60;

struct Limits {
  std::uint64_t steps = 1U << 25;  // instructions of one thread
  std::optional<std::chrono::duration<double>> time;
  std::uint64_t printedBytes = 1 << 20;
};

// Whether every thread that could run only polls memory, and so needs something outside the launch.
enum class Waiting : std::uint8_t { no, perhaps, certainly };

// What a whole program has set up on the device before a launch.
struct Resident {
  std::vector<Word> variables;  // the addresses of Module::variables
  std::vector<Texture> textures;
  Word gridWorkspace = 0;  // only a cooperative launch has one: 16 zeros, in which its blocks meet
  Word stackBytes = 0;     // for recursion, if the program has asked for more than we allow anyway
  KernelHeap heap{};

  bool operator==(const Resident&) const = default;
};

struct Launch {
  Module module;
  std::size_t entry = 0;  // in Module::entries
  Extent grid{1, 1, 1};
  Extent block{1, 1, 1};
  std::uint32_t dynamicSharedBytes = 0;
  Bytes parameters;  // Entry::parameterBytes of them, little-endian
  Limits limits;
  std::map<std::string, Bytes> constants;  // how some of Module::constants start, by name
  std::optional<Resident> resident;        // without it, the launch gets variables of its own
  bool keepsInput = true;  // or else blocks are replayed on what the launch has left, which saves a copy
  std::optional<std::int64_t> onlyBlock;
  // Told after each slice of the run. If it gives false, the launch ends with FaultKind::endlessWait.
  std::function<bool(Waiting)> goesOn;

  bool isCooperative() const { return resident && resident->gridWorkspace != 0; }
};

enum class AccessKind : std::uint8_t { load, store, atomic };

// One thread's access to global memory. A vector access is one.
struct Access {
  std::int64_t offset;   // in bytes from the start of the nearest allocation
  std::uint16_t buffer;  // in Device::allocations
  std::uint8_t bytes;
  AccessKind kind;
  std::uint32_t line : 31;
  std::uint32_t performed : 1;  // not if it is out of bounds or misaligned; a load then gives 0

  // An atomic is both a read and a write.
  bool counts(bool asRead) const { return kind != (asRead ? AccessKind::store : AccessKind::load); }
  bool operator==(const Access&) const = default;
};
static_assert(sizeof(Access) == 16);

struct BlockAccesses {
  std::vector<std::vector<Access>> ofThread;  // in program order
  bool areCut = false;                        // a thread made more than are listed
  bool mayDiffer = false;                     // from the launch's, in which other blocks changed what this one read
};

// Tells what the threads of a finished launch did. Safe to call from several threads.
class AccessSource {
 public:
  virtual ~AccessSource() = default;

  // The last few are kept.
  std::shared_ptr<const BlockAccesses> ofBlock(std::int64_t block) const;
  // All blocks in order, and far less cut, until `visit` returns false.
  virtual void forEachBlock(const std::function<bool(std::int64_t, const BlockAccesses&)>& visit) const = 0;
  // The memory as the launch found it. What the launch has written is a copy, for another to write.
  virtual Device copyOfInput() const = 0;
  // The same, to be read only. Ask for either before anything else changes what the launch has left.
  virtual const Device& input() const = 0;
  // And as the launch has left it.
  virtual const Device& output() const = 0;

 private:
  static constexpr std::size_t kBlocksKept = 4;

  virtual BlockAccesses list(std::int64_t block) const = 0;

  mutable Recent<std::int64_t, std::shared_ptr<const BlockAccesses>> recent_{kBlocksKept};
};

enum class FaultKind : std::uint8_t {
  // These end the launch.
  stepLimit,
  timeLimit,
  endlessWait,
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
inline constexpr std::size_t kFaultKinds = 11;

// Where an instruction comes from: a line of the kernel's own file, and for code from another, its place there.
struct Site {
  std::uint32_t line = 0;
  std::uint32_t place = 0;  // in Syntax::places

  bool operator==(const Site&) const = default;
};

struct Fault {
  FaultKind kind;
  std::int64_t thread = 0;  // flat id
  Site site;
  std::string detail;  // the condition of a failed assert

  bool endsLaunch() const {
    return kind == FaultKind::stepLimit || kind == FaultKind::timeLimit || kind == FaultKind::endlessWait;
  }
  bool stopsOthers() const { return endsLaunch() || kind == FaultKind::deadlock; }
  bool operator==(const Fault&) const = default;
};

struct Result {
  std::string printed;  // by printf, block after block
  bool printedIsCut = false;
  std::vector<Fault> faults;  // in order of kind; for each, that of the lowest thread
  bool complete = true;       // false after a limit: threads were stopped or never started
  std::shared_ptr<const AccessSource> accesses;
};

// Whether CUDA takes it.
bool isValidShape(const Extent& grid, const Extent& block);
// Throws BadInput if the launch is beyond kMostThreads or kMostWarps.
void requireRunnableGrid(double blocks, double threadsPerBlock);

}  // namespace gridlens::ptx
