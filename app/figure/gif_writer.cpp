#include "app/figure/gif_writer.h"

#include <gif_lib.h>

#include <bit>
#include <cmath>
#include <unordered_map>

namespace gridlens {
namespace {

constexpr int kGifColors = 256;

void requireGif(int result) {
  if (result == GIF_ERROR) throw std::bad_alloc();  // it writes to memory
}

CellRange changedPart(const FigurePixels& frame, const std::vector<Color>& before) {
  if (before.empty()) return {0, 0, frame.width, frame.height};
  CellRange changed{frame.width, frame.height, 0, 0};
  for (Count y = 0; y < frame.height; ++y) {
    for (Count x = 0; x < frame.width; ++x) {
      if (frame.pixels[y * frame.width + x] == before[y * frame.width + x]) continue;
      changed = {std::min(changed.x0, x), std::min(changed.y0, y), std::max(changed.x1, x + 1), y + 1};
    }
  }
  return changed.x1 == 0 ? CellRange{0, 0, 1, 1} : changed;
}

struct Quantised {
  std::array<GifColorType, kGifColors> colors{};
  std::unordered_map<std::uint32_t, GifPixelType> indexOf;
};

// Takes, again and again, the colour that is served worst. So flat areas keep their exact colours from frame to frame,
// which a median cut does not, and one missed pixel keeps its orange.
Quantised quantise(std::span<const Color> pixels) {
  struct Shade {
    Color color;
    double weight;
    double error = 1e9;
    GifPixelType index = 0;
  };
  std::unordered_map<std::uint32_t, Count> counts;
  for (const Color pixel : pixels) ++counts[std::bit_cast<std::uint32_t>(pixel)];
  std::vector<Shade> shades;
  shades.reserve(counts.size());
  for (const auto& [color, count] : counts) shades.push_back({std::bit_cast<Color>(color), static_cast<double>(count)});
  std::ranges::sort(shades, {}, [](const Shade& shade) { return std::bit_cast<std::uint32_t>(shade.color); });
  Quantised result;
  for (int index = 0; index < kGifColors; ++index) {
    const Color chosen =
        std::ranges::max_element(shades, {}, [](const Shade& shade) { return shade.error * shade.weight; })->color;
    result.colors.at(index) = {chosen.r, chosen.g, chosen.b};
    for (Shade& shade : shades) {
      const auto square = [](int difference) { return difference * difference; };
      const double error =
          square(shade.color.r - chosen.r) + square(shade.color.g - chosen.g) + square(shade.color.b - chosen.b);
      if (error < shade.error) shade = {shade.color, shade.weight, error, static_cast<GifPixelType>(index)};
    }
  }
  for (const Shade& shade : shades) result.indexOf[std::bit_cast<std::uint32_t>(shade.color)] = shade.index;
  return result;
}

int appendGifBytes(GifFileType* gif, const GifByteType* data, int size) {
  try {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
    return size;
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

void startGif(GifFileType* gif, const FigurePixels& frame) {
  EGifSetGifVersion(gif, true);
  requireGif(EGifPutScreenDesc(gif, static_cast<int>(frame.width), static_cast<int>(frame.height), 8, 0, nullptr));
  constexpr std::string_view kLoopExtension = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  requireGif(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  requireGif(EGifPutExtensionBlock(gif, kLoopExtension.size(),
                                   kLoopExtension.data()));  // NOLINT(bugprone-suspicious-stringview-data-usage)
  requireGif(EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()));
  requireGif(EGifPutExtensionTrailer(gif));
}

}  // namespace

GifWriter::GifWriter() : gif_(EGifOpen(&bytes_, appendGifBytes, nullptr)) {
  if (!gif_) throw std::bad_alloc();
}

GifWriter::~GifWriter() { EGifCloseFile(gif_, nullptr); }

void GifWriter::add(FigurePixels frame, int delay) {
  if (shown_.empty()) startGif(gif_, frame);
  const auto [left, top, right, bottom] = changedPart(frame, shown_);
  std::vector<Color> part;
  for (Count y = top; y < bottom; ++y)
    std::copy_n(frame.pixels.begin() + y * frame.width + left, right - left, std::back_inserter(part));
  Quantised quantised = quantise(part);
  std::vector<GifPixelType> indices;
  indices.reserve(part.size());
  for (const Color pixel : part) indices.push_back(quantised.indexOf[std::bit_cast<std::uint32_t>(pixel)]);

  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  requireGif(EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE,
                              static_cast<int>(EGifGCBToExtension(&control, extension.data())), extension.data()));
  const ColorMapObject colors{kGifColors, 8, false, quantised.colors.data()};
  requireGif(EGifPutImageDesc(gif_, static_cast<int>(left), static_cast<int>(top), static_cast<int>(right - left),
                              static_cast<int>(bottom - top), false, &colors));
  requireGif(EGifPutLine(gif_, indices.data(), static_cast<int>(indices.size())));
  shown_ = std::move(frame.pixels);
}

std::string GifWriter::finish() {
  requireGif(EGifCloseFile(std::exchange(gif_, nullptr), nullptr));
  return std::move(bytes_);
}

}  // namespace gridlens
