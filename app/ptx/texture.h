#pragma once

#include "app/ptx/type.h"

namespace gridlens::ptx {

// Both have CUDA's own numbers.
enum class ChannelKind : std::uint8_t { integer, natural, floating };
enum class TextureEdge : std::uint8_t { wrap, clamp, mirror, border };

struct TexelFormat {
  std::uint32_t pitch;
  std::uint8_t channels;
  std::uint8_t channelBytes;
  ChannelKind kind;
  TextureEdge edgeX : 2;
  TextureEdge edgeY : 2;
  bool linear : 1;
  bool normalizedCoordinates : 1;
  bool normalizedValues : 1;
  bool spare : 1;

  std::uint32_t bytes() const { return channels * channelBytes; }
  bool operator==(const TexelFormat&) const = default;
};

// A texture object is its position in a list of these, plus 1. Kernels read it from constant memory, as three words.
struct Texture {
  Word address = 0;  // 0 once it is destroyed
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  TexelFormat format{};

  bool operator==(const Texture&) const = default;
};
static_assert(sizeof(Texture) == 3 * sizeof(Word));

}  // namespace gridlens::ptx
