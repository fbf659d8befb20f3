#include "app/io/image_file.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/image_decoders.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

using namespace std::string_view_literals;

// Holds the largest image as a 16-bit PPM.
constexpr std::size_t kLargestFile = std::size_t{512} << 20;

struct Signature {
  std::string_view format;
  std::size_t offset;
  std::string_view bytes;
};

constexpr Signature kOtherFormats[] = {
    {"WebP", 8, "WEBP"},      {"HEIC", 4, "ftyphe"},  {"HEIC", 4, "ftypmif1"},    {"AVIF", 4, "ftypavi"},
    {"GIF", 0, "GIF8"},       {"BMP", 0, "BM"},       {"TIFF", 0, "II*\0"sv},     {"TIFF", 0, "MM\0*"sv},
    {"JPEG 2000", 4, "jP  "}, {"JPEG XL", 4, "JXL "}, {"JPEG XL", 0, "\xFF\x0A"}, {"PSD", 0, "8BPS"},
    {"PDF", 0, "%PDF"},       {"SVG", 0, "<svg"},     {"XML", 0, "<?xml"},        {"HTML", 0, "<!DOCTYPE html"},
    {"PBM", 0, "P1"},         {"PBM", 0, "P4"},       {"PAM", 0, "P7"},           {"ICO", 0, "\0\0\1\0"sv},
};

Image decode(std::string_view bytes) {
  if (bytes.empty()) throw BadInput("the file is empty"_t);
  if (bytes.starts_with("\x89PNG")) return decodePng(bytes);
  if (bytes.starts_with("\xFF\xD8")) return decodeJpeg(bytes);
  for (const char* magic : {"P2", "P3", "P5", "P6"}) {
    if (bytes.starts_with(magic)) return decodePnm(bytes);
  }
  for (const Signature& other : kOtherFormats) {
    if (bytes.size() > other.offset && bytes.substr(other.offset).starts_with(other.bytes)) {
      throw BadInput("{0} files cannot be opened; save the picture as PNG or JPEG"_t(other.format));
    }
  }
  throw BadInput("this is not a PNG, JPEG, PGM or PPM image"_t);
}

}  // namespace

void requireImageFits(Count width, Count height) {
  if (width < 1 || height < 1) throw BadInput("the image has no pixels"_t);
  if (width > kMostElements / height) {
    throw BadInput("the image is too large: {0}x{1} is more than {2} pixels"_t(width, height, grouped(kMostElements)));
  }
}

BadInput imageCutOff() { return BadInput("the file is cut off before the end of the image"_t); }

BadInput imageUnreadable(const Phrase& why) { return BadInput("the image cannot be read ({0})"_t(why)); }

Image loadImage(const Path& path) {
  const std::string bytes = readFile(path, kLargestFile);
  try {
    return decode(bytes);
  } catch (const BadInput& failure) {
    throw fileError(path, failure.message());
  }
}

}  // namespace gridlens
