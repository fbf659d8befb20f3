#pragma once

// Blocks, the grid, and groups within a warp.

#include "cuda_runtime.h"

namespace cooperative_groups {
namespace __details {

GRIDLENS_DEVICE unsigned lane() GRIDLENS_BODY(u32, "mov.u32 %0, %%laneid;") GRIDLENS_DEVICE unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
GRIDLENS_DEVICE unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }

// Any value goes a word at a time.
template <class T, class Shuffle>
GRIDLENS_DEVICE T shuffled(T value, Shuffle shuffle) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (int& word : words) word = shuffle(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

}  // namespace __details

// The lanes of a mask, or with none the whole block.
class thread_group {
 public:
  GRIDLENS_DEVICE explicit thread_group(unsigned lanes, unsigned rank = 0, unsigned count = 1)
      : __lanes(lanes), __rank(rank), __count(count) {}

  GRIDLENS_DEVICE void sync() const { __lanes == 0 ? __syncthreads() : __syncwarp(__lanes); }
  GRIDLENS_DEVICE unsigned num_threads() const { return __lanes == 0 ? __details::threadsInBlock() : __popc(__lanes); }
  GRIDLENS_DEVICE unsigned size() const { return num_threads(); }
  GRIDLENS_DEVICE unsigned thread_rank() const {
    return __lanes == 0 ? __details::rankInBlock() : __popc(__lanes & ((1U << __details::lane()) - 1));
  }

  unsigned __lanes, __rank, __count;
};

class thread_block : public thread_group {
 public:
  GRIDLENS_DEVICE thread_block() : thread_group(0) {}

  static GRIDLENS_DEVICE void sync() { __syncthreads(); }
  static GRIDLENS_DEVICE unsigned num_threads() { return __details::threadsInBlock(); }
  static GRIDLENS_DEVICE unsigned size() { return num_threads(); }
  static GRIDLENS_DEVICE unsigned thread_rank() { return __details::rankInBlock(); }
  static GRIDLENS_DEVICE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  static GRIDLENS_DEVICE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  static GRIDLENS_DEVICE dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  static GRIDLENS_DEVICE dim3 group_dim() { return dim_threads(); }
};

class coalesced_group : public thread_group {
 public:
  using thread_group::thread_group;

  GRIDLENS_DEVICE unsigned meta_group_rank() const { return __rank; }
  GRIDLENS_DEVICE unsigned meta_group_size() const { return __count; }
  GRIDLENS_DEVICE int any(int is) const { return __any_sync(__lanes, is); }
  GRIDLENS_DEVICE int all(int is) const { return __all_sync(__lanes, is); }
  GRIDLENS_DEVICE unsigned ballot(int is) const { return __byRank(__ballot_sync(__lanes, is)); }
  template <class T>
  GRIDLENS_DEVICE unsigned match_any(T value) const {
    return __byRank(__match_any_sync(__lanes, value));
  }
  template <class T>
  GRIDLENS_DEVICE unsigned match_all(T value, int& allAgree) const {
    return __byRank(__match_all_sync(__lanes, value, &allAgree));
  }
  template <class T>
  GRIDLENS_DEVICE T shfl(T value, unsigned rank) const {
    return __details::shuffled(
        value, [&](int word) { return __shfl_sync(__lanes, word, __fns(__lanes, 0, rank % size() + 1)); });
  }
  template <class T>
  GRIDLENS_DEVICE T shfl_down(T value, unsigned by) const {
    return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0));
  }
  template <class T>
  GRIDLENS_DEVICE T shfl_up(T value, unsigned by) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
  }

 private:
  GRIDLENS_DEVICE unsigned __byRank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned left = __lanes, rank = 0; left != 0; left &= left - 1)
      ranks |= (unsigned)((lanes & left & (0U - left)) != 0) << rank++;
    return ranks;
  }
};

GRIDLENS_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned tile = parent.thread_rank() / size;
  const unsigned lanes = parent.__lanes == 0 ? ~0U >> (32 - size) << (__details::lane() & ~(size - 1))
                                             : __match_any_sync(parent.__lanes, tile);
  return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public coalesced_group {
  static_assert(Size <= 32 && (Size & (Size - 1)) == 0, "the page has tiles of 1, 2, 4, 8, 16 and 32 threads");

 public:
  GRIDLENS_DEVICE thread_block_tile(unsigned rank, unsigned count)
      : coalesced_group(~0U >> (32 - Size) << (Size == 32 ? 0 : __details::lane() & ~(Size - 1)), rank, count) {}

  GRIDLENS_DEVICE void sync() const { __syncwarp(__lanes); }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }
  static GRIDLENS_DEVICE unsigned thread_rank() { return __details::rankInBlock() % Size; }
  GRIDLENS_DEVICE unsigned ballot(int is) const {
    return (__ballot_sync(__lanes, is) & __lanes) >> (__ffs(__lanes) - 1);
  }
#define GRIDLENS_IN_TILE(name)                                                                               \
  template <class T>                                                                                         \
  GRIDLENS_DEVICE T name(T value, unsigned lane) const {                                                     \
    return __details::shuffled(value, [&](int word) { return __##name##_sync(__lanes, word, lane, Size); }); \
  }
  GRIDLENS_IN_TILE(shfl)
  GRIDLENS_IN_TILE(shfl_up)
  GRIDLENS_IN_TILE(shfl_down)
  GRIDLENS_IN_TILE(shfl_xor)
#undef GRIDLENS_IN_TILE
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
  using thread_block_tile<Size, void>::thread_block_tile;
};

// A cooperative launch has a word of memory in which its blocks meet.
class grid_group {
 public:
  static GRIDLENS_DEVICE bool is_valid() { return __meeting() != nullptr; }
  static GRIDLENS_DEVICE unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static GRIDLENS_DEVICE unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static GRIDLENS_DEVICE unsigned long long num_threads() { return num_blocks() * __details::threadsInBlock(); }
  static GRIDLENS_DEVICE unsigned long long size() { return num_threads(); }
  static GRIDLENS_DEVICE unsigned long long thread_rank() {
    return block_rank() * __details::threadsInBlock() + __details::rankInBlock();
  }
  static GRIDLENS_DEVICE dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  static GRIDLENS_DEVICE dim3 group_dim() { return dim_blocks(); }
  static GRIDLENS_DEVICE dim3 block_index() { return thread_block::group_index(); }

  // The count only grows, so the blocks of one round wait for its next multiple of their number.
  static GRIDLENS_DEVICE void sync() {
    if (!is_valid()) __trap();
    __syncthreads();
    if (__details::rankInBlock() == 0) {
      const unsigned blocks = (unsigned)num_blocks();
      const unsigned round = __atomic_fetch_add(__meeting(), 1, __ATOMIC_RELEASE) / blocks;
      while (__atomic_load_n(__meeting(), __ATOMIC_ACQUIRE) / blocks == round) {
      }
    }
    __syncthreads();
  }

 private:
  static GRIDLENS_DEVICE unsigned* __meeting() {
    unsigned address;
    asm("mov.u32 %0, %%envreg2;" : "=r"(address));
    return (unsigned*)address;
  }
};

GRIDLENS_DEVICE thread_block this_thread_block() { return {}; }
GRIDLENS_DEVICE grid_group this_grid() { return {}; }
GRIDLENS_DEVICE thread_block_tile<1> this_thread() { return {__details::rankInBlock(), __details::threadsInBlock()}; }
GRIDLENS_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
GRIDLENS_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {(unsigned)parent.thread_rank() / Size, ((unsigned)parent.size() + Size - 1) / Size};
}
template <class Label>
GRIDLENS_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__lanes, label));
}
GRIDLENS_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool is) {
  return labeled_partition(parent, is);
}

template <class Group>
GRIDLENS_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
GRIDLENS_DEVICE void synchronize(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
