#pragma once

// The lesson kernel: the one source that the CUDA and CPU engines run.

#include <atomic>
#include <cstdint>

#include "kernels/record.h"

namespace gridlens {

struct KernelArguments {
  Coords coords;
  Guard guard;
  Index index;
  int width;
  int height;
  int pitch;
  int depth;
  int threshold;
  const std::uint8_t* input;
  std::uint8_t* output;
  std::uint8_t* marks;         // one byte an element, in whole words
  Record* records;             // only a GPU stores them
  std::uint32_t* firstRecord;  // for each thread, where its records start; null when each has exactly one
};

// One thread's control flow. It calls visit(x, row, index, writes) for each write, or once if it leaves without.
// To look at a part of a long loop, start after `skipped` writes and have visit return false at the end.
template <class Visit>
GRIDLENS_HD void runThread(const KernelArguments& arguments, const ThreadScope<>& scope, int id, Visit& visit,
                           std::int64_t skipped = 0) {
  const auto [x0, y0, z0] = scope.locate(arguments.coords, id);
  if (arguments.coords != Coords::stride) {
    const int index = scope.indexOf(arguments.index, x0, y0, z0);
    visit(x0, rowOf(y0, z0, scope.height, scope.depth), index,
          !scope.leaves(arguments.coords, arguments.guard, id, x0, y0, z0, index));
    return;
  }
  if (x0 >= scope.width || y0 >= scope.height || z0 >= scope.depth) {
    visit(x0, rowOf(y0, z0, scope.height, scope.depth), scope.indexOf(arguments.index, x0, y0, z0), false);
    return;
  }
  const Dim3 gridDim = scope.gridDim;
  const Dim3 blockDim = scope.blockDim;
  const auto strideX = static_cast<int>(GRIDLENS_STRIDE_X);
  const auto strideY = static_cast<int>(GRIDLENS_STRIDE_Y);
  const int strideZ = scope.depth > 1 ? static_cast<int>(GRIDLENS_STRIDE_Z) : 1;
  int x = x0;
  int y = y0;
  int z = z0;
  if (skipped > 0) {
    const int perRow = (scope.width - 1 - x) / strideX + 1;
    const int rowsPerSlice = (scope.height - 1 - y) / strideY + 1;
    x += static_cast<int>(skipped % perRow) * strideX;
    y += static_cast<int>(skipped / perRow % rowsPerSlice) * strideY;
    z += static_cast<int>(skipped / perRow / rowsPerSlice) * strideZ;
  }
  for (; z < scope.depth; z += strideZ, y = y0) {
    for (; y < scope.height; y += strideY, x = x0) {
      for (; x < scope.width; x += strideX) {
        if (!visit(x, z * scope.height + y, scope.indexOf(arguments.index, x, y, z), true)) return;
      }
    }
  }
}

GRIDLENS_HD std::uint8_t thresholded(const std::uint8_t* input, int index, int threshold) { return GRIDLENS_VALUE; }

// A wrong kernel's threads may meet on one element. They store the same value, but C++ calls that a race.
GRIDLENS_HD void storeOutput(std::uint8_t& element, std::uint8_t value) {
#ifdef __CUDA_ARCH__
  element = value;
#else
  std::atomic_ref(element).store(value, std::memory_order_relaxed);
#endif
}

struct CountRecords {
  std::uint32_t count = 0;

  GRIDLENS_HD bool operator()(int /*x*/, int /*y*/, int /*index*/, bool /*writes*/) { return ++count != 0; }
};

GRIDLENS_HD Record recordOf(const KernelArguments& arguments, const ThreadScope<>& scope, int x, int y, int index,
                            bool writes) {
  const bool inImage = x < arguments.width && y < scope.rows();
  const bool elsewhere = writes && (!inImage || index != y * arguments.pitch + x);
  ThreadState state = ThreadState::idle;
  if (writes && index >= arguments.pitch * scope.rows()) {
    state = ThreadState::outOfBounds;
  } else if (writes) {
    const bool stray = elsewhere && (!inImage || index % arguments.pitch >= arguments.width);
    state = stray ? ThreadState::stray : ThreadState::valid;
  }
  return Record::of(scope.blockIdx, scope.threadIdx, x, y, index, state, elsewhere);
}

// Records each write, and performs those that lie inside the buffer. Each engine brings its own way to set the
// elements' marks without a race, and to keep a record.
template <class Marks, class Keep>
struct RecordAndWrite {
  const KernelArguments& arguments;
  const ThreadScope<>& scope;
  Marks& marks;
  Keep& keep;

  GRIDLENS_HD bool operator()(int x, int y, int index, bool writes) {
    const Record record = recordOf(arguments, scope, x, y, index, writes);
    if (writes && index < arguments.pitch * scope.rows()) {
      storeOutput(arguments.output[index], thresholded(arguments.input, index, arguments.threshold));
      marks.setWritten(index);
    }
    if (x < arguments.width && y < scope.rows() && (record.misplaced() || !writes)) {
      marks.set(y * arguments.pitch + x, writes ? kOwnerWroteElsewhere : kOwnerLeft);
    }
    keep(record);
    return true;
  }
};

// The first pass under `stride`: leaves each thread's number of records in firstRecord, ready for a prefix sum.
GRIDLENS_HD void countThread(const KernelArguments& arguments, const ThreadScope<>& scope) {
  const int id = scope.flatId();
  CountRecords counter;
  runThread(arguments, scope, id, counter);
  arguments.firstRecord[id] = counter.count;
}

GRIDLENS_HD Record* recordsOf(const KernelArguments& arguments, std::uint32_t id) {
  return arguments.records + (arguments.firstRecord ? arguments.firstRecord[id] : id);
}

template <class Marks, class Keep>
GRIDLENS_HD void recordThread(const KernelArguments& arguments, const ThreadScope<>& scope, Marks& marks, Keep& keep) {
  RecordAndWrite<Marks, Keep> recorder{arguments, scope, marks, keep};
  runThread(arguments, scope, scope.flatId(), recorder);
}

}  // namespace gridlens
