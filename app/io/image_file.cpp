#include "app/io/image_file.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/image_decoders.h"
#include "app/model/code/package.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

using namespace std::string_view_literals;

// Holds the largest image as a 16-bit PPM.
constexpr std::size_t kLargestFile = std::size_t{512} << 20;

struct Format {
  std::string_view name;
  std::size_t offset;
  std::string_view signature;
  Image (*decode)(std::string_view bytes) = nullptr;  // null for those that are only named in a refusal
};

// clang-format off
constexpr Format kFormats[] = {
    {"PNG", 0, "\x89PNG", decodePng},   {"JPEG", 0, "\xFF\xD8", decodeJpeg},
    {"BMP", 0, "BM", decodeBmp},        {"GIF", 0, "GIF8", decodeGif},      {"WebP", 8, "WEBP", decodeWebp},
    {"TIFF", 0, "II*\0"sv, decodeTiff}, {"TIFF", 0, "MM\0*"sv, decodeTiff},
    {"TIFF", 0, "II+\0"sv, decodeTiff}, {"TIFF", 0, "MM\0+"sv, decodeTiff},
    {"PGM", 0, "P2", decodePnm}, {"PGM", 0, "P5", decodePnm}, {"PPM", 0, "P3", decodePnm}, {"PPM", 0, "P6", decodePnm},
    {"HEIC", 4, "ftyphe"},    {"HEIC", 4, "ftypmif1"}, {"AVIF", 4, "ftypavi"},     {"ICO", 0, "\0\0\1\0"sv},
    {"JPEG 2000", 4, "jP  "}, {"JPEG XL", 4, "JXL "},  {"JPEG XL", 0, "\xFF\x0A"}, {"PSD", 0, "8BPS"},
    {"PDF", 0, "%PDF"},       {"SVG", 0, "<svg"},      {"XML", 0, "<?xml"},        {"HTML", 0, "<!DOCTYPE html"},
    {"PBM", 0, "P1"},         {"PBM", 0, "P4"},        {"PAM", 0, "P7"},
};
// clang-format on

const Format* formatOf(std::string_view bytes) {
  const auto* found = std::ranges::find_if(kFormats, [&](const Format& format) {
    return bytes.size() > format.offset && bytes.substr(format.offset).starts_with(format.signature);
  });
  return found == std::end(kFormats) ? nullptr : found;
}

Image decode(std::string_view bytes) {
  if (bytes.empty()) throw BadInput("the file is empty"_t);
  const Format* format = formatOf(bytes);
  if (!format) throw BadInput("this is not a PNG, JPEG, BMP, GIF, WebP, TIFF, PGM or PPM image"_t);
  if (!format->decode) throw BadInput("{0} files cannot be opened; save the picture as PNG or JPEG"_t(format->name));
  Image image = format->decode(bytes);
  const auto isGrey = [](const auto& rgb) { return rgb[0] == rgb[1] && rgb[1] == rgb[2]; };
  if (std::ranges::all_of(image.colors, isGrey)) image.colors = decltype(image.colors)();
  return image;
}

}  // namespace

Image blankImage(Count width, Count height) {
  requireImageFits(width, height);
  Image image{width, height};
  image.pixels.resize(width * height, 255);
  image.colors.resize(width * height, {255, 255, 255});
  return image;
}

void setPixel(Image& image, Count at, const std::uint8_t* rgba) {
  const auto overWhite = [alpha = rgba[3]](int value) {
    return static_cast<std::uint8_t>((value * alpha + 255 * (255 - alpha) + 127) / 255);
  };
  // The weights of ITU-R BT.601, which JPEG uses too, so that a picture has the same greys in every format.
  image.pixels[at] = overWhite((299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2] + 500) / 1000);
  image.colors[at] = {overWhite(rgba[0]), overWhite(rgba[1]), overWhite(rgba[2])};
}

void requireImageFits(Count width, Count height) {
  if (width < 1 || height < 1) throw BadInput("the image has no pixels"_t);
  if (width > kMostElements / height) {
    throw BadInput("the image is too large: {0}x{1} is more than {2} pixels"_t(width, height, grouped(kMostElements)));
  }
}

BadInput imageCutOff() { return BadInput("the file is cut off before the end of the image"_t); }

BadInput imageDamaged() { return imageUnreadable("its data is damaged"_t); }

BadInput imageDepthUnknown(Count bits) { return imageUnreadable("a depth of {0} bits is not supported"_t(bits)); }

BadInput imageUnreadable(const Phrase& why) { return BadInput("the image cannot be read ({0})"_t(why)); }

std::vector<std::string> imageExtensions() {
  return {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".pgm", ".ppm", ".pnm"};
}

bool isImageFile(const Path& path) {
  if (std::ranges::count(imageExtensions(), extensionOf(path)) > 0) return true;
  return extensionOf(path) != ".toml" && !isPublishedFile(path) && formatOf(startOfFile(path, 16));
}

Image loadImage(const Path& path) {
  const std::string bytes = isPacked(path) ? packedImage(path) : readFile(path, kLargestFile);
  try {
    return decode(bytes);
  } catch (const BadInput& failure) {
    throw fileError(path, failure.message());
  }
}

}  // namespace gridlens
