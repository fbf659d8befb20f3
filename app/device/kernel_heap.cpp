#include "app/device/kernel_heap.h"

#include <utility>

#include "app/base/zeroed.h"

namespace gridlens {

ptx::KernelHeap kernelHeapFor(DeviceState& device, const LoadedKernel& kernel) {
  constexpr Word kUsualBytes = Word{8} << 20;
  ptx::KernelHeap& heap = device.kernelHeap;
  if (heap.address != 0 || device.options.drawing || !kernel.usesHeap) return heap;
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
