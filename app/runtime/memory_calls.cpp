// Allocations, copies, fills and symbols.

#include "copy.h"

using namespace gridlens::runtime;
using std::size_t;

namespace {

cudaError_t allocate(const char* function, void** out, MemoryKind kind, Box box, size_t* pitch = nullptr) {
  Allocate::Answer answer{};
  if (!out) return fail(function);
  if (const cudaError_t error = fetch(function, &answer, Allocate{kind, box, pitch != nullptr})) return error;
  if (pitch) *pitch = answer.pitch;
  return give(function, out, answer.address);
}

Box boxOf(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

cudaError_t copyBytes(const char* function, const void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                      Stream stream = {}) {
  return copy(function, sideOf(to, bytes), sideOf(from, bytes), {bytes}, kind, stream);
}

cudaError_t copyVolume(const char* function, const cudaMemcpy3DParms* how, Stream stream = {}) {
  if (!how) return fail(function);
  const auto side = [](cudaArray_const_t array, const cudaPitchedPtr& volume, const cudaPos& at) {
    if (array) return sideIn(array, at.x * array->texelBytes(), at.y, at.z);
    const size_t slice = volume.pitch * volume.ysize;
    return sideOf(static_cast<char*>(volume.ptr) + at.z * slice + at.y * volume.pitch + at.x, volume.pitch, slice);
  };
  Box box = boxOf(how->extent);
  if (cudaArray_const_t array = how->dstArray ? how->dstArray : how->srcArray) box.bytes *= array->texelBytes();
  return copy(function, side(how->dstArray, how->dstPtr, how->dstPos), side(how->srcArray, how->srcPtr, how->srcPos),
              box, how->kind, stream);
}

cudaError_t copySymbol(const char* function, bool toSymbol, const void* symbol, const void* other, size_t bytes,
                       size_t offset, cudaMemcpyKind kind, Stream stream = {}) {
  PointerFacts facts{};
  if (const cudaError_t error = fetch(function, &facts, FindSymbol{wordOf(symbol), false})) return error;
  if (kind == cudaMemcpyHostToHost || kind == (toSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
    return fail(function, cudaErrorInvalidMemcpyDirection);
  }
  const void* const variable = reinterpret_cast<void*>(facts.start + offset);  // NOLINT(performance-no-int-to-ptr)
  return copyBytes(function, toSymbol ? variable : other, toSymbol ? other : variable, bytes, kind, stream);
}

cudaError_t fill(const char* function, Side to, Box box, int value, Stream stream = {}) {
  return askInOrder(function, Fill{to, box, value, wordOf(stream.value_or(nullptr)), stream.has_value()});
}

// Advice on managed memory changes nothing but speed.
cudaError_t advise(const char* function, const void* pointer, size_t bytes) {
  PointerFacts facts{};
  if (const cudaError_t error = fetch(function, &facts, DescribePointer{wordOf(pointer)})) return error;
  const bool fits = facts.kind == MemoryKind::managed && bytes <= facts.start + facts.bytes - wordOf(pointer);
  return fits ? accept(function) : fail(function);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMalloc(void** out, size_t bytes) { return allocate(__func__, out, MemoryKind::device, {bytes}); }
cudaError_t cudaMallocManaged(void** out, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return fail(__func__);
  return allocate(__func__, out, MemoryKind::managed, {bytes});
}
cudaError_t cudaMallocHost(void** out, size_t bytes) { return allocate(__func__, out, MemoryKind::pinned, {bytes}); }
cudaError_t cudaHostAlloc(void** out, size_t bytes, unsigned flags) {
  if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) return fail(__func__);
  return allocate(__func__, out, MemoryKind::pinned, {bytes});
}
cudaError_t cudaMallocPitch(void** out, size_t* pitch, size_t width, size_t height) {
  return pitch ? allocate(__func__, out, MemoryKind::device, {width, height}, pitch) : fail(__func__);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* out, cudaExtent box) {
  if (!out) return fail(__func__);
  out->xsize = box.width;
  out->ysize = box.height;
  return allocate(__func__, &out->ptr, MemoryKind::device, boxOf(box), &out->pitch);
}

cudaError_t cudaFree(void* pointer) {
  leavePool(pointer);
  return askInOrder(__func__, Release{wordOf(pointer), MemoryKind::device, true});
}
cudaError_t cudaFreeHost(void* pointer) {
  return askInOrder(__func__, Release{wordOf(pointer), MemoryKind::pinned, true});
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return ask(__func__, RegisterMemory{wordOf(pointer), bytes});
}
cudaError_t cudaHostUnregister(void* pointer) {
  return askInOrder(__func__, Release{wordOf(pointer), MemoryKind::registered, true});
}
cudaError_t cudaHostGetDevicePointer(void** out, void* pointer, unsigned /*flags*/) {
  return fetch(__func__, out, MapPointer{wordOf(pointer)});
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* out, const void* pointer) {
  PointerFacts facts{};
  if (const cudaError_t error = fetch(__func__, &facts, DescribePointer{wordOf(pointer)})) return error;
  cudaPointerAttributes attributes{};
  switch (facts.kind) {
    case MemoryKind::pageable: attributes.device = cudaInvalidDeviceId; break;
    case MemoryKind::managed: attributes.type = cudaMemoryTypeManaged; break;
    case MemoryKind::pinned:
    case MemoryKind::registered: attributes.type = cudaMemoryTypeHost; break;
    default: attributes.type = cudaMemoryTypeDevice;
  }
  if (attributes.type != cudaMemoryTypeUnregistered) attributes.devicePointer = const_cast<void*>(pointer);
  if (attributes.type != cudaMemoryTypeDevice) attributes.hostPointer = const_cast<void*>(pointer);
  return give(__func__, out, attributes);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation, unsigned, cudaStream_t) {
  return advise(__func__, pointer, bytes);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, cudaMemLocation) {
  return advise(__func__, pointer, bytes);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int, cudaStream_t) {
  return advise(__func__, pointer, bytes);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, int) {
  return advise(__func__, pointer, bytes);
}
cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation, unsigned, cudaStream_t) {
  return advise(__func__, pointer, bytes);
}
cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise, cudaMemLocation) {
  return advise(__func__, pointer, bytes);
}
#endif

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copyBytes(__func__, to, from, bytes, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyBytes(__func__, to, from, bytes, kind, stream);
}
cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                cudaStream_t stream) {
  if ((toDevice | fromDevice) != 0) return fail(__func__, cudaErrorInvalidDevice);
  return copyBytes(__func__, to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return cudaMemcpyPeerAsync(to, toDevice, from, fromDevice, bytes, nullptr);
}
cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy(__func__, sideOf(to, toPitch), sideOf(from, fromPitch), {width, height}, kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(__func__, sideOf(to, toPitch), sideOf(from, fromPitch), {width, height}, kind, stream);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* how) { return copyVolume(__func__, how); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* how, cudaStream_t stream) {
  return copyVolume(__func__, how, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copySymbol(__func__, true, symbol, from, bytes, offset, kind);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copySymbol(__func__, true, symbol, from, bytes, offset, kind, stream);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copySymbol(__func__, false, symbol, to, bytes, offset, kind);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copySymbol(__func__, false, symbol, to, bytes, offset, kind, stream);
}
cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  PointerFacts facts{};
  const cudaError_t error = fetch(__func__, &facts, FindSymbol{wordOf(symbol), true});
  return error ? error : give(__func__, address, facts.start);
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  PointerFacts facts{};
  const cudaError_t error = fetch(__func__, &facts, FindSymbol{wordOf(symbol), false});
  return error ? error : give(__func__, bytes, facts.bytes);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill(__func__, sideOf(to, bytes), {bytes}, value); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill(__func__, sideOf(to, bytes), {bytes}, value, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, sideOf(to, pitch), {width, height}, value);
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return fill(__func__, sideOf(to, pitch), {width, height}, value, stream);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent box) {
  return fill(__func__, sideOf(to.ptr, to.pitch, to.pitch * to.ysize), boxOf(box), value);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent box, cudaStream_t stream) {
  return fill(__func__, sideOf(to.ptr, to.pitch, to.pitch * to.ysize), boxOf(box), value, stream);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
