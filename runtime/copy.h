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

struct Side {
  const void* address;
  std::size_t pitch = 0;
  std::size_t slice = 0;
};

inline Side sideOf(cudaArray_const_t array, std::size_t xBytes, std::size_t y, std::size_t layer = 0) {
  if (!array) return {nullptr};
  const std::size_t pitch = array->pitch();
  return {array->data + (layer * array->rows() + y) * pitch + xBytes, pitch, pitch * array->rows()};
}

// The size of the host's allocation that starts there, if that is known to be less than needed. Otherwise 0.
std::size_t sizeIfTooShort(const void* start, std::size_t needed);

// It is asynchronous if it has a stream.
inline cudaError_t copy(const char* function, Side to, Side from, cudaExtent box, cudaMemcpyKind kind,
                        std::optional<cudaStream_t> stream = {}) {
  const auto shortSize = [&](Side side) {
    return sizeIfTooShort(side.address, (box.height - 1) * side.pitch + box.width);
  };
  return ask(function, Request::copy, to.address, to.pitch, to.slice, from.address, from.pitch, from.slice, box.width,
             box.height, box.depth, kind, stream.value_or(nullptr), stream.has_value(), shortSize(to), shortSize(from));
}

}  // namespace gridlens::runtime
