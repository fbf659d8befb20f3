#include <algorithm>

#include "app/ptx/arithmetic.h"

namespace gridlens::ptx {
namespace {

Word productHigh(const Type& type, Word a, Word b) {
  if (type.bits < 64) return type.extend(a) * type.extend(b) >> type.bits;
  const Word mask = lowBits(32);
  const Word cross = (a >> 32) * (b & mask) + ((a & mask) * (b & mask) >> 32);
  const Word natural = (a >> 32) * (b >> 32) + (cross >> 32) + (((a & mask) * (b >> 32) + (cross & mask)) >> 32);
  return natural - (a & type.sign ? b : 0) - (b & type.sign ? a : 0);
}

Word product24(const Mode& mode, Word a, Word b) {
  const Type narrow(mode.type.kind, 24);
  return narrow.extend(a) * narrow.extend(b) >> (mode.half == Half::high ? 16 : 0);
}

Word saturatedSum(Word a, Word b, int sign) {
  const std::int64_t sum = static_cast<std::int32_t>(a) + std::int64_t{sign} * static_cast<std::int32_t>(b);
  return std::clamp<std::int64_t>(sum, INT32_MIN, INT32_MAX);
}

// PTX leaves division by zero to the machine; all ones is what an H100 gives.
Word divide(const Type& type, Word a, Word b, bool remainder) {
  a = type.extend(a);
  b = type.extend(b);
  if (b == 0) return ~Word{0};
  if (!type.isSigned()) return remainder ? a % b : a / b;
  if (asSigned(b) == -1) return remainder ? 0 : 0 - a;
  return remainder ? asSigned(a) % asSigned(b) : asSigned(a) / asSigned(b);
}

Word distance(const Type& type, Word a, Word b) { return isLess(type, a, b) ? b - a : a - b; }
Word atLeastZero(const Mode& mode, Word value) { return mode.relu && (value & mode.type.sign) ? 0 : value; }

Word dotProduct(const Mode& mode, Word a, Word b, Word sum, int terms) {
  const Type left(mode.type.kind, 32 / terms);
  const Type right(mode.from.kind, 8);
  if (mode.half == Half::high) b >>= 16;
  for (int i = 0; i < terms; ++i) sum += left.extend(a >> (left.bits * i)) * right.extend(b >> (8 * i));
  return sum;
}

template <bool wantsFlag>
Word withCarry(const Mode& mode, Word a, Word b, Word c, Word flag) {
  if (wantsFlag && !mode.carry.gives) return flag;
  if (mode.carry.multiplies) {
    a = mode.half == Half::high ? productHigh(mode.type, a, b) : a * b;
    b = c;
  }
  // As in the hardware, a subtraction adds the complement, and its flag is set when nothing was borrowed.
  a &= mode.type.mask;
  b = (mode.carry.subtracts ? ~b : b) & mode.type.mask;
  const Word carry = mode.carry.takes ? flag : mode.carry.subtracts;
  const Word sum = (a + b + carry) & mode.type.mask;
  return !wantsFlag ? sum : carry ? sum <= a : sum < a;
}

Calculation decodeCarry(Mnemonic& mnemonic, Mode& mode, bool gives) {
  mnemonic.type({"u32", "s32", "u64", "s64"});
  const bool product = mnemonic.is({"mad", "madc"});
  if (product) mode.half = static_cast<Half>(mnemonic.needOneOf({"lo", "hi"}));
  mode.carry = {.takes = mnemonic.name().ends_with('c'),
                .gives = gives,
                .subtracts = mnemonic.is({"sub", "subc"}),
                .multiplies = product};
  return {withCarry<false>, static_cast<std::uint8_t>(product ? 3 : 2), withCarry<true>};
}

// A missing third source reads as 0, so mul is mad.
Calculation decodeProduct(Mnemonic& mnemonic, Mode& mode) {
  mode.half = static_cast<Half>(mnemonic.needOneOf({"lo", "hi", "wide"}));
  const std::uint8_t sources = mnemonic.is({"mad", "mad24"}) ? 3 : 2;
  mode.saturate = sources == 3 && mode.half == Half::high && mnemonic.typeName(0) == "s32" && mnemonic.take("sat");
  if (mnemonic.is({"mul24", "mad24"})) {
    require(mode.type.bits == 32 && mode.half != Half::wide);
    return GRIDLENS_FORMULA(sources, m.saturate ? saturatedSum(product24(m, a, b), c, 1) : product24(m, a, b) + c);
  }
  if (mode.saturate) return GRIDLENS_FORMULA(sources, saturatedSum(productHigh(m.type, a, b), c, 1));
  if (mode.half == Half::low) return GRIDLENS_FORMULA(sources, a * b + c);
  if (mode.half == Half::high) return GRIDLENS_FORMULA(sources, productHigh(m.type, a, b) + c);
  require(mode.type.bits < 64);
  return GRIDLENS_FORMULA(sources, m.type.extend(a) * m.type.extend(b) + c);
}

// The SIMD video instructions, with their default byte order.
std::int64_t videoElement(VideoOp op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case VideoOp::add: return a + b;
    case VideoOp::subtract: return a - b;
    case VideoOp::average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case VideoOp::distance: return std::abs(a - b);
    case VideoOp::min: return std::min(a, b);
    case VideoOp::max: return std::max(a, b);
    case VideoOp::equal: return a == b;
    case VideoOp::unequal: return a != b;
    case VideoOp::less: return a < b;
    case VideoOp::atMost: return a <= b;
    case VideoOp::greater: return a > b;
    case VideoOp::atLeast: return a >= b;
  }
  return 0;
}

Word video(const Mode& mode, Word a, Word b, Word c) {
  const int bits = mode.video.inHalves ? 16 : 8;
  const std::int64_t lowest = mode.video.signedResult ? -(1 << (bits - 1)) : 0;
  Word result = mode.video.accumulates ? c : 0;
  for (int shift = 0; shift < 32; shift += bits) {
    std::int64_t element = videoElement(mode.video.op, asSigned(Type(mode.type.kind, bits).extend(a >> shift)),
                                        asSigned(Type(mode.from.kind, bits).extend(b >> shift)));
    if (mode.saturate) element = std::clamp(element, lowest, lowest + (1 << bits) - 1);
    result += mode.video.accumulates ? element : (element & lowBits(bits)) << shift;
  }
  return result;
}

Calculation decodeVideo(Mnemonic& mnemonic, Mode& mode) {
  constexpr std::array<std::string_view, 7> kNames{"vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax", "vset"};
  const std::string_view name = mnemonic.name();
  const std::size_t op = std::ranges::find(kNames, name.substr(0, name.size() - 1)) - kNames.begin();
  if (op == kNames.size() || (name.back() != '2' && name.back() != '4')) return {};
  const bool compares = kNames[op] == "vset";
  const std::vector<Type>& types = mnemonic.types();
  require(types.size() == (compares ? 2 : 3));
  const std::size_t relation = compares ? mnemonic.needOneOf({"eq", "ne", "lt", "le", "gt", "ge"}) : 0;
  mode.video = {.op = static_cast<VideoOp>(op + relation),
                .inHalves = name.back() == '2',
                .accumulates = mnemonic.take("add"),
                .signedResult = types[0].isSigned()};
  mode.saturate = mnemonic.take("sat");
  mode.type = types[types.size() - 2];
  mode.from = types.back();
  return GRIDLENS_FORMULA(3, video(m, a, b, c));
}

}  // namespace

Calculation decodeInteger(Mnemonic& mnemonic, Mode& mode) {
  const std::string_view name = mnemonic.name();
  if (mode.type.kind != Type::natural && mode.type.kind != Type::integer) return {};
  if (name.starts_with('v')) return decodeVideo(mnemonic, mode);
  if (mnemonic.is({"dp4a", "dp2a"})) {
    require(mnemonic.types().size() == 2);
    if (name == "dp4a") return GRIDLENS_FORMULA(3, dotProduct(m, a, b, c, 4));
    mode.half = static_cast<Half>(mnemonic.needOneOf({"lo", "hi"}));
    return GRIDLENS_FORMULA(3, dotProduct(m, a, b, c, 2));
  }
  if (mnemonic.types().size() != 1 || mode.type.bits < 16) return {};
  const bool givesFlag = mnemonic.is({"add", "sub", "mad", "addc", "subc", "madc"}) && mnemonic.take("cc");
  if (givesFlag || mnemonic.is({"addc", "subc", "madc"})) return decodeCarry(mnemonic, mode, givesFlag);
  if (mnemonic.is({"mul", "mad", "mul24", "mad24"})) return decodeProduct(mnemonic, mode);
  if (mnemonic.is({"add", "sub"}) && mnemonic.typeName(0) == "s32" && mnemonic.take("sat")) {
    mode.saturate = true;
    return name == "add" ? GRIDLENS_FORMULA(2, saturatedSum(a, b, 1)) : GRIDLENS_FORMULA(2, saturatedSum(a, b, -1));
  }
  mode.relu = mnemonic.is({"min", "max"}) && mnemonic.take("relu");
  if (name == "add") return GRIDLENS_FORMULA(2, a + b);
  if (name == "sub") return GRIDLENS_FORMULA(2, a - b);
  if (name == "div") return GRIDLENS_FORMULA(2, divide(m.type, a, b, false));
  if (name == "rem") return GRIDLENS_FORMULA(2, divide(m.type, a, b, true));
  if (name == "sad") return GRIDLENS_FORMULA(3, distance(m.type, a, b) + c);
  if (name == "abs") return GRIDLENS_FORMULA(1, distance(m.type, a, 0));
  if (name == "neg") return GRIDLENS_FORMULA(1, 0 - a);
  if (name == "min") return GRIDLENS_FORMULA(2, atLeastZero(m, isLess(m.type, a, b) ? a : b));
  if (name == "max") return GRIDLENS_FORMULA(2, atLeastZero(m, isLess(m.type, a, b) ? b : a));
  return {};
}

Word combine(const Mode& mode, Word old, Word operand, Word replacement) {
  const Type& type = mode.type;
  switch (mode.atomic) {
    case AtomicOp::add: return type.isFloat() ? addFloats(mode, old, operand) : old + operand;
    case AtomicOp::min: return isLess(type, old, operand) ? old : operand;
    case AtomicOp::max: return isLess(type, old, operand) ? operand : old;
    case AtomicOp::bitAnd: return old & operand;
    case AtomicOp::bitOr: return old | operand;
    case AtomicOp::bitXor: return old ^ operand;
    case AtomicOp::increment: return isLess(type, old, operand) ? old + 1 : 0;
    case AtomicOp::decrement: return old == 0 || isLess(type, operand, old) ? operand : old - 1;
    case AtomicOp::exchange: return operand;
    case AtomicOp::compareAndSwap: return ((old ^ operand) & type.mask) == 0 ? replacement : old;
    case AtomicOp::allocate:
    case AtomicOp::release: break;
  }
  return old;
}

}  // namespace gridlens::ptx
