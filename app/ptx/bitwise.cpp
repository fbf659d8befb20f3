#include <algorithm>

#include "app/ptx/arithmetic.h"

namespace gridlens::ptx {
namespace {

constexpr Word kNotFound = 0xFFFFFFFF;

Word low32(Word value) { return value & lowBits(32); }
Word shiftLeft(Word value, Word by) { return by >= 64 ? 0 : value << by; }

Word shiftRight(const Type& type, Word value, Word by) {
  if (type.isSigned()) return asSigned(type.extend(value)) >> std::min<Word>(by, 63);
  return by >= 64 ? 0 : (value & type.mask) >> by;
}

Word bitCount(const Mode& mode, Word count) { return mode.clampsCount ? std::min<Word>(low32(count), 32) : count & 31; }

Word funnelShift(const Mode& mode, Word low, Word high, Word by) {
  const Word both = high << 32 | low32(low);
  return mode.shiftsRight ? both >> bitCount(mode, by) : both << bitCount(mode, by) >> 32;
}

Word reverse(const Type& type, Word value) {
  Word reversed = 0;
  for (int bit = 0; bit < type.bits; ++bit) reversed = reversed << 1 | (value >> bit & 1);
  return reversed;
}

Word highestBit(const Mode& mode, Word value) {
  const int width = std::bit_width((value & mode.type.sign ? ~value : value) & mode.type.mask);
  if (width == 0) return kNotFound;
  return mode.givesShift ? mode.type.bits - width : width - 1;
}

Word nthSetBit(Word mask, Word base, std::int32_t nth) {
  if (base > 31) return kNotFound;
  if (nth == 0) return mask >> base & 1 ? base : kNotFound;
  std::int64_t left = std::abs(std::int64_t{nth});
  for (Word bit = base; bit < 32; bit += nth > 0 ? 1 : -1) {
    if ((mask >> bit & 1) && --left == 0) return bit;
  }
  return kNotFound;
}

Word fieldNumber(const Type& type, Word number) { return type.bits == 64 ? low32(number) : number & 0xFF; }

Word extractField(const Type& type, Word value, Word start, Word length) {
  if (length == 0) return 0;
  return Type(type.kind, static_cast<int>(std::min<Word>(length, 64))).extend(shiftRight(type, value, start));
}

Word insertField(Word field, Word into, Word start, Word length) {
  const Word mask = shiftLeft(lowBits(length), start);
  return (into & ~mask) | (shiftLeft(field, start) & mask);
}

Word extendFrom(const Mode& mode, Word value, Word bits) {
  return extractField(mode.type, value, 0, bitCount(mode, bits));
}

Word lookUpTable(Word a, Word b, Word c, Word table) {
  Word result = 0;
  for (int row = 0; row < 8; ++row) {
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

Word permute(const Mode& mode, Word a, Word b, Word selector) {
  // The named modes are fixed selectors: f4e, b4e, rc8, ecl, ecr, rc16.
  constexpr std::uint16_t kModes[6][4]{{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                       {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                       {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  if (mode.permutation != Permutation::bySelector)
    selector = kModes[static_cast<std::size_t>(mode.permutation)][selector & 3];
  const Word bytes = b << 32 | low32(a);
  Word result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const Word byte = bytes >> (8 * (selector & 7)) & 0xFF;
    result |= (selector & 8 ? (byte >> 7) * 0xFF : byte) << (8 * i);
  }
  return result;
}

}  // namespace

Calculation decodeBitwise(Mnemonic& mnemonic, Mode& mode) {
  const std::string_view name = mnemonic.name();
  if (mnemonic.types().size() != 1) return {};
  if (name == "mov") return GRIDLENS_FORMULA(1, a);
  if (name == "selp") return GRIDLENS_FORMULA(3, c & 1 ? a : b);
  if (mode.type.isFloat()) return {};
  if (name == "and") return GRIDLENS_FORMULA(2, a & b);
  if (name == "or") return GRIDLENS_FORMULA(2, a | b);
  if (name == "xor") return GRIDLENS_FORMULA(2, a ^ b);
  if (name == "not") return GRIDLENS_FORMULA(1, ~a);
  if (name == "cnot") return GRIDLENS_FORMULA(1, (a & m.type.mask) == 0);
  if (name == "shl") return GRIDLENS_FORMULA(2, shiftLeft(a, low32(b)));
  if (name == "shr") return GRIDLENS_FORMULA(2, shiftRight(m.type, a, low32(b)));
  if (name == "popc") return GRIDLENS_FORMULA(1, std::popcount(a & m.type.mask));
  if (name == "clz") return GRIDLENS_FORMULA(1, std::countl_zero(a & m.type.mask) - (64 - m.type.bits));
  if (name == "brev") return GRIDLENS_FORMULA(1, reverse(m.type, a));
  if (name == "bfe")
    return GRIDLENS_FORMULA(3, extractField(m.type, a, fieldNumber(m.type, b), fieldNumber(m.type, c)));
  if (name == "bfi") return GRIDLENS_FORMULA(4, insertField(a, b, fieldNumber(m.type, c), fieldNumber(m.type, d)));
  if (name == "bfind") {
    mode.givesShift = mnemonic.take("shiftamt");
    return GRIDLENS_FORMULA(1, highestBit(m, a));
  }
  if (mode.type.bits != 32) return {};
  if (name == "fns") return GRIDLENS_FORMULA(3, nthSetBit(a, low32(b), static_cast<std::int32_t>(c)));
  if (name == "lop3") return GRIDLENS_FORMULA(4, lookUpTable(a, b, c, d));
  if (name == "prmt") {
    const auto named = mnemonic.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    if (named) mode.permutation = static_cast<Permutation>(*named);
    return GRIDLENS_FORMULA(3, permute(m, a, b, c));
  }
  if (!mnemonic.is({"shf", "szext", "bmsk"})) return {};
  mode.clampsCount = mnemonic.needOneOf({"wrap", "clamp"}) == 1;
  if (name == "szext") return GRIDLENS_FORMULA(2, extendFrom(m, a, b));
  if (name == "bmsk") return GRIDLENS_FORMULA(2, lowBits(bitCount(m, b)) << bitCount(m, a));
  mode.shiftsRight = mnemonic.needOneOf({"l", "r"}) == 1;
  return GRIDLENS_FORMULA(3, funnelShift(m, a, b, c));
}

}  // namespace gridlens::ptx
