#pragma once

// An entry and all that it calls as one flat list of simple instructions. The interpreter runs it.

#include <bit>
#include <compare>

#include "app/ptx/mode.h"
#include "app/ptx/op.h"
#include "app/ptx/syntax.h"
#include "app/ptx/work_kind.h"

namespace gridlens::ptx {

inline constexpr int kLanes = 32;
inline constexpr int kBarriers = 16;
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class Body>
void forEachLane(LaneMask lanes, Body body) {
  for (; lanes != 0; lanes &= lanes - 1) body(std::countr_zero(lanes));
}

// The top four bits of a generic address name its window; any other value means a buffer. Each window starts in its
// middle, so that negative offsets stay inside. Constant memory also holds the parameters and the compiler's tables.
enum class Window : std::uint8_t { constant = 1, shared, local };
inline constexpr int kWindowShift = 60;
constexpr Word startOf(Window window) { return (2 * static_cast<Word>(window) + 1) << (kWindowShift - 1); }

inline constexpr std::array<std::string_view, 23> kSpecialRegisters{
    "%tid.x",       "%tid.y",  "%tid.z",       "%ctaid.x",     "%ctaid.y",          "%ctaid.z",
    "%ntid.x",      "%ntid.y", "%ntid.z",      "%nctaid.x",    "%nctaid.y",         "%nctaid.z",
    "%laneid",      "%warpid", "%lanemask_eq", "%lanemask_lt", "%lanemask_le",      "%lanemask_gt",
    "%lanemask_ge", "%smid",   "%nsmid",       "%nwarpid",     "%dynamic_smem_size"};

// A position in Program::slots.
using SlotId = std::uint32_t;
inline constexpr SlotId kNoSlot = 0;     // reads as 0
inline constexpr SlotId kFrameSlot = 1;  // where the function's frame starts in local memory
inline constexpr SlotId kCarrySlot = 2;
inline constexpr SlotId kLastErrorSlot = 3;  // for cudaGetLastError in a kernel

struct Slot {
  enum Kind : std::uint8_t { reg, constant, special };

  Kind kind = reg;
  std::uint8_t bits = 64;
  Word value = 0;          // of a constant, or a position in kSpecialRegisters
  int sharedArray = -1;    // of a constant that is its address
  int constantArray = -1;  // likewise
  int localArray = -1;     // or its offset among the local variables
  int externName = -1;     // in Program::externNames

  bool isBlockIndex() const { return kind == special && kSpecialRegisters[value].starts_with("%ctaid"); }
  auto operator<=>(const Slot&) const = default;
};

// Bytes of a block's shared memory, of constant memory, or of a frame.
struct ArrayBounds {
  std::uint32_t first = 0;
  std::uint32_t end = UINT32_MAX;

  bool operator==(const ArrayBounds&) const = default;
};

struct SharedArray {
  std::string name;  // as in the source
  ArrayBounds bounds;
  std::string symbol;

  bool isDynamic() const { return bounds.end == UINT32_MAX; }
};

// A barrier takes about as long as this many instructions, and counts as much towards the step limit.
inline constexpr std::uint32_t kStepsOfBarrier = 32;

// One lane's result from its sources.
using Formula = Word (*)(const Mode&, Word, Word, Word, Word);

struct Instruction {
  Op op = Op::compute;
  Space space = Space::generic;
  std::uint8_t resultCount = 0;
  std::uint8_t sourceCount = 0;
  bool guardNegated = false;
  bool isTarget = false;  // of a branch, so lanes may meet here
  bool polls = false;     // may be how a thread waits for another
  SlotId guard = kNoSlot;
  std::array<SlotId, 4> results{};
  std::array<SlotId, 4> sources{};
  Formula formula = nullptr;
  Formula carry = nullptr;  // the carry flag after it; both formulas take the flag as their fourth source
  Mode mode;
  SlotId base = kNoSlot;  // of the address
  Word offset = 0;
  Word addressMask = ~Word{0};
  ArrayBounds arrayBounds;       // of the arrays that the address comes from
  int externName = -1;           // of the extern __shared__ array that it comes from, if there are several
  std::uint32_t frameBytes = 0;  // local memory ends this far past the start of the frame
  std::uint32_t target = 0;      // an instruction, or a table
  std::uint32_t rank = 0;        // of a split warp, the lanes at the lowest rank run first
  std::uint32_t line = 0;
  std::uint32_t place = 0;  // in Syntax::places
  std::string mnemonic;
  Work work;

  Site site() const { return {line, place}; }
  std::uint32_t elements() const { return op == Op::atomic ? 1 : resultCount + sourceCount; }
  std::uint32_t accessBytes() const { return elements() * mode.type.bytes(); }
  AccessKind accessKind() const {
    return op == Op::load ? AccessKind::load : op == Op::store ? AccessKind::store : AccessKind::atomic;
  }
  Strength strength() const { return op == Op::atomic ? Strength::atomic : mode.strength; }
  bool callsHeap() const { return op == Op::atomic && mode.atomic >= AtomicOp::allocate; }
  // A barrier for the whole block, which all threads must reach at this very place.
  bool isSyncThreads() const { return op == Op::barrier && mode.isAligned && sources[1] == kNoSlot; }
};

// In a table, the target of a pointer to no function.
inline constexpr std::uint32_t kNowhere = UINT32_MAX;

struct LinkedFunction {
  std::size_t function = 0;  // in Syntax::functions
  std::uint32_t firstInstruction = 0;
  std::uint32_t endInstruction = 0;
  SlotId firstRegister = 0;
};

struct Program {
  std::uint32_t numberOf(const Instruction& instruction) const {
    return static_cast<std::uint32_t>(&instruction - code.data());
  }
  // A position in sharedArrays, or -1.
  int sharedArrayAt(std::int64_t offset) const;

  std::vector<Instruction> code;
  std::vector<Slot> slots;
  std::vector<LinkedFunction> functions;  // the entry first
  std::vector<std::vector<std::uint32_t>> tables;
  std::vector<Word> addresses;            // of Syntax::declarations, each in its own space or frame
  std::vector<SharedArray> sharedArrays;  // in order of address; all extern arrays are one
  std::vector<ArrayBounds> constantArrays;
  std::vector<ArrayBounds> localArrays;  // each in its function's frame
  std::vector<std::string> externNames;  // of __shared__ arrays
  std::uint32_t constantBytes = 0;
  std::uint32_t texturesStart = 0;  // in constant memory
  std::uint32_t staticSharedBytes = 0;
  std::uint32_t dynamicSharedStart = 0;
  std::uint32_t localBytes = 0;
  bool arrivesWithoutWaiting = false;  // has a bar.arrive
  bool hasSharedTags = false;          // see shared_tags.h
};

// Unless they are resident, the module's variables become the buffers after the launch's own. Throws BadInput
// that names the first thing which the entry can reach and gridlens cannot run, and its line.
Program link(const Module& module, std::size_t entry, std::size_t launchBuffers, const Resident* resident = nullptr);

// Gives the variables of a whole program the same addresses in every kernel, since one may store a pointer for another.
// Returns the end of those in constant memory.
Word layOutResident(const Module& module, const Resident& resident, std::vector<Word>& addresses);

// By instruction: whether a thread may run it more than once. A jump by table may lead anywhere.
std::vector<bool> repeatableOf(const Program& program);

// What a function pointer holds. It is even, since an odd pointer to a member function means a virtual one.
constexpr Word addressOfFunction(std::size_t function) { return 2 * (function + 1); }

}  // namespace gridlens::ptx
