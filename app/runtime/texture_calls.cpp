// Arrays, textures and surfaces, in one and two dimensions.

#include <algorithm>

#include "copy.h"

using namespace gridlens::runtime;
using std::size_t;

namespace {

int channelsOf(const cudaChannelFormatDesc& format) { return format.w ? 4 : format.z ? 3 : format.y ? 2 : 1; }

bool isUsable(const cudaChannelFormatDesc& format) {
  const int channels = channelsOf(format);
  const bool hasSize = format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  return hasSize && channels != 3 && format.x + format.y + format.z + format.w == channels * format.x &&
         format.f <= cudaChannelFormatKindFloat;
}

cudaError_t allocateArray(const char* function, cudaArray_t* out, const cudaChannelFormatDesc* format,
                          cudaExtent extent, unsigned flags) {
  if (!out || !format || extent.width == 0) return fail(function);
  if (extent.depth > 0 && (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0) {
    return fail("cudaMalloc3DArray (3D)", cudaErrorNotSupported);
  }
  if (!isUsable(*format)) return fail(function, cudaErrorInvalidChannelDescriptor);
  cudaArray array{nullptr, *format, extent, flags};
  Allocate::Answer answer{};
  const Allocate rows{MemoryKind::device, {array.pitch(), array.rows(), array.layers()}};
  if (const cudaError_t error = fetch(function, &answer, rows)) return error;
  give(function, &array.data, answer.address);
  *out = new cudaArray(array);
  return cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return array ? give(__func__, format, array->format) : fail(__func__, cudaErrorInvalidResourceHandle);
}

cudaError_t cudaMallocArray(cudaArray_t* out, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return allocateArray(__func__, out, format, {width, height, 0}, flags);
}
cudaError_t cudaMalloc3DArray(cudaArray_t* out, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return allocateArray(__func__, out, format, extent, flags);
}
cudaError_t cudaFreeArray(cudaArray_t array) {
  const cudaError_t error = askInOrder(__func__, Release{array ? wordOf(array->data) : 0});
  if (error == cudaSuccess) delete array;
  return error;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy(__func__, {sideIn(to, x, y).address, bytes}, sideOf(from, bytes), {bytes}, kind);
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy(__func__, sideOf(to, bytes), {sideIn(from, x, y).address, bytes}, {bytes}, kind);
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return copy(__func__, sideIn(to, x, y), sideOf(from, pitch), {width, height}, kind);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(__func__, sideIn(to, x, y), sideOf(from, pitch), {width, height}, kind, stream);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return copy(__func__, sideOf(to, pitch), sideIn(from, x, y), {width, height}, kind);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* out, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const cudaResourceViewDesc* view) {
  if (!resource || !how) return fail(__func__);
  if (view) return fail("cudaResourceViewDesc", cudaErrorNotSupported);
  if (how->seamlessCubemap) return fail("cudaTextureDesc::seamlessCubemap", cudaErrorNotSupported);
  if (how->sRGB) return fail("cudaTextureDesc::sRGB", cudaErrorNotSupported);
  if (std::count(how->borderColor, how->borderColor + 4, 0.0F) != 4) {
    return fail("cudaTextureDesc::borderColor", cudaErrorNotSupported);
  }
  CreateTexture facts{};
  cudaChannelFormatDesc format{};
  if (const auto* array = resource->res.array.array; resource->resType == cudaResourceTypeArray && array) {
    facts = {wordOf(array->data), array->extent.width, array->rows(), array->pitch(), array->layers()};
    format = array->format;
  } else if (const auto& rows = resource->res.pitch2D; resource->resType == cudaResourceTypePitch2D) {
    if (rows.pitchInBytes % 32 != 0) return fail(__func__);
    facts = {wordOf(rows.devPtr), rows.width, rows.height, rows.pitchInBytes};
    format = rows.desc;
  } else if (const auto& row = resource->res.linear; resource->resType == cudaResourceTypeLinear) {
    format = row.desc;
    const size_t texelBytes = std::max(1, channelsOf(format) * format.x / 8);
    facts = {wordOf(row.devPtr), row.sizeInBytes / texelBytes, 1, row.sizeInBytes};
  } else {
    return fail(__func__);
  }
  if (!isUsable(format)) return fail(__func__, cudaErrorInvalidChannelDescriptor);
  const bool isFloat = format.f == cudaChannelFormatKindFloat;
  facts.channels = channelsOf(format);
  facts.channelBytes = format.x / 8;
  facts.channelKind = format.f;
  std::copy_n(how->addressMode, 2, facts.addressModes);
  facts.linear = how->filterMode == cudaFilterModeLinear && resource->resType != cudaResourceTypeLinear;
  facts.normalizedCoordinates = how->normalizedCoords != 0;
  facts.normalizedValues = how->readMode == cudaReadModeNormalizedFloat;
  const bool isArray = resource->resType == cudaResourceTypeArray;
  facts.normalizedCoordinates |= isArray && (resource->res.array.array->flags & cudaArrayCubemap) != 0;
  if (facts.normalizedValues && (isFloat || format.x == 32)) return fail(__func__, cudaErrorInvalidNormSetting);
  if (facts.linear && !isFloat && !facts.normalizedValues) return fail(__func__, cudaErrorInvalidFilterSetting);
  return fetch(__func__, out, facts);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return ask(__func__, DestroyTexture{texture}); }

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* out, const cudaResourceDesc* resource) {
  const cudaTextureDesc plain{};
  if (!resource || resource->resType != cudaResourceTypeArray) return fail(__func__);
  return cudaCreateTextureObject(out, resource, &plain, nullptr);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return ask(__func__, DestroyTexture{surface}); }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
