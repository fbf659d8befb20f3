#pragma once

// Reductions and scans within a warp.

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define GRIDLENS_OPERATION(name, formula)                            \
  template <class T>                                                 \
  struct name {                                                      \
    GRIDLENS_DEVICE T operator()(T a, T b) const { return formula; } \
  };
GRIDLENS_OPERATION(plus, a + b)
GRIDLENS_OPERATION(less, b < a ? b : a)
GRIDLENS_OPERATION(greater, a < b ? b : a)
GRIDLENS_OPERATION(bit_and, a& b)
GRIDLENS_OPERATION(bit_or, a | b)
GRIDLENS_OPERATION(bit_xor, a ^ b)
#undef GRIDLENS_OPERATION

template <class Group, class T, class Operation = plus<T>>
GRIDLENS_DEVICE T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    const T before = group.shfl_up(value, by);
    if (group.thread_rank() >= by) value = operation(value, before);
  }
  return value;
}

template <class Group, class T, class Operation = plus<T>>
GRIDLENS_DEVICE T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? T() : before;
}

template <unsigned Size, class Parent, class T, class Operation>
GRIDLENS_DEVICE T reduce(const thread_block_tile<Size, Parent>& tile, T value, Operation operation) {
  for (unsigned by = Size / 2; by > 0; by /= 2) value = operation(value, tile.shfl_xor(value, by));
  return value;
}

template <class T, class Operation>
GRIDLENS_DEVICE T reduce(const coalesced_group& group, T value, Operation operation) {
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

}  // namespace cooperative_groups
