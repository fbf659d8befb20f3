// Memory pools. Each allocation is still one of its own, so that it is checked as any other, and a pool only counts.

#include <algorithm>
#include <map>

#include "capture.h"
#include "copy.h"

using namespace gridlens::runtime;
using std::size_t;

namespace {

struct MemoryPool {
  // By cudaMemPoolAttr. The first three are ints, and the rest have 64 bits.
  std::uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1] = {0, 1, 1, 1};

  std::uint64_t used() const { return attributes[cudaMemPoolAttrUsedMemCurrent]; }
  void setUsed(std::uint64_t bytes) {
    attributes[cudaMemPoolAttrUsedMemCurrent] = attributes[cudaMemPoolAttrReservedMemCurrent] = bytes;
    for (const int high : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh})
      attributes[high] = std::max(attributes[high], bytes);
  }
};

struct Pools {
  std::mutex mutex;
  MemoryPool* const standard = Live<MemoryPool>::add(new MemoryPool);
  MemoryPool* current = standard;
  std::map<const void*, std::pair<MemoryPool*, size_t>> allocations;
};

Pools& pools() {
  static auto* const all = new Pools;
  return *all;
}

size_t bytesOfAttribute(cudaMemPoolAttr attribute) {
  if (attribute < cudaMemPoolReuseFollowEventDependencies || attribute > cudaMemPoolAttrUsedMemHigh) return 0;
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

cudaError_t allocateFrom(const char* function, MemoryPool* pool, void** out, size_t bytes, cudaStream_t stream) {
  if (isCapturing(stream)) return fail("an allocation in a graph", cudaErrorNotSupported);
  Allocate::Answer answer{};
  if (!out || !pool) return fail(function);
  if (const cudaError_t error = fetch(function, &answer, Allocate{MemoryKind::device, {bytes}})) return error;
  give(function, out, answer.address);
  const std::lock_guard<std::mutex> lock(pools().mutex);
  pools().allocations[*out] = {pool, bytes};
  pool->setUsed(pool->used() + bytes);
  return cudaSuccess;
}

cudaError_t givePool(const char* function, cudaMemPool_t* out, MemoryPool* pool, int device) {
  return device == 0 ? giveHandle(function, out, pool) : fail(function, cudaErrorInvalidDevice);
}

}  // namespace

void gridlens::runtime::leavePool(const void* pointer) {
  const std::lock_guard<std::mutex> lock(pools().mutex);
  const auto entry = pools().allocations.extract(pointer);
  if (entry) entry.mapped().first->setUsed(entry.mapped().first->used() - entry.mapped().second);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMallocAsync(void** out, size_t bytes, cudaStream_t stream) {
  return allocateFrom(__func__, pools().current, out, bytes, stream);
}
cudaError_t cudaMallocFromPoolAsync(void** out, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return allocateFrom(__func__, Live<MemoryPool>::find(pool), out, bytes, stream);
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (isCapturing(stream)) return fail("cudaFreeAsync in a graph", cudaErrorNotSupported);
  leavePool(pointer);
  return askInOrder(__func__, Release{wordOf(pointer), MemoryKind::device, false});
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* out, int device) {
  return givePool(__func__, out, pools().standard, device);
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* out, int device) {
  return givePool(__func__, out, pools().current, device);
}
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle) {
  if (device != 0) return fail(__func__, cudaErrorInvalidDevice);
  MemoryPool* pool = Live<MemoryPool>::find(handle);
  return pool ? give(__func__, &pools().current, pool) : fail(__func__);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* out, const cudaMemPoolProps* how) {
  if (!out || !how || how->allocType == cudaMemAllocationTypeInvalid ||
      how->location.type == cudaMemLocationTypeInvalid)
    return fail(__func__);
  if (how->allocType != cudaMemAllocationTypePinned || how->location.type != cudaMemLocationTypeDevice)
    return fail("a pool of host or managed memory", cudaErrorNotSupported);
  if (how->location.id != 0) return fail(__func__);
  return giveHandle(__func__, out, Live<MemoryPool>::add(new MemoryPool));
}

// Its allocations may outlast it, so the object stays.
cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle) {
  MemoryPool* pool = Live<MemoryPool>::find(handle);
  if (!pool || pool == pools().standard) return fail(__func__);
  if (pool == pools().current) pools().current = pools().standard;
  Live<MemoryPool>::remove(pool);
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  const MemoryPool* pool = Live<MemoryPool>::find(handle);
  if (!pool || !value || bytesOfAttribute(attribute) == 0) return fail(__func__);
  std::memcpy(value, &pool->attributes[attribute], bytesOfAttribute(attribute));
  return cudaSuccess;
}

// Of the counts, only a high mark can be set, and only to 0.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  MemoryPool* pool = Live<MemoryPool>::find(handle);
  if (!pool || !value || bytesOfAttribute(attribute) == 0) return fail(__func__);
  std::uint64_t number = 0;
  std::memcpy(&number, value, bytesOfAttribute(attribute));
  const bool isHighMark = attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
  if (attribute > cudaMemPoolAttrReleaseThreshold && (!isHighMark || number != 0)) return fail(__func__);
  return give(__func__, &pool->attributes[attribute], number);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*keptBytes*/) {
  return Live<MemoryPool>::find(pool) ? accept(__func__) : fail(__func__);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
