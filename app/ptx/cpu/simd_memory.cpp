// A warp's access as a base and a known pattern: two comparisons check all of its lanes, and vectors move them.
// Blocks that race on two cores race here too, as on a GPU, so this file is built without ThreadSanitizer.

#include <hwy/cache_control.h>

#include <cstring>
#include <utility>

#include "app/ptx/cpu/memory.h"
#include "app/ptx/cpu/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/ptx/cpu/simd_memory.cpp"
#include <hwy/foreach_target.h>

#include "app/ptx/cpu/simd_rows.h"

HWY_BEFORE_NAMESPACE();
namespace gridlens::ptx::HWY_NAMESPACE {
namespace {

void planVectors(KnownPattern& known) {
  const auto bytes = static_cast<std::int64_t>(known.bytes);
  known.loadedEnd = 0;
  known.consecutive = 0;
  known.picks = {};
  for (int first = 0; first < kLanes; first += kWidth) {
    const auto all = static_cast<LaneMask>(lowBits(kWidth) << first);
    std::int64_t start = (known.lanes & all) == 0 ? 0 : INT64_MAX;
    forEachLane(known.lanes & all, [&](int lane) { start = std::min(start, known.pattern.offset(lane)); });
    known.starts[first] = static_cast<std::int32_t>(start);
    known.loadedEnd = std::max(known.loadedEnd, start + kWidth * bytes);
    LaneMask inOrder = 0;
    forEachLane(known.lanes & all, [&](int lane) {
      const std::int64_t pick = (known.pattern.offset(lane) - start) >> std::countr_zero(known.bytes);
      known.picks[lane] = pick & (kWidth - 1);
      if (pick >= kWidth) known.loadedEnd = INT64_MAX / 2;
      inOrder |= LaneMask{pick == lane - first} << lane;
    });
    if (inOrder == all) known.consecutive |= all;
  }
}

// Whether the lanes' addresses are the first one's plus `relative`, in both halves.
template <bool wide>
HWY_INLINE bool matches(const Cell* relative, const Cell* low, const Cell* high, LaneMask lanes) {
  const int leader = std::countr_zero(lanes);
  Cells differences = hn::Zero(kCells);
  GRIDLENS_FOR_VECTORS(lanes, {
    Cells difference = hn::Xor(hn::Sub(loadCells(low, lane), hn::Set(kCells, low[leader])), loadCells(relative, lane));
    if (wide) difference = hn::Or(difference, hn::Xor(loadCells(high, lane), hn::Set(kCells, high[leader])));
    differences = hn::Or(differences, masked ? hn::IfThenElseZero(maskAt(lanes, lane), difference) : difference);
  })
  return hn::AllBits0(kCells, differences);
}

// Null if the lanes differ in the high halves of their addresses.
HWY_NOINLINE KnownPattern* lookUpPattern(AccessSite& site, const Cell* low, const Cell* high, LaneMask lanes) {
  alignas(64) std::array<Cell, kLanes> relative;
  Cells mixed = hn::Zero(kCells);
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Cells offsets = hn::IfThenElseZero(
        maskAt(lanes, lane), hn::Sub(loadCells(low, lane), hn::Set(kCells, low[std::countr_zero(lanes)])));
    hn::Store(offsets, kCells, relative.data() + lane);
    mixed = hn::MulAdd(mixed, hn::Set(kCells, 0x9E3779B1), hn::Mul(offsets, hn::Iota(kCells, 7)));
  }
  if (!matches<true>(relative.data(), low, high, lanes)) return nullptr;
  KnownPattern& known = site.memory->patternAt(hn::ReduceSum(kCells, mixed) + lanes * 31 + site.bytes);
  if (known.lanes == lanes && known.bytes == site.bytes && known.relative == relative) return &known;

  site.memory->settleRepeats();
  AddressPattern::Offsets offsets;
  known.lowBits = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    offsets[lane] = static_cast<std::int32_t>(relative[lane]);
    known.lowBits |= relative[lane];
  }
  known.relative = relative;
  known.lanes = lanes;
  known.bytes = site.bytes;
  known.lowest = std::ranges::min(offsets);
  known.highest = std::ranges::max(offsets);
  known.pattern.set(lanes, offsets, site.bytes);
  planVectors(known);
  return &known;
}

// Checks and announces the access, and sets `base`. Null unless all lanes are aligned and inside one piece of memory.
template <bool wide>
HWY_INLINE const KnownPattern* locate(const Step& step, const Cell* registers, LaneMask lanes, std::int64_t& base) {
  AccessSite& site = *step.site;
  const Cell* low = registers + step.b.at;
  const Cell* high = registers + step.b.high;
  const std::uint32_t warp = site.memory->warp;
  KnownPattern* known = site.lastOfWarp[warp];
  if (HWY_UNLIKELY(known->lanes != lanes || known->bytes != site.bytes ||
                   !matches<wide>(known->relative.data(), low, high, lanes))) {
    known = lookUpPattern(site, low, high, lanes);
    if (!known) return nullptr;
    site.lastOfWarp[warp] = known;
  }
  const int leader = std::countr_zero(lanes);
  const Word address = ((low[leader] | (wide ? Word{high[leader]} << 32 : 0)) + site.offset) & site.addressMask;
  // The pattern knows offsets only modulo 2^32.
  if (wide && (low[leader] + known->lowest < 0 || low[leader] + known->highest > UINT32_MAX)) return nullptr;
  if (HWY_UNLIKELY(address - site.start >= static_cast<Word>(site.size))) {
    if (!site.memory->bind(site, *step.instruction, address) || address - site.start >= static_cast<Word>(site.size)) {
      return nullptr;
    }
  }
  base = static_cast<std::int64_t>(address - site.start);
  if (base + known->lowest < 0 || base + known->highest + site.bytes > site.size ||
      ((address | known->lowBits) & (site.bytes - 1)) != 0) {
    return nullptr;
  }
  if (!site.observers.empty()) {
    const AccessEvent event{*step.instruction,
                            known->pattern,
                            base + site.firstOffset,
                            site.allocation,
                            warp,
                            lanes,
                            0,
                            {site.data - site.firstOffset, &step, registers}};
    for (Observer* observer : site.observers) observer->access(event);
  }
  return known;
}

void accessByLane(const Step& step, Cell* registers, LaneMask lanes) {
  step.site->memory->accessByLane(step, registers, lanes);
}

template <bool wide>
void accessAnyType(const Step& step, Cell* registers, LaneMask lanes) {
  std::int64_t base = 0;
  const KnownPattern* known = locate<wide>(step, registers, lanes, base);
  if (!known) return accessByLane(step, registers, lanes);
  Memory::Pointers pointers;
  for (int lane = 0; lane < kLanes; ++lane) pointers[lane] = step.site->data + base + known->pattern.offset(lane);
  Memory::transfer(step, registers, lanes, pointers);
}

template <class Element>
HWY_INLINE Cells loadPicked(const std::uint8_t* from, const Cell* picks) {
  const auto elements = hn::LoadU(hn::Rebind<Element, CellTag>(), reinterpret_cast<const Element*>(from));
  const auto indices = hn::IndicesFromVec(kCells, loadCells(picks, 0));
  if constexpr (sizeof(Element) == sizeof(Cell)) {
    return hn::TableLookupLanes(elements, indices);
  } else {
    return hn::TableLookupLanes(hn::BitCast(kCells, hn::PromoteTo(Tag<std::int32_t>(), elements)), indices);
  }
}

template <class Element>
HWY_INLINE void loadVectors(const KnownPattern& known, const std::uint8_t* from, Cell* to, LaneMask lanes){
    GRIDLENS_FOR_VECTORS(lanes, storeCells<masked>(loadPicked<Element>(from + known.starts[lane], &known.picks[lane]),
                                                   to, lane, lanes))}

// A warp's next load at this place, in the next turn of a loop or in the next block, is likely as far on as this one
// was. The processor cannot see that, since the loads of other warps come between.
HWY_INLINE void prefetchNext(AccessSite& site, const KnownPattern& known, std::int64_t base) {
  const std::int64_t next = 2 * base - std::exchange(site.lastBaseOfWarp[site.memory->warp], base);
  if (next + known.lowest < 0 || next + known.loadedEnd > site.size) return;
  for (int lane = 0; lane < kLanes; lane += 16) hwy::Prefetch(site.data + next + known.starts[lane]);
}

template <class Element, bool wide, bool mayRepeat = false>
HWY_NOINLINE void load(const Step& step, Cell* registers, LaneMask lanes) {
  std::int64_t base = 0;
  const KnownPattern* known = locate<wide>(step, registers, lanes, base);
  if (HWY_UNLIKELY(!known)) return accessByLane(step, registers, lanes);
  const std::uint8_t* from = step.site->data + base;
  Cell* to = registers + step.to.at;
  if (base + known->loadedEnd <= step.site->size + step.site->slack) {
    loadVectors<Element>(*known, from, to, lanes);
    if (wide) prefetchNext(*step.site, *known, base);
    if (mayRepeat) step.site->memory->allowRepeats(step, {lanes, known, from});
    return;
  }
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    Element element;
    std::memcpy(&element, from + static_cast<std::int32_t>(known->relative[lane]), sizeof element);
    to[lane] = static_cast<Cell>(element);  // NOLINT(bugprone-signed-char-misuse): ld.s8 extends the sign
  }
}

void loadFromFixedAddress(const Step& step, Cell* registers, LaneMask lanes) {
  RepeatedLoad& repeat = step.site->repeats[step.site->memory->warp];
  if (HWY_UNLIKELY(repeat.lanes != lanes)) return load<Cell, false, true>(step, registers, lanes);
  ++repeat.times;
  loadVectors<Cell>(*repeat.known, repeat.from, registers + step.to.at, lanes);
}

template <class Element, bool wide>
void store(const Step& step, Cell* registers, LaneMask lanes) {
  std::int64_t base = 0;
  const KnownPattern* known = locate<wide>(step, registers, lanes, base);
  if (HWY_UNLIKELY(!known)) return accessByLane(step, registers, lanes);
  std::uint8_t* to = step.site->data + base;
  const Cell* from = registers + step.a.at;
  const hn::Rebind<Element, CellTag> elements;
  for (int first = 0; first < kLanes; first += kWidth) {
    if (known->consecutive >> first & 1) {
      auto* start = reinterpret_cast<Element*>(to + known->starts[first]);
      if constexpr (sizeof(Element) == sizeof(Cell)) {
        hn::StoreU(loadCells(from, first), elements, start);
      } else {
        hn::StoreU(hn::TruncateTo(elements, loadCells(from, first)), elements, start);
      }
      continue;
    }
    for (LaneMask left = lanes & lowBits(kWidth) << first; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      std::memcpy(to + static_cast<std::int32_t>(known->relative[lane]), from + lane, sizeof(Element));
    }
  }
}

template <bool wide>
Handler chooseByType(const Step& step) {
  const Instruction& instruction = *step.instruction;
  const Type& type = instruction.mode.type;
  if (instruction.op == Op::atomic || instruction.elements() > 1 || type.bytes() > 4) return accessAnyType<wide>;
  if (instruction.op == Op::store) {
    if (step.source(0).isPredicate) return accessAnyType<wide>;
    return type.bytes() == 4   ? store<Cell, wide>
           : type.bytes() == 2 ? store<std::uint16_t, wide>
                               : store<std::uint8_t, wide>;
  }
  if (step.result().isPredicate || step.result().isWide()) return accessAnyType<wide>;
  const bool isFixed = !wide && step.hasFixedAddress && instruction.space == Space::shared;
  if (type.bytes() == 4) return isFixed ? loadFromFixedAddress : load<Cell, wide>;
  if (type.bytes() == 2) return type.isSigned() ? load<std::int16_t, wide> : load<std::uint16_t, wide>;
  return type.isSigned() ? load<std::int8_t, wide> : load<std::uint8_t, wide>;
}

}  // namespace

Handler chooseAccess(const Step& step) {
  if (!traitsOf(step.instruction->op).isAccess || step.instruction->space == Space::local) return accessByLane;
  return step.instruction->addressMask == ~Word{0} ? chooseByType<true>(step) : chooseByType<false>(step);
}

}  // namespace gridlens::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens::ptx {

HWY_EXPORT(chooseAccess);
Handler accessHandler(const Step& step) { return HWY_DYNAMIC_DISPATCH(chooseAccess)(step); }

}  // namespace gridlens::ptx
#endif
