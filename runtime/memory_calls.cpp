// Allocations, copies, fills and symbols.

#include "copy.h"

using namespace gridlens::runtime;
using std::size_t;

namespace {

using Stream = std::optional<cudaStream_t>;

cudaError_t allocate(const char* function, void** out, MemoryKind kind, size_t bytes) {
  return ask(function, Request::allocate, out, kind, bytes, 1, 1);
}

cudaError_t copyBytes(const char* function, const void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                      Stream stream = {}) {
  return copy(function, {to, bytes}, {from, bytes}, {bytes, 1, 1}, kind, stream);
}

cudaError_t copyVolume(const char* function, const cudaMemcpy3DParms* how, Stream stream = {}) {
  if (!how) return fail(function);
  const auto side = [](cudaArray_const_t array, const cudaPitchedPtr& volume, const cudaPos& at) {
    if (array) return sideOf(array, at.x * array->texelBytes(), at.y, at.z);
    const size_t slice = volume.pitch * volume.ysize;
    return Side{static_cast<char*>(volume.ptr) + at.z * slice + at.y * volume.pitch + at.x, volume.pitch, slice};
  };
  cudaExtent box = how->extent;
  if (cudaArray_const_t array = how->dstArray ? how->dstArray : how->srcArray) box.width *= array->texelBytes();
  return copy(function, side(how->dstArray, how->dstPtr, how->dstPos), side(how->srcArray, how->srcPtr, how->srcPos),
              box, how->kind, stream);
}

cudaError_t copySymbol(const char* function, bool toSymbol, const void* symbol, const void* other, size_t bytes,
                       size_t offset, cudaMemcpyKind kind, Stream stream = {}) {
  PointerFacts facts{};
  if (const cudaError_t error = ask(function, Request::findSymbol, &facts, symbol)) return error;
  if (kind == cudaMemcpyHostToHost || kind == (toSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
    return fail(function, cudaErrorInvalidMemcpyDirection);
  }
  const void* const variable = reinterpret_cast<void*>(facts.start + offset);  // NOLINT(performance-no-int-to-ptr)
  return copyBytes(function, toSymbol ? variable : other, toSymbol ? other : variable, bytes, kind, stream);
}

cudaError_t fill(const char* function, Side to, cudaExtent box, int value, cudaStream_t stream = nullptr) {
  return ask(function, Request::fill, to.address, to.pitch, to.slice, box.width, box.height, box.depth, value, stream);
}

// Advice on managed memory changes nothing but speed.
cudaError_t advise(const char* function, const void* pointer, size_t bytes) {
  PointerFacts facts{};
  if (const cudaError_t error = ask(function, Request::describePointer, &facts, pointer)) return error;
  const bool fits = facts.kind == MemoryKind::managed && bytes <= facts.start + facts.bytes - wordOf(pointer);
  return fits ? accept(function) : fail(function);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMalloc(void** out, size_t bytes) { return allocate(__func__, out, MemoryKind::device, bytes); }
cudaError_t cudaMallocAsync(void** out, size_t bytes, cudaStream_t /*stream*/) {
  return allocate(__func__, out, MemoryKind::device, bytes);
}
cudaError_t cudaMallocManaged(void** out, size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, out, MemoryKind::managed, bytes);
}
cudaError_t cudaMallocHost(void** out, size_t bytes) { return allocate(__func__, out, MemoryKind::pinned, bytes); }
cudaError_t cudaHostAlloc(void** out, size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, out, MemoryKind::pinned, bytes);
}
cudaError_t cudaMallocPitch(void** out, size_t* pitch, size_t width, size_t height) {
  return pitch ? ask(__func__, Request::allocate, out, MemoryKind::device, width, height, 1, pitch) : fail(__func__);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* out, cudaExtent box) {
  if (!out) return fail(__func__);
  out->xsize = box.width;
  out->ysize = box.height;
  return ask(__func__, Request::allocate, &out->ptr, MemoryKind::device, box.width, box.height, box.depth, &out->pitch);
}

cudaError_t cudaFree(void* pointer) { return ask(__func__, Request::release, pointer, MemoryKind::device, true); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
  return ask(__func__, Request::release, pointer, MemoryKind::device, false);
}
cudaError_t cudaFreeHost(void* pointer) { return ask(__func__, Request::release, pointer, MemoryKind::pinned, true); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return ask(__func__, Request::registerMemory, pointer, bytes);
}
cudaError_t cudaHostUnregister(void* pointer) {
  return ask(__func__, Request::release, pointer, MemoryKind::registered, true);
}
cudaError_t cudaHostGetDevicePointer(void** out, void* pointer, unsigned /*flags*/) {
  return ask(__func__, Request::mapPointer, out, pointer);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* out, const void* pointer) {
  PointerFacts facts{};
  if (const cudaError_t error = ask(__func__, Request::describePointer, &facts, pointer)) return error;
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
  return copy(__func__, {to, toPitch}, {from, fromPitch}, {width, height, 1}, kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(__func__, {to, toPitch}, {from, fromPitch}, {width, height, 1}, kind, stream);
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
  const cudaError_t error = ask(__func__, Request::findSymbol, &facts, symbol);
  return error ? error : give(__func__, reinterpret_cast<Word*>(address), facts.start);
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  PointerFacts facts{};
  const cudaError_t error = ask(__func__, Request::findSymbol, &facts, symbol);
  return error ? error : give(__func__, bytes, facts.bytes);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill(__func__, {to, bytes}, {bytes, 1, 1}, value); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill(__func__, {to, bytes}, {bytes, 1, 1}, value, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {to, pitch}, {width, height, 1}, value);
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return fill(__func__, {to, pitch}, {width, height, 1}, value, stream);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent box) {
  return fill(__func__, {to.ptr, to.pitch, to.pitch * to.ysize}, box, value);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent box, cudaStream_t stream) {
  return fill(__func__, {to.ptr, to.pitch, to.pitch * to.ysize}, box, value, stream);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
