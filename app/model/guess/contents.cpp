#include <algorithm>
#include <cstring>

#include "app/base/parallel.h"
#include "app/model/guess/binding.h"
#include "app/model/guess/made_up_fill.h"
#include "app/model/input.h"

namespace gridlens {
namespace {

constexpr Count kElementsPerPiece = 1 << 16;

// Puts a picture's colours in place of its greys, in a row that has three or four numbers for each pixel.
void fillColors(const Scene& scene, Count y, const DataType& type, const BufferShape& shape, std::uint8_t* row) {
  const Count parts = std::ssize(type.components);
  if (scene.input.image->colors.empty() || parts * shape.channels < 3 || parts * shape.channels > 4) return;
  const auto colors = inputColorRow(scene, y);
  for (Count x = 0; x < scene.width; ++x) {
    for (Count i = 0; i < 3; ++i) {
      std::uint8_t* element = row + (x * shape.channels + i / parts) * type.bytes;
      type.components[i % parts].write(element, colors[x][i]);
    }
  }
}

// One pixel for each grey level. The fourth of four bytes is taken to be alpha.
std::vector<std::uint8_t> greyLevels(const Buffer& buffer) {
  const DataType& type = buffer.type;
  const Count channels = buffer.shape.channels;
  const Count bytes = type.bytes * channels;
  std::vector<std::uint8_t> levels(256 * bytes);
  for (Count level = 0; level < 256; ++level) {
    for (Count channel = 0; channel < channels; ++channel) {
      for (const Component& part : type.components) {
        part.write(&levels[level * bytes + channel * type.bytes], static_cast<double>(level));
      }
    }
    if (bytes == 4 && std::ssize(type.components) * channels == 4) levels[level * bytes + 3] = 255;
  }
  return levels;
}

void fillPixels(Scene scene, const Buffer& buffer, std::uint8_t* bytes) {
  const BufferShape& shape = buffer.shape;
  const std::vector<std::uint8_t> levels = greyLevels(buffer);
  const Count step = buffer.type.bytes * shape.channels;
  const bool repeats = scene.input.image || scene.input.pattern != Pattern::formula;
  scene.width = shape.width / shape.channels;
  scene.height = shape.height;
  parallelFor(shape.rows(), ceilDivide(kElementsPerPiece, shape.width), [&](Count top, Count bottom) {
    std::vector<std::uint8_t> row(scene.width);
    for (Count y = top; y < bottom; ++y) {
      std::uint8_t* to = bytes + y * shape.pitch * buffer.type.bytes;
      fillInputRow(scene, repeats ? y % shape.height : y, row);
      if (levels.size() == 256 && levels.back() == 255) {
        std::ranges::copy(row, to);
      } else {
        for (Count x = 0; x < scene.width; ++x) std::memcpy(to + x * step, &levels[row[x] * step], step);
      }
      if (scene.input.image) fillColors(scene, y % shape.height, buffer.type, shape, to);
    }
  });
}

// From 1 to 9, so that they serve as divisors, weights and indices alike.
void fillSeeded(const Buffer& buffer, int seed, std::uint8_t* bytes) {
  parallelFor(buffer.count(), kElementsPerPiece, [&](Count begin, Count end) {
    for (Count i = begin; i < end; ++i) {
      for (const Component& part : buffer.type.components) {
        std::uint64_t noise = (i * buffer.type.bytes + part.offset + (Count{seed} << 32)) * 0x9E3779B97F4A7C15U;
        noise = (noise ^ noise >> 29) * 0xBF58476D1CE4E5B9U;
        part.write(bytes + i * buffer.type.bytes, static_cast<double>((noise >> 40) % 9 + 1));
      }
    }
  });
}

}  // namespace

void fillBuffer(const Scene& scene, const Buffer& buffer, int number, std::uint8_t* bytes) {
  if (buffer.madeUp) return fillMadeUp(buffer, number, bytes);
  if (buffer.contents == Contents::pixels) fillPixels(scene, buffer, bytes);
  if (buffer.contents == Contents::seeded) fillSeeded(buffer, number, bytes);
}

std::vector<std::uint8_t> bytesBeforeLaunch(const Trace& trace, int number) {
  std::vector<std::uint8_t> bytes(trace.buffers[number].bytes());
  fillBuffer(trace.scene, trace.buffers[number], number, bytes.data());
  return bytes;
}

}  // namespace gridlens
