// An access as a base, a known pattern and a stride between warps: two comparisons check all lanes, and vectors move
// them.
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
  known.consecutive = known.broadcast = 0;
  known.picks = {};
  for (int first = 0; first < kLanes; first += kWidth) {
    const auto all = static_cast<LaneMask>(lowBits(kWidth) << first);
    std::int64_t start = (known.lanes & all) == 0 ? 0 : INT64_MAX;
    forEachLane(known.lanes & all, [&](int lane) { start = std::min(start, known.pattern.offset(lane)); });
    known.starts[first] = static_cast<std::int32_t>(start);
    known.loadedEnd = std::max(known.loadedEnd, start + kWidth * bytes);
    LaneMask inOrder = 0;
    LaneMask atStart = 0;
    forEachLane(known.lanes & all, [&](int lane) {
      const std::int64_t pick = (known.pattern.offset(lane) - start) >> std::countr_zero(known.bytes);
      known.picks[lane] = pick & (kWidth - 1);
      if (pick >= kWidth) known.loadedEnd = INT64_MAX / 2;
      inOrder |= LaneMask{pick == lane - first} << lane;
      atStart |= LaneMask{pick == 0} << lane;
    });
    if (inOrder == all) known.consecutive |= all;
    if (atStart == all) known.broadcast |= all;
  }
}

// Whether the lanes' addresses are the first one's plus `relative` and a `stride` for each warp, in both halves.
template <bool wide>
HWY_INLINE bool matches(const Cell* relative, const Cell* low, const Cell* high, LaneMask lanes, int warps = 1,
                        Cell stride = 0) {
  const int leader = std::countr_zero(lanes);
  const Cells leadersHigh = hn::Set(kCells, high[leader]);
  Cells first = hn::Set(kCells, low[leader] - stride);
  Cells differences = hn::Zero(kCells);
  GRIDLENS_FOR_VECTORS(lanes, warps, {
    if (inWarp == 0) first = hn::Add(first, hn::Set(kCells, stride));
    Cells difference = hn::Xor(hn::Sub(loadCells(low, lane), first), loadCells(relative, inWarp));
    if (wide) difference = hn::Or(difference, hn::Xor(loadCells(high, lane), leadersHigh));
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

// Checks and announces the access. It has no pattern unless all lanes are aligned and inside one piece of memory.
template <bool wide>
HWY_INLINE Located locate(const Step& step, const Cell* registers, LaneMask lanes, int warps) {
  AccessSite& site = *step.site;
  const Cell* low = registers + step.b.at;
  const Cell* high = registers + step.b.high;
  const std::uint32_t warp = registers[kWarpNumberRow];
  const Cell gap = warps > 1 ? low[kLanes] - low[0] : 0;
  AccessSite::Last& last = site.lastOfWarp[warp];
  KnownPattern* known = last.known;
  if (HWY_UNLIKELY(known->lanes != lanes || known->bytes != site.bytes ||
                   !matches<wide>(known->relative.data(), low, high, lanes, warps, gap))) {
    known = lookUpPattern(site, low, high, lanes);
    if (!known) return {};
    last.known = known;
    if (warps > 1 && !matches<wide>(known->relative.data(), low, high, lanes, warps, gap)) return {};
  }
  const std::int64_t stride = static_cast<std::int32_t>(gap);
  const std::int64_t lowest = known->lowest + std::min<std::int64_t>(stride * (warps - 1), 0);
  const std::int64_t highest = known->highest + std::max<std::int64_t>(stride * (warps - 1), 0);
  const int leader = std::countr_zero(lanes);
  const Word address = ((low[leader] | (wide ? Word{high[leader]} << 32 : 0)) + site.offset) & site.addressMask;
  // The pattern knows offsets only modulo 2^32.
  if (wide && (low[leader] + lowest < 0 || low[leader] + highest > UINT32_MAX)) return {};
  if (HWY_UNLIKELY(address - site.start >= static_cast<Word>(site.size))) {
    if (!site.memory->bind(site, *step.instruction, address) || address - site.start >= static_cast<Word>(site.size))
      return {};
  }
  const auto base = static_cast<std::int64_t>(address - site.start);
  if (base + lowest < 0 || base + highest + site.bytes > site.size ||
      ((address | known->lowBits | gap) & (site.bytes - 1)) != 0) {
    return {};
  }
  const Word shape =
      known->pattern.hash() + site.start + 0x9E3779B97F4A7C15U * (site.memory->block() * kLanes + warps) + gap;
  last.advance = base - std::exchange(last.base, base);
  const bool isRepeat = std::exchange(last.shape, shape) == shape && last.advance == 0;
  const AccessEvent event{*step.instruction,
                          known->pattern,
                          base + site.firstOffset,
                          site.allocation,
                          warp,
                          lanes,
                          0,
                          {site.data - site.firstOffset, &step, registers},
                          warps,
                          stride,
                          isRepeat};
  for (Observer* observer : site.observers) warps > 1 ? observer->accessTogether(event) : observer->access(event);
  return {known, base, stride};
}

void accessByLane(const Step& step, Cell* registers, LaneMask lanes) {
  step.site->memory->accessByLane(step, registers, lanes);
}

// For an access that could not be located. The step's guard holds already.
HWY_NOINLINE void accessInParts(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  if (warps == 1) return accessByLane(step, registers, lanes);
  runInHalves(step.whenGuardHolds ? step.whenGuardHolds : step.handler, step, registers, warps);
}

template <bool wide>
void accessAnyType(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const auto [known, base, stride] = locate<wide>(step, registers, lanes, warps);
  if (!known) return accessInParts(step, registers, lanes, warps);
  for (std::uint8_t* first = step.site->data + base; warps > 0; --warps, registers += kLanes, first += stride) {
    Memory::Pointers pointers;
    for (int lane = 0; lane < kLanes; ++lane) pointers[lane] = first + known->pattern.offset(lane);
    Memory::transfer(step, registers, lanes, pointers);
  }
}

// Where the lanes of some warps go.
struct Places {
  Places(const Cell* itsOffsets, std::uint8_t* itsStart, std::int64_t itsStride)
      : offsets(itsOffsets), start(itsStart), stride(itsStride) {}
  Places(const AccessSite& site, const Located& at)
      : Places(at.known->relative.data(), site.data + at.base, at.stride) {}

  const Cell* offsets;  // signed
  std::uint8_t* start;
  std::int64_t stride;
};

// Calls move(address, cell) for each lane's element.
template <class Move>
HWY_INLINE void moveByLane(Places places, Cell* row, LaneMask lanes, int warps, Move move) {
  for (; warps > 0; --warps, row += kLanes, places.start += places.stride) {
    const auto moveLane = [&](int lane) {
      move(places.start + static_cast<std::int32_t>(places.offsets[lane]), row[lane]);
    };
    if (lanes != kAllLanes) return forEachLane(lanes, moveLane);
    HWY_UNROLL(4)
    for (int lane = 0; lane < kLanes; ++lane) moveLane(lane);
  }
}

template <class Element>
void loadElement(const std::uint8_t* from, Cell& to) {
  Element element;
  std::memcpy(&element, from, sizeof element);
  to = static_cast<Cell>(element);  // NOLINT(bugprone-signed-char-misuse): ld.s8 extends the sign
}

// Each cell of a double, a pointer or a vector such as float4 goes to a row of its own.
void moveCells(const Step& step, Cell* registers, Places places, LaneMask lanes, int warps) {
  const bool loads = step.instruction->resultCount > 0;
  const int cellsOfElement = step.instruction->mode.type.bits / 32;
  for (int cell = 0; cell * sizeof(Cell) < step.site->bytes; ++cell, places.start += sizeof(Cell)) {
    const Location& element = loads ? step.result(cell / cellsOfElement) : step.source(cell / cellsOfElement);
    Cell* const row = registers + (cell % cellsOfElement == 0 ? element.at : element.high);
    if (loads) {
      moveByLane(places, row, lanes, warps, [](const std::uint8_t* from, Cell& to) { loadElement<Cell>(from, to); });
    } else {
      moveByLane(places, row, lanes, warps, [](std::uint8_t* to, Cell from) { std::memcpy(to, &from, sizeof from); });
    }
  }
}

template <bool wide>
void accessCells(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Located at = locate<wide>(step, registers, lanes, warps);
  at.known ? moveCells(step, registers, {*step.site, at}, lanes, warps) : accessInParts(step, registers, lanes, warps);
}

// For a local array, or a frame. Each thread's is in a place of its own, and nothing observes it.
void accessLocalCells(const Step& step, Cell* registers, LaneMask lanes) {
  Memory& memory = *step.site->memory;
  const ArrayBounds bounds = memory.localBoundsFor(step, registers, lanes);
  const std::span<std::uint8_t> ofFirst = memory.localOf(registers, 0);
  const Word bytes = step.site->bytes;
  const Location base{step.b.at, step.b.high};
  std::array<Cell, kLanes> offsets;
  bool fits = bounds.end - bounds.first >= bytes;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Word offset = (base.read(registers, lane) + step.site->offset) & step.site->addressMask;
    fits &= (offset - bounds.first <= bounds.end - bounds.first - bytes && (offset & (bytes - 1)) == 0) ||
            (lanes >> lane & 1) == 0;
    offsets[lane] = static_cast<Cell>(offset + lane * ofFirst.size());
  }
  if (!fits) return accessByLane(step, registers, lanes);
  moveCells(step, registers, {offsets.data(), ofFirst.data(), 0}, lanes, 1);
}

template <class Element>
HWY_INLINE Cells loadPicked(const std::uint8_t* from, Cells picks) {
  const auto elements = hn::LoadU(hn::Rebind<Element, CellTag>(), reinterpret_cast<const Element*>(from));
  const auto indices = hn::IndicesFromVec(kCells, picks);
  if constexpr (sizeof(Element) == sizeof(Cell)) {
    return hn::TableLookupLanes(elements, indices);
  } else {
    return hn::TableLookupLanes(hn::BitCast(kCells, hn::PromoteTo(Tag<std::int32_t>(), elements)), indices);
  }
}

template <class Element>
HWY_INLINE void loadVectors(const Located& at, const std::uint8_t* memory, Cell* to, LaneMask lanes, int warps) {
  const std::int64_t stride = at.stride;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Cells picks = loadCells(at.known->picks.data(), lane);
    const std::uint8_t* from = memory + at.base + at.known->starts[lane];
    if (lanes != kAllLanes) {
      storeCells<true>(loadPicked<Element>(from, picks), to, lane, lanes);
      continue;
    }
    const auto fill = [&](auto vectorAt) HWY_ATTR {
      for (std::ptrdiff_t cell = lane; cell < std::ptrdiff_t{warps} * kLanes; cell += kLanes, from += stride)
        storeCells<false>(vectorAt(from), to, cell, lanes);
    };
    // A product reads a row that all warps share, and one element for many lanes.
    if (sizeof(Element) == sizeof(Cell) && stride == 0) {
      fill([same = loadPicked<Element>(from, picks)](const std::uint8_t*) HWY_ATTR { return same; });
    } else if (sizeof(Element) == sizeof(Cell) && (at.known->broadcast >> lane & 1) != 0) {
      fill([](const std::uint8_t* one) HWY_ATTR { return hn::Set(kCells, *reinterpret_cast<const Cell*>(one)); });
    } else {
      fill([picks](const std::uint8_t* first) HWY_ATTR { return loadPicked<Element>(first, picks); });
    }
  }
}

bool vectorsReach(const AccessSite& site, const Located& at, int warps) {
  return at.base + std::max<std::int64_t>(at.stride * (warps - 1), 0) + at.known->loadedEnd <= site.size + site.slack;
}

// The next load at this place, in the next turn of a loop or in the next block, is likely as far on as this one was.
// The processor cannot see that, since other loads come between.
HWY_INLINE void prefetchNext(const AccessSite& site, std::uint32_t warp, Located at, int warps) {
  at.base += site.lastOfWarp[warp].advance;
  if (at.stride < 0 || at.base + at.known->lowest < 0 || !vectorsReach(site, at, warps)) return;
  for (const std::uint8_t* next = site.data + at.base; warps > 0; --warps, next += at.stride) {
    for (int lane = 0; lane < kLanes; lane += 16) hwy::Prefetch(next + at.known->starts[lane]);
  }
}

template <class Element, bool wide, bool mayRepeat = false>
HWY_NOINLINE void load(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Located at = locate<wide>(step, registers, lanes, warps);
  if (HWY_UNLIKELY(!at.known)) return accessInParts(step, registers, lanes, warps);
  AccessSite& site = *step.site;
  Cell* to = registers + step.to.at;
  if (!vectorsReach(site, at, warps)) {
    return moveByLane({site, at}, to, lanes, warps,
                      [](const std::uint8_t* from, Cell& cell) { loadElement<Element>(from, cell); });
  }
  loadVectors<Element>(at, site.data, to, lanes, warps);
  if (wide && sizeof(Element) == sizeof(Cell)) prefetchNext(site, registers[kWarpNumberRow], at, warps);
  if (mayRepeat) site.memory->allowRepeats(step, registers[kWarpNumberRow], {lanes, warps, at});
}

void loadFromFixedAddress(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  while (warps > 0) {
    RepeatedLoad& repeat = step.site->repeats[registers[kWarpNumberRow]];
    if (HWY_UNLIKELY(repeat.lanes != lanes || repeat.warps > warps))
      return load<Cell, false, true>(step, registers, lanes, warps);
    ++repeat.times;
    const int served = repeat.warps;
    loadVectors<Cell>(repeat.at, step.site->data, registers + step.to.at, lanes, served);
    registers += std::ptrdiff_t{served} * kLanes;
    warps -= served;
  }
}

template <class Element, bool wide>
void store(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  const Located at = locate<wide>(step, registers, lanes, warps);
  if (HWY_UNLIKELY(!at.known)) return accessInParts(step, registers, lanes, warps);
  Cell* from = registers + step.a.at;
  if (at.known->consecutive != lanes) {
    return moveByLane({*step.site, at}, from, lanes, warps,
                      [](std::uint8_t* to, Cell cell) { std::memcpy(to, &cell, sizeof(Element)); });
  }
  const hn::Rebind<Element, CellTag> elements;
  for (std::uint8_t* to = step.site->data + at.base; warps > 0; --warps, from += kLanes, to += at.stride) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      if ((lanes >> lane & 1) == 0) continue;
      auto* start = reinterpret_cast<Element*>(to + at.known->starts[lane]);
      if constexpr (sizeof(Element) == sizeof(Cell)) {
        hn::StoreU(loadCells(from, lane), elements, start);
      } else {
        hn::StoreU(hn::TruncateTo(elements, loadCells(from, lane)), elements, start);
      }
    }
  }
}

// Whether each element fills the rows of its register exactly. What other threads poll must not come in halves.
bool movesWholeCells(const Step& step) {
  const Instruction& instruction = *step.instruction;
  const int bits = instruction.mode.type.bits;
  if (instruction.strength() != Strength::plain || (bits != 32 && bits != 64)) return false;
  for (int i = 0; i < static_cast<int>(instruction.elements()); ++i) {
    const Location& element = instruction.resultCount > 0 ? step.result(i) : step.source(i);
    if (element.isPredicate || element.at == kZeroRow || element.isWide() != (bits == 64)) return false;
  }
  return true;
}

template <bool wide>
Handler chooseByType(const Step& step) {
  const Instruction& instruction = *step.instruction;
  const Type& type = instruction.mode.type;
  if (instruction.op == Op::atomic || instruction.elements() > 1 || type.bytes() > 4)
    return movesWholeCells(step) ? accessCells<wide> : accessAnyType<wide>;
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
  if (step.instruction->op == Op::loadParameter) return forEachWarp<accessByLane>;
  if (step.instruction->space == Space::local)
    return movesWholeCells(step) ? forEachWarp<accessLocalCells> : forEachWarp<accessByLane>;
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
