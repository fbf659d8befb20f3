// Rows of registers as Highway vectors. This header is included once for each target.

#if defined(GRIDLENS_SIMD_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_SIMD_ROWS
#undef GRIDLENS_SIMD_ROWS
#else
#define GRIDLENS_SIMD_ROWS
#endif

#include <hwy/highway.h>

#include "app/ptx/cpu/registers.h"

HWY_BEFORE_NAMESPACE();
namespace gridlens::ptx::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using CellTag = hn::CappedTag<Cell, 16>;
template <class T>
using Tag = hn::Repartition<T, CellTag>;
using Cells = hn::Vec<CellTag>;

inline constexpr CellTag kCells;
inline constexpr int kWidth = static_cast<int>(hn::MaxLanes(kCells));

// Each of these is about the kWidth lanes from `lane` on.

template <class T = Cell>
HWY_INLINE hn::Vec<Tag<T>> loadCells(const Cell* row, int lane) {
  return hn::BitCast(Tag<T>(), hn::Load(kCells, row + lane));
}

HWY_INLINE hn::Mask<CellTag> maskAt(LaneMask lanes, int lane) {
  return hn::TestBit(hn::Set(kCells, lanes >> lane), hn::Shl(hn::Set(kCells, 1), hn::Iota(kCells, 0)));
}

template <bool masked, class Vector>
HWY_INLINE void storeCells(Vector values, Cell* row, int lane, LaneMask lanes) {
  const Cells cells = hn::BitCast(kCells, values);
  hn::Store(masked ? hn::IfThenElse(maskAt(lanes, lane), cells, loadCells(row, lane)) : cells, kCells, row + lane);
}

// Runs `statement` for each vector of a row, with `lane` and the constant `masked`.
#define GRIDLENS_FOR_VECTORS(lanes, ...)                \
  if ((lanes) == kAllLanes) {                           \
    constexpr bool masked = false;                      \
    HWY_UNROLL(8)                                       \
    for (int lane = 0; lane < kLanes; lane += kWidth) { \
      __VA_ARGS__;                                      \
    }                                                   \
  } else {                                              \
    constexpr bool masked = true;                       \
    HWY_UNROLL(4)                                       \
    for (int lane = 0; lane < kLanes; lane += kWidth) { \
      __VA_ARGS__;                                      \
    }                                                   \
  }

}  // namespace gridlens::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
