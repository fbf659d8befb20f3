#pragma once

// Every expression of the lesson kernel, written once. The engines compile these rows and the listing prints them, so
// the code that is shown is the code that runs. A new row becomes a flag value, a menu entry and a test case.

#include <cstdint>

#include "kernels/host_device.h"

// clang-format off
// ROW(enumerator, flag value, x, y)
#define GRIDLENS_COORDS(ROW)                                                                                  \
  ROW(xy,       "xy",        blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y)    \
  ROW(flat,     "flat",      id % width,                            id / width)                               \
  ROW(stride,   "stride",    blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y)    \
  ROW(noBlock,  "no-block",  threadIdx.x,                           threadIdx.y)                              \
  ROW(noThread, "no-thread", blockIdx.x * blockDim.x,               blockIdx.y * blockDim.y)                  \
  ROW(gridDim,  "grid-dim",  blockIdx.x * gridDim.x + threadIdx.x,  blockIdx.y * gridDim.y + threadIdx.y)     \
  ROW(swapped,  "swapped",   blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x)

// ROW(enumerator, flag value, the thread returns when)
#define GRIDLENS_GUARDS(ROW)                              \
  ROW(both,      "both",      x >= width || y >= height)  \
  ROW(onlyX,     "x",         x >= width)                 \
  ROW(onlyY,     "y",         y >= height)                \
  ROW(none,      "none",      false)                      \
  ROW(inclusive, "inclusive", x > width || y > height)    \
  ROW(andBoth,   "and",       x >= width && y >= height)  \
  ROW(index,     "index",     index >= width * height)

// ROW(enumerator, flag value, index)
#define GRIDLENS_INDICES(ROW)                                       \
  ROW(rowMajor,    "row-major",    y * width + x)                   \
  ROW(blockWidth,  "block-width",  y * blockDim.x + x)              \
  ROW(height,      "height",       y * height + x)                  \
  ROW(columnMajor, "column-major", x * height + y)                  \
  ROW(gridWidth,   "grid-width",   y * gridDim.x * blockDim.x + x)  \
  ROW(pitched,     "pitched",      y * pitch + x)

#define GRIDLENS_BLOCK_ID          (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x
#define GRIDLENS_LOCAL_ID          (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x
#define GRIDLENS_THREADS_PER_BLOCK blockDim.x * blockDim.y * blockDim.z
#define GRIDLENS_FLAT_ID           blockId * threadsPerBlock + localId
#define GRIDLENS_PIXEL_COUNT       width * height
#define GRIDLENS_FLAT_GUARD        id >= n
#define GRIDLENS_STRIDE_X          gridDim.x * blockDim.x
#define GRIDLENS_STRIDE_Y          gridDim.y * blockDim.y
#define GRIDLENS_VALUE             input[index] >= threshold ? 255 : 0
// clang-format on

namespace gridlens {

#define GRIDLENS_ENUMERATOR(name, ...) name,
enum class Coords : std::uint8_t { GRIDLENS_COORDS(GRIDLENS_ENUMERATOR) };
enum class Guard : std::uint8_t { GRIDLENS_GUARDS(GRIDLENS_ENUMERATOR) };
enum class Index : std::uint8_t { GRIDLENS_INDICES(GRIDLENS_ENUMERATOR) };
#undef GRIDLENS_ENUMERATOR

template <class Int>
struct Triple {
  Int x = 1;
  Int y = 1;
  Int z = 1;

  friend bool operator==(const Triple&, const Triple&) = default;
};
using Dim3 = Triple<std::uint32_t>;

// The names that one thread can see. Kernels use CUDA's types; the overflow check uses 64 bits.
template <class Int = int, class Dim = Dim3>
struct ThreadScope {
  Dim gridDim;
  Dim blockDim;
  Dim blockIdx;
  Dim threadIdx;
  Int width;
  Int height;
  Int pitch;

  GRIDLENS_HD Int flatId() const {
    const auto blockId = GRIDLENS_BLOCK_ID;
    const auto localId = GRIDLENS_LOCAL_ID;
    const auto threadsPerBlock = GRIDLENS_THREADS_PER_BLOCK;
    return static_cast<Int>(GRIDLENS_FLAT_ID);
  }

  GRIDLENS_HD void locate(Coords coords, Int id, Int& x, Int& y) const {
    switch (coords) {
#define GRIDLENS_CASE(name, flag, xValue, yValue) \
  case Coords::name:                              \
    x = static_cast<Int>(xValue);                 \
    y = static_cast<Int>(yValue);                 \
    return;
      GRIDLENS_COORDS(GRIDLENS_CASE)  // NOLINT(bugprone-branch-clone): stride starts where xy stands
#undef GRIDLENS_CASE
    }
  }

  GRIDLENS_HD Int indexOf(Index choice, Int x, Int y) const {
    switch (choice) {
#define GRIDLENS_CASE(name, flag, value) \
  case Index::name: return static_cast<Int>(value);
      GRIDLENS_INDICES(GRIDLENS_CASE)
#undef GRIDLENS_CASE
    }
    return 0;
  }

  GRIDLENS_HD bool leaves(Coords coords, Guard guard, Int id, Int x, Int y, Int index) const {
    if (coords == Coords::flat && guard == Guard::both) {
      const Int n = GRIDLENS_PIXEL_COUNT;
      return GRIDLENS_FLAT_GUARD;
    }
    switch (guard) {
#define GRIDLENS_CASE(name, flag, condition) \
  case Guard::name: return (condition);
      GRIDLENS_GUARDS(GRIDLENS_CASE)
#undef GRIDLENS_CASE
    }
    return false;
  }
};

}  // namespace gridlens
