#pragma once

// Every expression of the lesson kernel, written once. The engines compile these rows and the listing prints them, so
// the code that is shown is the code that runs. A new row becomes a flag value, a menu entry and a test case.

#include <cstdint>

#include "kernels/host_device.h"

// clang-format off
// ROW(enumerator, flag value, x, y, z). Only a volume has a z.
#define GRIDLENS_USUAL(axis) blockIdx.axis * blockDim.axis + threadIdx.axis
#define GRIDLENS_COORDS(ROW)                                                                                          \
  ROW(xy,       "xy",        GRIDLENS_USUAL(x),       GRIDLENS_USUAL(y),       GRIDLENS_USUAL(z))                     \
  ROW(flat,     "flat",      id % width,              id / width,              id / (width * height))                 \
  ROW(stride,   "stride",    GRIDLENS_USUAL(x),       GRIDLENS_USUAL(y),       GRIDLENS_USUAL(z))                     \
  ROW(noBlock,  "no-block",  threadIdx.x,             threadIdx.y,             threadIdx.z)                           \
  ROW(noThread, "no-thread", blockIdx.x * blockDim.x, blockIdx.y * blockDim.y, blockIdx.z * blockDim.z)               \
  ROW(gridDim,  "grid-dim",  blockIdx.x * gridDim.x + threadIdx.x, blockIdx.y * gridDim.y + threadIdx.y,              \
                             blockIdx.z * gridDim.z + threadIdx.z)                                                    \
  ROW(swapped,  "swapped",   GRIDLENS_USUAL(y),       GRIDLENS_USUAL(x),       GRIDLENS_USUAL(z))

// ROW(enumerator, flag value, the thread returns when, the same in a volume)
#define GRIDLENS_GUARDS(ROW)                                                                      \
  ROW(both,      "both",      x >= width || y >= height, x >= width || y >= height || z >= depth) \
  ROW(onlyX,     "x",         x >= width,                x >= width)                              \
  ROW(onlyY,     "y",         y >= height,               y >= height)                             \
  ROW(none,      "none",      false,                     false)                                   \
  ROW(inclusive, "inclusive", x > width || y > height,   x > width || y > height || z > depth)    \
  ROW(andBoth,   "and",       x >= width && y >= height, x >= width && y >= height && z >= depth) \
  ROW(index,     "index",     index >= width * height,   index >= width * height * depth)

// ROW(enumerator, flag value, index, the same in a volume)
#define GRIDLENS_INDICES(ROW)                                                                         \
  ROW(rowMajor,    "row-major",    y * width + x,      (z * height + y) * width + x)                  \
  ROW(blockWidth,  "block-width",  y * blockDim.x + x, (z * blockDim.y + y) * blockDim.x + x)         \
  ROW(height,      "height",       y * height + x,     (z * width + y) * height + x)                  \
  ROW(columnMajor, "column-major", x * height + y,     (x * height + y) * depth + z)                  \
  ROW(gridWidth,   "grid-width",   y * gridDim.x * blockDim.x + x,                                    \
                                   (z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x)     \
  ROW(pitched,     "pitched",      y * pitch + x,      (z * height + y) * pitch + x)

#define GRIDLENS_BLOCK_ID          (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x
#define GRIDLENS_LOCAL_ID          (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x
#define GRIDLENS_THREADS_PER_BLOCK blockDim.x * blockDim.y * blockDim.z
#define GRIDLENS_FLAT_ID           blockId * threadsPerBlock + localId
#define GRIDLENS_PIXEL_COUNT       width * height
#define GRIDLENS_VOLUME_COUNT      width * height * depth
#define GRIDLENS_FLAT_VOLUME_Y     id / width % height
#define GRIDLENS_FLAT_GUARD        id >= n
#define GRIDLENS_STRIDE_X          gridDim.x * blockDim.x
#define GRIDLENS_STRIDE_Y          gridDim.y * blockDim.y
#define GRIDLENS_STRIDE_Z          gridDim.z * blockDim.z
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

// A place has one number, its row, for y and z: the slices of a volume follow each other as they do in memory. Places
// below their slice are numbered from kFirstRowBelow on, kRowsBelowSlice for each z.
constexpr int kFirstRowBelow = 1 << 30;
constexpr int kRowsBelowSlice = 1 << 15;

template <class Int>
GRIDLENS_HD Int rowOf(Int y, Int z, Int height, Int depth) {
  if (depth == 1) return y;
  return y < height ? z * height + y : kFirstRowBelow + z * kRowsBelowSlice + (y - height);
}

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
  Int depth = 1;  // where this is a constant 1, the code for volumes folds away

  GRIDLENS_HD Int rows() const { return height * depth; }

  GRIDLENS_HD Int flatId() const {
    const auto blockId = GRIDLENS_BLOCK_ID;
    const auto localId = GRIDLENS_LOCAL_ID;
    const auto threadsPerBlock = GRIDLENS_THREADS_PER_BLOCK;
    return static_cast<Int>(GRIDLENS_FLAT_ID);
  }

  GRIDLENS_HD Triple<Int> locate(Coords coords, Int id) const {
    Triple<Int> at{0, 0, 0};
    switch (coords) {
#define GRIDLENS_CASE(name, flag, x, y, z) \
  case Coords::name: at = {static_cast<Int>(x), static_cast<Int>(y), depth > 1 ? static_cast<Int>(z) : 0}; break;
      GRIDLENS_COORDS(GRIDLENS_CASE)  // NOLINT(bugprone-branch-clone): stride starts where xy stands
#undef GRIDLENS_CASE
    }
    if (depth > 1 && coords == Coords::flat) at.y = GRIDLENS_FLAT_VOLUME_Y;
    return at;
  }

  GRIDLENS_HD Int indexOf(Index choice, Int x, Int y, Int z) const {
    switch (choice) {
#define GRIDLENS_CASE(name, flag, value, inVolume) \
  case Index::name: return static_cast<Int>(depth > 1 ? (inVolume) : (value));
      GRIDLENS_INDICES(GRIDLENS_CASE)
#undef GRIDLENS_CASE
    }
    return 0;
  }

  GRIDLENS_HD bool leaves(Coords coords, Guard guard, Int id, Int x, Int y, Int z, Int index) const {
    if (coords == Coords::flat && guard == Guard::both) {
      const Int n = GRIDLENS_VOLUME_COUNT;
      return GRIDLENS_FLAT_GUARD;
    }
    switch (guard) {
#define GRIDLENS_CASE(name, flag, condition, inVolume) \
  case Guard::name: return depth > 1 ? (inVolume) : (condition);
      GRIDLENS_GUARDS(GRIDLENS_CASE)  // NOLINT(bugprone-branch-clone,misc-redundant-expression): some ignore z
#undef GRIDLENS_CASE
    }
    return false;
  }
};

}  // namespace gridlens
