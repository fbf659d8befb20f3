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
HWY_INLINE hn::Vec<Tag<T>> loadCells(const Cell* row, std::ptrdiff_t lane) {
  return hn::BitCast(Tag<T>(), hn::Load(kCells, row + lane));
}

HWY_INLINE hn::Mask<CellTag> maskAt(LaneMask lanes, std::ptrdiff_t lane) {
  return hn::TestBit(hn::Set(kCells, lanes >> lane), hn::Shl(hn::Set(kCells, 1), hn::Iota(kCells, 0)));
}

template <bool masked, class Vector>
HWY_INLINE void storeCells(Vector values, Cell* row, std::ptrdiff_t lane, LaneMask lanes) {
  const Cells cells = hn::BitCast(kCells, values);
  hn::Store(masked ? hn::IfThenElse(maskAt(lanes, lane), cells, loadCells(row, lane)) : cells, kCells, row + lane);
}

// Runs `statement` for each vector of these warps' part of a row, with `lane`, which counts from the first warp,
// `inWarp` and the constant `masked`.
#define GRIDLENS_FOR_VECTORS(lanes, warps, ...)                       \
  if ((lanes) == kAllLanes) {                                         \
    constexpr bool masked = false;                                    \
    std::ptrdiff_t firstLane = 0;                                     \
    do {                                                              \
      HWY_UNROLL(8)                                                   \
      for (int inWarp = 0; inWarp < kLanes; inWarp += kWidth) {       \
        const std::ptrdiff_t lane = firstLane + inWarp;               \
        __VA_ARGS__;                                                  \
      }                                                               \
    } while ((firstLane += kLanes) < std::ptrdiff_t{warps} * kLanes); \
  } else {                                                            \
    constexpr bool masked = true;                                     \
    HWY_UNROLL(4)                                                     \
    for (int inWarp = 0; inWarp < kLanes; inWarp += kWidth) {         \
      const std::ptrdiff_t lane = inWarp;                             \
      __VA_ARGS__;                                                    \
    }                                                                 \
  }

}  // namespace gridlens::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
