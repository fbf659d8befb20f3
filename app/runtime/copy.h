#pragma once

#include <optional>

#include "connection.h"

// Rows in device memory.
struct cudaArray {
  char* data;
  cudaChannelFormatDesc format;
  cudaExtent extent;  // in texels, as it was asked for
  unsigned flags;

  std::size_t texelBytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  std::size_t pitch() const { return extent.width * texelBytes(); }
  std::size_t rows() const { return extent.height == 0 ? 1 : extent.height; }
  std::size_t layers() const { return extent.depth == 0 ? 1 : extent.depth; }
};

namespace gridlens::runtime {

using Stream = std::optional<cudaStream_t>;  // a call that has one is asynchronous

inline Side sideOf(const void* start, std::size_t pitch, std::size_t slice = 0) {
  return {wordOf(start), pitch, slice};
}

inline Side sideIn(cudaArray_const_t array, std::size_t xBytes, std::size_t y, std::size_t layer = 0) {
  if (!array) return {};
  const std::size_t pitch = array->pitch();
  return sideOf(array->data + (layer * array->rows() + y) * pitch + xBytes, pitch, pitch * array->rows());
}

// Before memory is freed that may have come from a pool.
void leavePool(const void* pointer);

// What the host's array or allocation has from there on, if that is known to be less than needed. Otherwise 0.
std::size_t sizeIfTooShort(Word address, std::size_t needed);

inline cudaError_t copy(const char* function, Side to, Side from, Box box, cudaMemcpyKind kind, Stream stream = {}) {
  for (Side* side : {&to, &from}) {
    side->objectBytes = sizeIfTooShort(side->address, (box.rows - 1) * side->pitch + box.bytes);
  }
  return askInOrder(function, Copy{to, from, box, static_cast<Direction>(kind), wordOf(stream.value_or(nullptr)),
                                   stream.has_value()});
}

}  // namespace gridlens::runtime
