#include "app/model/input.h"

#include <algorithm>
#include <cmath>

#include "app/model/limits.h"

namespace gridlens {
namespace {

// Mountains and a low sun inside a white frame. Every edge thresholds to white, so a missed one stands out as a grey
// band.
int sunrise(double u, double v, double aspect) {
  if (std::min({u * aspect, (1 - u) * aspect, v, 1 - v}) < 0.04) return 255;
  if (v > 0.8 + 0.05 * std::sin(u * 9)) return 190;
  for (const auto& [middle, peak] : {std::pair{0.52, 0.5}, std::pair{0.27, 0.28}}) {
    const double ridge = peak + std::abs(u - middle) * 1.5;
    if (v <= ridge) continue;
    const bool snow = v < peak + 0.12 + 0.02 * std::sin(u * 70);
    return snow || v < ridge + 0.025 ? 240 : 35;
  }
  const double across = (u - 0.75) * aspect;
  const double down = v - 0.36;
  return across * across + down * down < 0.15 * 0.15 ? 250 : static_cast<int>(45 + 90 * v);
}

int picture(const Scene& scene, Count x, Count y) {
  const auto width = static_cast<double>(scene.width);
  const auto height = static_cast<double>(scene.height);
  const double u = (static_cast<double>(x) + 0.5) / width;
  const double v = (static_cast<double>(y) + 0.5) / height;
  switch (scene.input.pattern) {
    case Pattern::gradient: return static_cast<int>((u + v) * 128);
    case Pattern::checker: {
      const Count side = std::max<Count>(1, std::max(scene.width, scene.height) / 12);
      return (x / side + y / side) % 2 == 0 ? 225 : 30;
    }
    case Pattern::rings: {
      const double distance = std::hypot((u - 0.5) * width, (v - 0.5) * height) / std::max(width, height);
      return static_cast<int>(128 + 127 * std::cos(distance * 40));
    }
    default: return sunrise(u, v, width / height);
  }
}

// Row y of the image at the scene's size. Scaled, a pixel is the mean of those that it covers, in whole numbers, so
// that every system gives the same verdict.
template <class Read, class Write>
void sampleImageRow(const Scene& scene, Count y, Count length, Read read, Write write) {
  const Image& image = *scene.input.image;
  if (scene.input.size == ImageSize::crop || (image.width == scene.width && image.height == scene.height)) {
    const Count kept = y < image.height ? std::min(image.width, length) : 0;
    for (Count x = 0; x < kept; ++x) write(x, read(y * image.width + x));
    for (Count x = kept; x < length; ++x) write(x, 0);
    return;
  }
  const auto covered = [](Count at, Count from, Count to) {
    return std::pair{at * from / to, std::max(at * from / to + 1, (at + 1) * from / to)};
  };
  const auto [top, bottom] = covered(y, image.height, scene.height);
  for (Count x = 0; x < length; ++x) {
    const auto [left, right] = covered(x, image.width, scene.width);
    Count sum = 0;
    for (Count row = top; row < bottom; ++row) {
      for (Count column = left; column < right; ++column) sum += read(row * image.width + column);
    }
    const Count count = (bottom - top) * (right - left);
    write(x, static_cast<std::uint8_t>((sum + count / 2) / count));
  }
}

}  // namespace

std::vector<std::array<std::uint8_t, 3>> inputColorRow(const Scene& scene, Count y) {
  std::vector<std::array<std::uint8_t, 3>> row(scene.width);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    sampleImageRow(
        scene, y, scene.width, [&](Count at) { return scene.input.image->colors[at][channel]; },
        [&](Count x, std::uint8_t value) { row[x][channel] = value; });
  }
  return row;
}

Scene suitedToPhoto(Scene scene, bool mayChangeBlock) {
  constexpr Count kMostBlocksAcross = 24;
  scene.input.size = ImageSize::scale;
  // A user's kernel may be written for its block.
  if (!mayChangeBlock || !scene.isLesson() || scene.coords == Coords::flat || scene.height == 1) return scene;
  const auto crowded = [&] {
    return std::max(scene.width / scene.block.x, scene.height / scene.block.y) > kMostBlocksAcross;
  };
  for (std::uint32_t side = 8; crowded() && side * side * scene.block.z <= kMostThreadsPerBlock; side *= 2) {
    scene.block = {side, side, scene.block.z};
    if (scene.gridRule == GridRule::byHand) scene.setGrid(GridRule::ceil);
  }
  return scene;
}

void fillInputRow(const Scene& scene, Count y, std::span<std::uint8_t> row) {
  if (const Image* image = scene.input.image.get()) {
    sampleImageRow(
        scene, y % scene.height, std::ssize(row), [from = image->pixels.data()](Count at) { return from[at]; },
        [to = row.data()](Count x, std::uint8_t value) { to[x] = value; });
  } else if (scene.input.pattern == Pattern::formula) {
    auto value = static_cast<std::uint8_t>(y * scene.width * 37 + 10);
    for (std::uint8_t& pixel : row) {
      pixel = value;
      value += 37;
    }
  } else {
    for (Count x = 0; x < std::ssize(row); ++x) row[x] = static_cast<std::uint8_t>(picture(scene, x, y % scene.height));
  }
}

Task<Done> fillInput(const Scene& scene, std::uint8_t* buffer) {
  return parallelForInSlices("Filling the input…"_t, scene.rows(), (1 << 18) / scene.pitch(),
                             [&scene, buffer](Count top, Count bottom) {
                               for (Count y = top; y < bottom; ++y) {
                                 const std::span row(buffer + y * scene.pitch(), scene.pitch());
                                 fillInputRow(scene, y, row.first(scene.width));
                                 std::ranges::fill(row.subspan(scene.width), 0);
                               }
                             });
}

Image inputImage(const Scene& scene) {
  Image image{scene.width, scene.height, std::vector<std::uint8_t>(scene.width * scene.height)};
  Scene unpadded = scene;
  unpadded.depth = 1;
  unpadded.chosenPitch.reset();
  fillInput(unpadded, image.pixels.data()).finish();
  return image;
}

Scene withTypedPixels(Scene scene, Point first, std::span<const std::uint8_t> values) {
  Image image = inputImage(scene);
  const Count start = first.y * scene.width + first.x;
  scene.height = image.height = std::max(scene.height, ceilDivide(start + std::ssize(values), scene.width));
  image.pixels.resize(scene.width * scene.height);
  std::ranges::copy(values, image.pixels.begin() + start);
  scene.input = {Pattern::formula, std::make_shared<const Image>(std::move(image)), {}};
  return scene;
}

}  // namespace gridlens
