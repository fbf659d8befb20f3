#include "app/device/kernel_heap.h"

#include <algorithm>

#include "app/base/zeroed.h"
#include "app/ptx/syntax.h"

namespace gridlens {

ptx::KernelHeap kernelHeapFor(DeviceState& device, const ptx::Module& module) {
  constexpr Word kUsualBytes = Word{8} << 20;
  const auto isOfHeap = [](const ptx::Function& each) {
    return !each.defined && (each.name == "malloc" || each.name == "free");
  };
  ptx::KernelHeap& heap = device.kernelHeap;
  if (!ptx::kHasKernelHeap || heap.address != 0 || device.options.drawing ||
      std::ranges::none_of(module.syntax->functions, isOfHeap))
    return heap;
  const Word wanted = device.limits.heapBytes == 0 ? kUsualBytes : device.limits.heapBytes;
  if (std::cmp_greater(wanted, device.options.memoryBytes - device.heap.usedBytes()))
    throw CallFailed(runtime::kMemoryAllocation);
  heap.bytes = ptx::roundUp(wanted, ptx::KernelHeap::kUnit * ptx::KernelHeap::kUnit);
  const auto size = static_cast<Count>(heap.allocationBytes());
  LiveRegion& region =
      device.heap.add({{.size = size, .data = zeroedArray<std::uint8_t>(size)}, MemoryKind::variable, "heap"});
  if (device.checksAll()) {
    region.written = std::make_shared<ptx::ByteSet>(size);
    region.written->add(static_cast<Count>(heap.bytes), size - static_cast<Count>(heap.bytes));
  }
  heap.address = region.address;
  return heap;
}

}  // namespace gridlens
