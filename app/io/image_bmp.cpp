// BMP as Windows and OS/2 write it: palettes, runs, bit fields, and a PNG or JPEG inside.

#include <algorithm>
#include <bit>

#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

using BmpColor = std::array<std::uint8_t, 4>;  // RGBA

enum class BmpPacking : std::uint8_t { plain, runsOf8, runsOf4, fields, jpeg, png, fieldsWithAlpha };

constexpr Count kBmpInfoStart = 14;
// The lengths of the info header, by which its versions are told apart.
constexpr Count kBmpCoreInfo = 12;
constexpr Count kBmpUsualInfo = 40;
constexpr Count kBmpInfoWithAlpha = 56;
constexpr Count kBmpOs2Info = 64;

class BmpReader {
 public:
  explicit BmpReader(std::string_view bytes)
      : bytes_(bytes), pixelsStart_(numberAt(10, 4)), infoBytes_(numberAt(kBmpInfoStart, 4)) {}

  Image read() {
    const bool isCore = infoBytes_ == kBmpCoreInfo;
    const Count width = isCore ? numberAt(18, 2) : signedAt(18);
    const Count height = isCore ? numberAt(20, 2) : signedAt(22);
    requireImageFits(width, std::abs(height));
    bits_ = numberAt(isCore ? 24 : 28, 2);
    topRowFirst_ = height < 0;
    if (infoBytes_ < kBmpCoreInfo || pixelsStart_ < kBmpInfoStart + infoBytes_) throw imageDamaged();
    if (pixelsStart_ > std::ssize(bytes_)) throw imageCutOff();

    const BmpPacking packing = readPacking();
    if (packing == BmpPacking::jpeg) return decodeJpeg(bytes_.substr(pixelsStart_));
    if (packing == BmpPacking::png) return decodePng(bytes_.substr(pixelsStart_));
    if (bits_ <= 8) readPalette();
    if (bits_ > 8) readMasks(packing);
    image_ = blankImage(width, std::abs(height));
    if (packing == BmpPacking::runsOf8 || packing == BmpPacking::runsOf4) {
      readRuns();
    } else {
      readRows();
    }
    return std::move(image_);
  }

 private:
  std::uint32_t numberAt(Count offset, Count size) const {
    if (offset + size > std::ssize(bytes_)) throw imageCutOff();
    std::uint32_t number = 0;
    for (Count i = size - 1; i >= 0; --i) number = number << 8 | static_cast<std::uint8_t>(bytes_[offset + i]);
    return number;
  }

  Count signedAt(Count offset) const { return static_cast<std::int32_t>(numberAt(offset, 4)); }

  // OS/2 may end the header early, and the fields that it leaves out are 0.
  std::uint32_t infoAt(Count offset) const { return offset + 4 > kBmpInfoStart + infoBytes_ ? 0 : numberAt(offset, 4); }

  BmpPacking readPacking() const {
    const std::uint32_t number = infoAt(30);
    // OS/2 gives the later numbers other meanings.
    const bool isOs2 = infoBytes_ < kBmpUsualInfo || infoBytes_ == kBmpOs2Info;
    if (number > static_cast<std::uint32_t>(isOs2 ? BmpPacking::runsOf4 : BmpPacking::fieldsWithAlpha))
      throw imageUnreadable("its compression number {0} is not supported"_t(Count{number}));
    const auto packing = static_cast<BmpPacking>(number);
    if (!suitsBits(packing)) throw imageDepthUnknown(bits_);
    return packing;
  }

  bool suitsBits(BmpPacking packing) const {
    const bool isDirect = bits_ == 16 || bits_ == 24 || bits_ == 32;
    switch (packing) {
      case BmpPacking::plain: return isDirect || bits_ == 1 || bits_ == 2 || bits_ == 4 || bits_ == 8;
      case BmpPacking::runsOf8: return bits_ == 8;
      case BmpPacking::runsOf4: return bits_ == 4;
      case BmpPacking::fields:
      case BmpPacking::fieldsWithAlpha: return isDirect;
      default: return true;
    }
  }

  void readPalette() {
    const Count start = kBmpInfoStart + infoBytes_;
    const Count entryBytes = infoBytes_ == kBmpCoreInfo ? 3 : 4;
    const Count entries = std::min(Count{1} << bits_, (pixelsStart_ - start) / entryBytes);
    if (entries == 0) throw imageDamaged();
    palette_.fill({0, 0, 0, 255});
    for (Count i = 0; i < entries; ++i) {
      for (int channel = 0; channel < 3; ++channel)
        palette_[i][channel] = static_cast<std::uint8_t>(numberAt(start + i * entryBytes + 2 - channel, 1));
    }
  }

  // Only a mask makes alpha. Without one, the fourth byte of a pixel holds whatever the writer left there.
  void readMasks(BmpPacking packing) {
    if (packing == BmpPacking::plain) {
      masks_ = bits_ == 16 ? decltype(masks_){0x7C00, 0x3E0, 0x1F, 0} : decltype(masks_){0xFF0000, 0xFF00, 0xFF, 0};
      return;
    }
    const bool hasAlpha = packing == BmpPacking::fieldsWithAlpha || infoBytes_ >= kBmpInfoWithAlpha;
    for (int i = 0; i < (hasAlpha ? 4 : 3); ++i) masks_[i] = numberAt(kBmpInfoStart + kBmpUsualInfo + 4 * i, 4);
  }

  // Pixel number `x` of those that start at the byte `start`.
  BmpColor colorAt(Count start, Count x) const {
    if (bits_ <= 8) {
      const Count bit = x * bits_;
      return palette_[numberAt(start + bit / 8, 1) >> (8 - bits_ - bit % 8) & ((1U << bits_) - 1)];
    }
    const std::uint32_t pixel = numberAt(start + x * (bits_ / 8), bits_ / 8);
    BmpColor color{0, 0, 0, 255};
    for (int i = 0; i < 4; ++i) {
      if (masks_[i] == 0) continue;
      const int shift = std::countr_zero(masks_[i]);
      const Count most = masks_[i] >> shift;
      const Count value = (pixel & masks_[i]) >> shift;
      color[i] = static_cast<std::uint8_t>(most == 255 ? value : (value * 255 + most / 2) / most);
    }
    return color;
  }

  // Runs may reach into a row's padding.
  void put(Count x, Count row, const BmpColor& color) {
    if (x >= image_.width) return;
    setPixel(image_, (topRowFirst_ ? row : image_.height - 1 - row) * image_.width + x, color.data());
  }

  void readRows() {
    const Count rowBytes = ceilDivide(image_.width * bits_, 32) * 4;
    for (Count row = 0; row < image_.height; ++row) {
      for (Count x = 0; x < image_.width; ++x) put(x, row, colorAt(pixelsStart_ + row * rowBytes, x));
    }
  }

  void readRuns() {
    enum Escape : std::uint8_t { endOfRow, endOfImage, jump };
    // What the runs jump over has the first colour.
    setPixel(image_, 0, palette_[0].data());
    std::ranges::fill(image_.pixels, std::uint8_t{image_.pixels[0]});
    std::ranges::fill(image_.colors, std::array(image_.colors[0]));
    Count next = pixelsStart_;
    for (Count x = 0, row = 0; row < image_.height - (x < image_.width ? 0 : 1);) {
      const Count repeats = numberAt(next, 1);
      const Count code = numberAt(next + 1, 1);
      next += 2;
      if (repeats > 0) {
        for (Count i = 0; i < repeats; ++i) put(x++, row, colorAt(next - 1, i % (8 / bits_)));
      } else if (code == endOfRow) {
        x = 0;
        ++row;
      } else if (code == endOfImage) {
        return;
      } else if (code == jump) {
        x += numberAt(next, 1);
        row += numberAt(next + 1, 1);
        next += 2;
      } else {
        for (Count i = 0; i < code; ++i) put(x++, row, colorAt(next, i));
        next += ceilDivide(code * bits_, 16) * 2;
      }
    }
  }

  std::string_view bytes_;
  Count pixelsStart_;
  Count infoBytes_;
  Count bits_ = 0;
  bool topRowFirst_ = false;
  std::array<BmpColor, 256> palette_{};
  std::array<std::uint32_t, 4> masks_{};
  Image image_;
};

}  // namespace

Image decodeBmp(std::string_view bytes) { return BmpReader(bytes).read(); }

}  // namespace gridlens
