#pragma once

#include "app/ptx/launch.h"
#include "app/ptx/type.h"

namespace gridlens::ptx {

// Decoding casts a modifier's position in a list to these, so their order matters.
enum class Rounding : std::uint8_t { nearest, zero, down, up };
enum class Half : std::uint8_t { low, high, wide };
enum class FloatTest : std::uint8_t { finite, infinite, number, notANumber, normal, subnormal };
enum class Permutation : std::uint8_t { f4e, b4e, rc8, ecl, ecr, rc16, bySelector };
enum class VideoOp : std::uint8_t {
  add,
  subtract,
  average,
  distance,
  min,
  max,
  equal,
  unequal,
  less,
  atMost,
  greater,
  atLeast
};
enum class AtomicOp : std::uint8_t {
  add,
  min,
  max,
  bitAnd,
  bitOr,
  bitXor,
  increment,
  decrement,
  exchange,
  compareAndSwap,
  // On the ledger of the KernelHeap. The sources are the argument, and the heap's address and bytes.
  allocate,
  release
};
enum class BarrierOp : std::uint8_t { sync, arrive, count, all, any };
enum class ShuffleOp : std::uint8_t { up, down, butterfly, index };
enum class VoteOp : std::uint8_t { all, any, uniform, ballot };
enum class MatchOp : std::uint8_t { any, all };
enum class Scope : std::uint8_t { device, block };  // of a fence
// A wait leaves as many groups of copies pending as the instruction's offset says.
enum class Notice : std::uint8_t { divisorIsZero, commitsCopies, waitsForCopies, freesNoBlock };
enum class Strength : std::uint8_t { plain, isVolatile, atomic };

// A bit each for less, equal, greater and unordered, from the lowest up.
using Outcomes = std::uint8_t;

struct CarryUse {
  bool takes = false;
  bool gives = false;
  bool subtracts = false;
  bool multiplies = false;
};

struct VideoMode {
  VideoOp op = VideoOp::add;
  bool inHalves = false;
  bool accumulates = false;
  bool signedResult = false;
};

// Of the calculations that a texture's or a surface's instruction becomes.
struct TexelMode {
  std::uint8_t corner = 0;  // a bit for each axis along which it is the far one
  std::uint8_t channel = 0;
  std::uint8_t accessBytes = 0;  // of a surface
  bool wholeCoordinates = false;
  bool oneDimension = false;
};

// What the modifiers of an instruction say.
struct Mode {
  Type type;
  Type from;  // the second type, or the only one again
  Rounding rounding = Rounding::nearest;
  bool toInteger = false;  // cvt.rni and its kin
  bool flush = false;      // .ftz
  bool saturate = false;
  bool relu = false;

  // Each of the rest belongs to one family of instructions.
  Half half = Half::low;  // of a product
  Outcomes trueFor = 0;   // setp
  FloatTest floatTest = FloatTest::finite;
  bool keepsNan = false;     // min.NaN and max.NaN
  bool clampsCount = false;  // .clamp, or else .wrap
  bool shiftsRight = false;  // shf
  bool givesShift = false;   // bfind.shiftamt
  Permutation permutation = Permutation::bySelector;
  CarryUse carry;
  VideoMode video;
  TexelMode texel;
  Strength strength = Strength::plain;  // of a load or store
  AtomicOp atomic = AtomicOp::add;      // also of a redux
  Scope scope = Scope::device;
  BarrierOp barrier = BarrierOp::sync;
  bool isAligned = false;  // a barrier that all threads reach at one place
  ShuffleOp shuffle = ShuffleOp::up;
  VoteOp vote = VoteOp::all;
  MatchOp match = MatchOp::any;
  bool isAsync = false;  // the store of a cp.async
  Notice notice = Notice::divisorIsZero;
  FaultKind fault = FaultKind::trap;
};

}  // namespace gridlens::ptx
