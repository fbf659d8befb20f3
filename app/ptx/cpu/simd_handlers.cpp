// The common instructions for all lanes at once. Each gives the same bits as its scalar formula.

#include <functional>

#include "app/ptx/cpu/simd_targets.h"
#include "app/ptx/mnemonic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/ptx/cpu/simd_handlers.cpp"
#include <hwy/foreach_target.h>

#include "app/ptx/cpu/simd_fma.h"

HWY_BEFORE_NAMESPACE();
namespace gridlens::ptx::HWY_NAMESPACE {
namespace {

using Signed = std::int32_t;

template <class V>
HWY_INLINE V shiftedRight(V value, V count) {
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> natural;
  const auto last = hn::Set(natural, 8 * sizeof(hn::TFromV<V>) - 1);
  const auto asked = hn::And(hn::BitCast(natural, count), hn::Set(natural, UINT32_MAX));
  const V shifted = hn::Shr(value, hn::BitCast(d, hn::Min(asked, last)));
  return hwy::IsSigned<hn::TFromV<V>>() ? shifted : hn::IfThenZeroElse(hn::RebindMask(d, hn::Gt(asked, last)), shifted);
}

template <class V>
HWY_INLINE V shiftedLeft(V value, V count) {
  const hn::DFromV<V> d;
  const V last = hn::Set(d, 8 * sizeof(hn::TFromV<V>) - 1);
  return hn::IfThenZeroElse(hn::Gt(hn::And(count, hn::Set(d, UINT32_MAX)), last), hn::Shl(value, hn::And(count, last)));
}

// Dividing by 0 gives all ones, and by -1 cannot overflow.
template <bool remainder, class V>
HWY_INLINE V divided(V a, V b) {
  const hn::DFromV<V> d;
  const V ones = hn::Not(hn::Zero(d));
  const auto byZero = hn::Eq(b, hn::Zero(d));
  const auto negates = hwy::IsSigned<hn::TFromV<V>>() ? hn::Eq(b, ones) : hn::MaskFalse(d);
  const V quotient = hn::IfThenElse(negates, hn::Sub(hn::Zero(d), a),
                                    hn::Div(a, hn::IfThenElse(hn::Or(byZero, negates), hn::Set(d, 1), b)));
  return hn::IfThenElse(byZero, ones, remainder ? hn::Sub(a, hn::Mul(quotient, b)) : quotient);
}

// A NaN loses against a number, and -0 is below +0.
template <bool largest, class V>
HWY_INLINE V extreme(V a, V b) {
  const V tie = largest ? hn::And(a, b) : hn::Or(a, b);
  const V chosen = hn::IfThenElse(hn::Or(hn::IsNaN(a), largest ? hn::Lt(a, b) : hn::Lt(b, a)), b, a);
  return hn::IfThenElse(hn::Eq(a, b), tie, chosen);
}

template <class V>
HWY_INLINE auto toInteger(V whole) {
  return hn::ConvertTo(Tag<Signed>(), hn::IfThenZeroElse(hn::IsNaN(whole), whole));
}

#define GRIDLENS_OPERATION(Name, ...)                                            \
  struct Name {                                                                  \
    template <class V>                                                           \
    static HWY_INLINE auto of(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) { \
      [[maybe_unused]] const hn::DFromV<V> d;                                    \
      return __VA_ARGS__;                                                        \
    }                                                                            \
  };
GRIDLENS_OPERATION(Copy, a)
GRIDLENS_OPERATION(Sum, hn::Add(a, b))
GRIDLENS_OPERATION(Difference, hn::Sub(a, b))
GRIDLENS_OPERATION(Product, hn::Mul(a, b))
GRIDLENS_OPERATION(ProductPlus, productPlus(a, b, c))
GRIDLENS_OPERATION(HighProductPlus, hn::Add(hn::MulHigh(a, b), c))
GRIDLENS_OPERATION(Ratio, hn::Div(a, b))
GRIDLENS_OPERATION(Reciprocal, hn::Div(hn::Set(d, 1), a))
GRIDLENS_OPERATION(Root, hn::Sqrt(a))
GRIDLENS_OPERATION(Quotient, divided<false>(a, b))
GRIDLENS_OPERATION(Remainder, divided<true>(a, b))
GRIDLENS_OPERATION(Negation, hn::Neg(a))
GRIDLENS_OPERATION(Magnitude, hn::Abs(a))
GRIDLENS_OPERATION(Least, hn::Min(a, b))
GRIDLENS_OPERATION(Greatest, hn::Max(a, b))
GRIDLENS_OPERATION(LeastReal, extreme<false>(a, b))
GRIDLENS_OPERATION(GreatestReal, extreme<true>(a, b))
GRIDLENS_OPERATION(Both, hn::And(a, b))
GRIDLENS_OPERATION(Either, hn::Or(a, b))
GRIDLENS_OPERATION(Differs, hn::Xor(a, b))
GRIDLENS_OPERATION(Complement, hn::Not(a))
GRIDLENS_OPERATION(ShiftedLeft, shiftedLeft(a, b))
GRIDLENS_OPERATION(ShiftedRight, shiftedRight(a, b))
GRIDLENS_OPERATION(AsFloat, hn::ConvertTo(Tag<float>(), a))
GRIDLENS_OPERATION(Truncated, toInteger(a))
GRIDLENS_OPERATION(TruncatedNatural, hn::ConvertTo(kCells, hn::IfThenElseZero(hn::Gt(a, hn::Zero(d)), a)))
GRIDLENS_OPERATION(Rounded, toInteger(hn::Round(a)))
GRIDLENS_OPERATION(Less, hn::Lt(a, b))
GRIDLENS_OPERATION(AtMost, hn::Le(a, b))
GRIDLENS_OPERATION(Equal, hn::Eq(a, b))
#undef GRIDLENS_OPERATION

// A GPU has one single-precision NaN.
template <class V>
HWY_INLINE V canonical(V value) {
  if constexpr (hwy::IsSame<hn::TFromV<V>, float>()) {
    return hn::IfThenElse(hn::IsNaN(value), hn::BitCast(Tag<float>(), hn::Set(kCells, 0x7FFFFFFF)), value);
  } else {
    return value;
  }
}

// The bits above a narrow type hold anything, until this replaces them by zeros or by its sign.
template <class T, bool narrow = true, class V>
HWY_INLINE hn::Vec<Tag<T>> extended(V cells, int spare) {
  const auto value = hn::BitCast(Tag<T>(), cells);
  if constexpr (narrow) {
    return hn::ShiftRightSame(hn::ShiftLeftSame(value, spare), spare);
  } else {
    return value;
  }
}

// The even lanes of two rows as 64-bit values, or the odd ones. The same shuffle takes them apart again.
template <class T, bool odd, class V>
HWY_INLINE hn::Vec<Tag<T>> paired(V first, V second) {
  const Cells one = hn::BitCast(kCells, first);
  const Cells other = hn::BitCast(kCells, second);
  return hn::BitCast(Tag<T>(), odd ? hn::InterleaveOdd(kCells, one, other) : hn::InterleaveEven(kCells, one, other));
}

// A step's rows, where no store to a register can change them.
struct Operands {
  HWY_INLINE Operands(const Step& step, Cell* cells) : registers(cells), to(step.to), a(step.a), b(step.b), c(step.c) {}

  template <class T = Cell>
  HWY_INLINE hn::Vec<Tag<T>> low(Step::Rows rows, std::ptrdiff_t lane) const {
    return loadCells<T>(registers + rows.at, lane);
  }
  HWY_INLINE Cells high(Step::Rows rows, std::ptrdiff_t lane) const { return loadCells(registers + rows.high, lane); }

  // The first `narrow` sources are of a narrow type.
  template <class T, class Operation, int narrow>
  HWY_INLINE auto apply(std::ptrdiff_t lane, int spare) const {
    return Operation::of(extended<T, (narrow > 0)>(low(a, lane), spare), extended<T, (narrow > 1)>(low(b, lane), spare),
                         low<T>(c, lane));
  }
  template <class T, class Operation, bool odd>
  HWY_INLINE auto applyWide(std::ptrdiff_t lane) const {
    return Operation::of(paired<T, odd>(low(a, lane), high(a, lane)), paired<T, odd>(low(b, lane), high(b, lane)),
                         paired<T, odd>(low(c, lane), high(c, lane)));
  }

  template <bool masked, class Low, class High>
  HWY_INLINE void store(Low lows, High highs, std::ptrdiff_t lane, LaneMask lanes) const {
    storeCells<masked>(lows, registers + to.at, lane, lanes);
    storeCells<masked>(highs, registers + to.high, lane, lanes);
  }
  template <bool masked, class V>
  HWY_INLINE void storePairs(V even, V odd, std::ptrdiff_t lane, LaneMask lanes) const {
    store<masked>(paired<Cell, false>(even, odd), paired<Cell, true>(even, odd), lane, lanes);
  }

  Cell* registers;
  Step::Rows to, a, b, c;
};

HWY_INLINE void setPredicate(Cell& predicate, LaneMask lanes, LaneMask value) {
  predicate = lanes == kAllLanes ? value : predicate ^ ((predicate ^ value) & lanes);
}

template <class T, class Operation, int narrow = 0>
void calculate(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  const int spare = step.sourceSpare;
  if constexpr (sizeof(T) == 8) {
    GRIDLENS_FOR_VECTORS(lanes, warps,
                         rows.storePairs<masked>(rows.applyWide<T, Operation, false>(lane),
                                                 rows.applyWide<T, Operation, true>(lane), lane, lanes))
  } else {
    GRIDLENS_FOR_VECTORS(lanes, warps,
                         storeCells<masked>(canonical(rows.apply<T, Operation, narrow>(lane, spare)),
                                            registers + rows.to.at, lane, lanes))
  }
}

template <class T, class Relation, int narrow = 0>
void compareLanes(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const LaneMask inverted = step.inverted;
  const int spare = step.sourceSpare;
  for (Operands rows(step, registers); warps > 0; --warps, rows.registers += kLanes) {
    LaneMask holds = 0;
    HWY_UNROLL(8)
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      if constexpr (sizeof(T) == 8) {
        const Cells both = paired<Cell, false>(hn::VecFromMask(Tag<T>(), rows.applyWide<T, Relation, false>(lane)),
                                               hn::VecFromMask(Tag<T>(), rows.applyWide<T, Relation, true>(lane)));
        holds |= hn::BitsFromMask(kCells, hn::MaskFromVec(both)) << lane;
      } else {
        holds |= hn::BitsFromMask(Tag<T>(), rows.apply<T, Relation, narrow>(lane, spare)) << lane;
      }
    }
    setPredicate(rows.registers[rows.to.at], lanes, holds ^ inverted);
  }
}

template <class Logic>
void combinePredicates(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const LaneMask inverted = step.inverted;
  for (const Operands rows(step, registers); warps > 0; --warps, registers += kLanes)
    setPredicate(registers[rows.to.at], lanes, Logic()(registers[rows.a.at], registers[rows.b.at]) ^ inverted);
}

template <bool wide>
void select(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  GRIDLENS_FOR_VECTORS(lanes, warps, {
    const auto first = maskAt(registers[rows.c.at + lane - inWarp], inWarp);
    const Cells low = hn::IfThenElse(first, rows.low(rows.a, lane), rows.low(rows.b, lane));
    if (wide) {
      rows.store<masked>(low, hn::IfThenElse(first, rows.high(rows.a, lane), rows.high(rows.b, lane)), lane, lanes);
    } else {
      storeCells<masked>(low, registers + rows.to.at, lane, lanes);
    }
  })
}

// Addresses are made of these three, so they do without shuffles.
void addWide(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  GRIDLENS_FOR_VECTORS(lanes, warps, {
    const Cells low = hn::Add(rows.low(rows.a, lane), rows.low(rows.b, lane));
    const Cells carries = hn::VecFromMask(kCells, hn::Lt(low, rows.low(rows.a, lane)));
    rows.store<masked>(low, hn::Sub(hn::Add(rows.high(rows.a, lane), rows.high(rows.b, lane)), carries), lane, lanes);
  })
}

template <class T>
void multiplyWide(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  GRIDLENS_FOR_VECTORS(
      lanes, warps,
      rows.store<masked>(rows.apply<T, Product, 0>(lane, 0),
                         hn::MulHigh(rows.low<T>(rows.a, lane), rows.low<T>(rows.b, lane)), lane, lanes))
}

template <class T>
void widen(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  const int spare = step.sourceSpare;
  GRIDLENS_FOR_VECTORS(lanes, warps, {
    const auto low = extended<T>(rows.low(rows.a, lane), spare);
    rows.store<masked>(low, hwy::IsSigned<T>() ? hn::ShiftRight<31>(low) : hn::Zero(Tag<T>()), lane, lanes);
  })
}

// The math library takes doubles apart and joins them again, all the time.
void joinHalves(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  GRIDLENS_FOR_VECTORS(lanes, warps, rows.store<masked>(rows.low(rows.a, lane), rows.low(rows.b, lane), lane, lanes))
}

void splitHalves(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  GRIDLENS_FOR_VECTORS(lanes, warps, rows.store<masked>(rows.low(rows.a, lane), rows.high(rows.a, lane), lane, lanes))
}

template <class From, class To>
void convertInteger(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  const int before = step.sourceSpare;
  const int after = step.resultSpare;
  GRIDLENS_FOR_VECTORS(lanes, warps,
                       storeCells<masked>(extended<To>(extended<From>(rows.low(rows.a, lane), before), after),
                                          registers + rows.to.at, lane, lanes))
}

template <class From>
void toDouble(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  GRIDLENS_FOR_VECTORS(
      lanes, warps,
      rows.storePairs<masked>(hn::PromoteEvenTo(Tag<double>(), rows.low<From>(rows.a, lane)),
                              hn::PromoteOddTo(Tag<double>(), rows.low<From>(rows.a, lane)), lane, lanes))
}

void toSingle(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Operands rows(step, registers);
  const Tag<float> whole;
  const hn::Rebind<float, Tag<double>> half;
  GRIDLENS_FOR_VECTORS(lanes, warps, {
    const auto even = hn::ResizeBitCast(whole, hn::DemoteTo(half, rows.applyWide<double, Copy, false>(lane)));
    const auto odd = hn::ResizeBitCast(whole, hn::DemoteTo(half, rows.applyWide<double, Copy, true>(lane)));
    storeCells<masked>(canonical(hn::InterleaveWholeLower(whole, even, odd)), registers + rows.to.at, lane, lanes);
  })
}

// For an operation that depends on the sign and the width of its first `sources`.
template <class Operation, int sources>
Handler bySign(const Type& type) {
  if (type.bits == 32) return type.isSigned() ? calculate<Signed, Operation> : calculate<Cell, Operation>;
  if (type.bits > 32) return nullptr;
  return type.isSigned() ? calculate<Signed, Operation, sources> : calculate<Cell, Operation, sources>;
}

template <class Operation>
Handler byWidth(const Type& type) {
  return type.width() == 64 ? calculate<Word, Operation> : calculate<Cell, Operation>;
}

template <class Operation>
Handler byPrecision(const Type& type) {
  return type.bits == 64 ? calculate<double, Operation> : calculate<float, Operation>;
}

// Every relation is one of three, with its sources swapped or its result inverted.
Handler chooseComparison(Step& step, const Type& type) {
  int relation = step.instruction->mode.trueFor;
  if (type.isFloat() ? relation >= 8 : std::popcount(static_cast<unsigned>(relation)) == 2) {
    relation = ~relation & 7;
    step.inverted = kAllLanes;
  }
  if (relation == 4 || relation == 6) {
    relation -= 3;
    std::swap(step.a, step.b);
  }
  if (relation < 1 || relation > 3) return nullptr;
  if (type.isFloat()) {
    constexpr std::array<Handler, 6> kReal{compareLanes<float, Less>,   compareLanes<float, Equal>,
                                           compareLanes<float, AtMost>, compareLanes<double, Less>,
                                           compareLanes<double, Equal>, compareLanes<double, AtMost>};
    return kReal[relation - 1 + (type.bits == 64 ? 3 : 0)];
  }
  constexpr std::array<std::array<Handler, 3>, 3> kWhole{
      {{compareLanes<Cell, Less, 2>, compareLanes<Signed, Less, 2>, compareLanes<Cell, Equal, 2>},
       {compareLanes<Cell, Less>, compareLanes<Signed, Less>, compareLanes<Cell, Equal>},
       {compareLanes<Word, Less>, compareLanes<std::int64_t, Less>, compareLanes<Word, Equal>}}};
  return kWhole[type.bits / 32][relation == 2 ? 2 : type.isSigned()];
}

Handler chooseConversion(const Mode& mode) {
  const Type& to = mode.type;
  const Type& from = mode.from;
  if (from.isFloat() && !to.isFloat()) {
    if (from.bits != 32 || to.bits != 32) return nullptr;
    if (mode.rounding == Rounding::zero)
      return to.isSigned() ? calculate<float, Truncated> : calculate<float, TruncatedNatural>;
    return mode.rounding == Rounding::nearest && to.isSigned() ? calculate<float, Rounded> : nullptr;
  }
  if (mode.rounding != Rounding::nearest || mode.toInteger) return nullptr;
  if (from.isFloat()) return from.bits == to.bits ? nullptr : to.bits == 64 ? toDouble<float> : toSingle;
  if (to.isFloat())
    return to.bits == 32 ? bySign<AsFloat, 1>(from) : from.isSigned() && from.bits == 32 ? toDouble<Signed> : nullptr;
  if (to.bits == 64) return from.bits == 64 ? calculate<Word, Copy> : from.isSigned() ? widen<Signed> : widen<Cell>;
  if (to.bits == 32 && from.bits >= 32) return calculate<Cell, Copy>;
  if (from.isSigned()) return to.isSigned() ? convertInteger<Signed, Signed> : convertInteger<Signed, Cell>;
  return to.isSigned() ? convertInteger<Cell, Signed> : convertInteger<Cell, Cell>;
}

Handler chooseReal(const Mnemonic& name, const Mode& mode) {
  const Type& type = mode.type;
  if (mode.rounding != Rounding::nearest || mode.keepsNan) return nullptr;
  if (name.is({"add"})) return byPrecision<Sum>(type);
  if (name.is({"sub"})) return byPrecision<Difference>(type);
  if (name.is({"mul"})) return byPrecision<Product>(type);
  if (name.is({"fma", "mad"})) return byPrecision<ProductPlus>(type);
  if (name.is({"div"}) && name.text().find("approx") == std::string_view::npos) return byPrecision<Ratio>(type);
  if (name.is({"rcp"})) return byPrecision<Reciprocal>(type);
  if (name.is({"sqrt"})) return byPrecision<Root>(type);
  if (name.is({"neg"})) return byPrecision<Negation>(type);
  if (name.is({"abs"})) return byPrecision<Magnitude>(type);
  if (name.is({"min"})) return byPrecision<LeastReal>(type);
  return name.is({"max"}) ? byPrecision<GreatestReal>(type) : nullptr;
}

Handler chooseProduct(bool adds, const Mode& mode) {
  const Type& type = mode.type;
  if (mode.half == Half::low) return adds ? byWidth<ProductPlus>(type) : byWidth<Product>(type);
  if (mode.half == Half::high) return type.bits == 32 ? bySign<HighProductPlus, 0>(type) : nullptr;
  if (type.bits < 32) return bySign<ProductPlus, 2>(type);
  return adds ? nullptr : type.isSigned() ? multiplyWide<Signed> : multiplyWide<Cell>;
}

Handler chooseInteger(const Mnemonic& name, const Mode& mode) {
  const Type& type = mode.type;
  if (name.is({"add"})) return type.bits == 64 ? addWide : calculate<Cell, Sum>;
  if (name.is({"sub"})) return byWidth<Difference>(type);
  if (name.is({"mul", "mad"})) return chooseProduct(name.is({"mad"}), mode);
  if (name.is({"and"})) return byWidth<Both>(type);
  if (name.is({"or"})) return byWidth<Either>(type);
  if (name.is({"xor"})) return byWidth<Differs>(type);
  if (name.is({"not"})) return byWidth<Complement>(type);
  if (name.is({"shl"})) return byWidth<ShiftedLeft>(type);
  if (name.is({"shr"}) && type.bits < 64) return bySign<ShiftedRight, 1>(type);
  if (name.is({"shr"})) return type.isSigned() ? calculate<std::int64_t, ShiftedRight> : calculate<Word, ShiftedRight>;
  if (name.is({"div"})) return bySign<Quotient, 2>(type);
  if (name.is({"rem"})) return bySign<Remainder, 2>(type);
  if (name.is({"min"})) return bySign<Least, 2>(type);
  if (name.is({"max"})) return bySign<Greatest, 2>(type);
  if (!type.isSigned() || type.bits != 32) return nullptr;
  return name.is({"neg"}) ? calculate<Signed, Negation> : name.is({"abs"}) ? calculate<Signed, Magnitude> : nullptr;
}

Handler chooseHalves(Step& step) {
  const Instruction& instruction = *step.instruction;
  const auto isCell = [](const Location& each) { return !each.isPredicate && !each.isWide() && each.at != kZeroRow; };
  if (instruction.mode.type.bits != 32) return nullptr;
  if (instruction.op == Op::pack) {
    const bool fits = instruction.sourceCount == 2 && !step.source(0).isPredicate && !step.source(1).isPredicate;
    return fits && step.result().isWide() ? joinHalves : nullptr;
  }
  if (instruction.resultCount != 2 || !isCell(step.result(0)) || !isCell(step.result(1)) || step.source(0).isPredicate)
    return nullptr;
  step.to.high = step.result(1).at;
  return splitHalves;
}

Handler chooseLogic(const Mnemonic& name, Step& step) {
  if (name.is({"not"})) step.inverted = kAllLanes;
  if (name.is({"and"})) return combinePredicates<std::bit_and<>>;
  if (name.is({"xor"})) return combinePredicates<std::bit_xor<>>;
  return name.is({"or", "mov", "not"}) ? combinePredicates<std::bit_or<>> : nullptr;  // a missing source is 0
}

}  // namespace

Handler chooseHandler(Step& step) {
  const Instruction& instruction = *step.instruction;
  const Mode& mode = instruction.mode;
  if (instruction.op != Op::compute) return chooseHalves(step);
  if (instruction.carry || mode.flush || mode.saturate || mode.relu) return nullptr;
  const Mnemonic name(instruction.mnemonic);
  const Type& type = mode.type;
  const bool isLogic = type.kind == Type::predicate;
  // Registers of another kind than the instruction's type asks for are left to the scalar form.
  for (int i = 0; i < instruction.sourceCount; ++i) {
    if (step.source(i).isPredicate != (isLogic || (name.is({"selp"}) && i == 2))) return nullptr;
  }
  const int bits = name.is({"setp"})                                    ? 1
                   : name.is({"mul", "mad"}) && mode.half == Half::wide ? 2 * type.bits
                                                                        : type.width();
  if (step.result().isPredicate != (bits == 1) || step.result().isWide() != (bits == 64)) return nullptr;

  step.sourceSpare = static_cast<std::uint8_t>(32 - std::min<int>(mode.from.bits, 32));
  step.resultSpare = static_cast<std::uint8_t>(32 - std::min<int>(type.bits, 32));
  if (isLogic) return chooseLogic(name, step);
  if (name.is({"mov"})) return byWidth<Copy>(type);
  if (name.is({"selp"})) return bits == 64 ? select<true> : select<false>;
  if ((type.isFloat() && type.bits == 16) || (mode.from.isFloat() && mode.from.bits == 16)) return nullptr;
  if (name.is({"setp"})) return chooseComparison(step, type);
  if (name.is({"cvt"})) return chooseConversion(mode);
  return type.isFloat() ? chooseReal(name, mode) : chooseInteger(name, mode);
}

}  // namespace gridlens::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens::ptx {

HWY_EXPORT(chooseHandler);
Handler simdHandler(Step& step) { return HWY_DYNAMIC_DISPATCH(chooseHandler)(step); }

}  // namespace gridlens::ptx
#endif
