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
  int threshold;
  const std::uint8_t* input;
  std::uint8_t* output;
  std::uint8_t* marks;  // one byte an element, in whole words
  Record* records;
  std::uint32_t* firstRecord;  // for each thread, where its records start; null when each has exactly one
};

// One thread's control flow. It calls visit(x, y, index, writes) for each write, or once if it leaves without one.
template <class Visit>
GRIDLENS_HD void runThread(const KernelArguments& arguments, const ThreadScope<>& scope, int id, Visit& visit) {
  int x = 0;
  int y = 0;
  scope.locate(arguments.coords, id, x, y);
  if (arguments.coords != Coords::stride) {
    const int index = scope.indexOf(arguments.index, x, y);
    visit(x, y, index, !scope.leaves(arguments.coords, arguments.guard, id, x, y, index));
    return;
  }
  if (x >= scope.width || y >= scope.height) {
    visit(x, y, scope.indexOf(arguments.index, x, y), false);
    return;
  }
  const Dim3 gridDim = scope.gridDim;
  const Dim3 blockDim = scope.blockDim;
  for (int row = y; row < scope.height; row += static_cast<int>(GRIDLENS_STRIDE_Y)) {
    for (int column = x; column < scope.width; column += static_cast<int>(GRIDLENS_STRIDE_X)) {
      visit(column, row, scope.indexOf(arguments.index, column, row), true);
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

  GRIDLENS_HD void operator()(int /*x*/, int /*y*/, int /*index*/, bool /*writes*/) { ++count; }
};

// Records each write, and performs those that lie inside the buffer. Each engine brings its own way to set the
// elements' marks without a race.
template <class Marks>
struct RecordAndWrite {
  const KernelArguments& arguments;
  Marks& marks;
  Dim3 block;
  Dim3 thread;
  Record* next;

  GRIDLENS_HD void operator()(int x, int y, int index, bool writes) {
    const bool inImage = x < arguments.width && y < arguments.height;
    const int own = inImage ? y * arguments.pitch + x : -1;
    const bool elsewhere = writes && index != own;
    ThreadState state = ThreadState::idle;
    if (writes && index >= arguments.pitch * arguments.height) {
      state = ThreadState::outOfBounds;
    } else if (writes) {
      const bool stray = elsewhere && (!inImage || index % arguments.pitch >= arguments.width);
      state = stray ? ThreadState::stray : ThreadState::valid;
      storeOutput(arguments.output[index], thresholded(arguments.input, index, arguments.threshold));
      marks.setWritten(index);
    }
    if (inImage && (elsewhere || !writes)) marks.set(own, writes ? kOwnerWroteElsewhere : kOwnerLeft);
    *next++ = Record::of(block, thread, x, y, index, state, elsewhere);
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

template <class Marks>
GRIDLENS_HD void recordThread(const KernelArguments& arguments, const ThreadScope<>& scope, Marks& marks) {
  const int id = scope.flatId();
  RecordAndWrite<Marks> recorder{arguments, marks, scope.blockIdx, scope.threadIdx, recordsOf(arguments, id)};
  runThread(arguments, scope, id, recorder);
}

}  // namespace gridlens
