#include "app/io/image_tiff_samples.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

// 0 for a colour space that is left to libtiff.
std::uint16_t colorChannelsOf(std::uint16_t photometric) {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE: return 1;
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
  }
}

double floatOfBits(std::uint64_t bits, int size) {
  if (size == 64) return std::bit_cast<double>(bits);
  if (size == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const int fractionBits = size == 16 ? 10 : 16;
  const int bias = size == 16 ? 15 : 63;
  const int exponent = static_cast<int>(bits >> fractionBits) & (2 * bias + 1);
  const auto fraction = static_cast<int>(bits & ((1U << fractionBits) - 1));
  if (exponent == 2 * bias + 1 && fraction != 0) return NAN;
  const double magnitude =
      std::ldexp(fraction + (exponent > 0 ? 1 << fractionBits : 0), std::max(exponent, 1) - bias - fractionBits);
  return bits >> (size - 1) != 0 ? -magnitude : magnitude;
}

}  // namespace

std::optional<TiffSamples> TiffSamples::of(TIFF* tiff) {
  TiffSamples samples;
  std::uint16_t planes = PLANARCONFIG_CONTIG;
  std::uint16_t inks = INKSET_CMYK;
  if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &samples.photometric_)) return std::nullopt;
  TIFFGetField(tiff, TIFFTAG_SAMPLEFORMAT, &samples.format_);
  TIFFGetField(tiff, TIFFTAG_BITSPERSAMPLE, &samples.bits_);
  TIFFGetField(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples.perPixel_);
  TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &planes);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_INKSET, &inks);
  samples.hasPlanes_ = planes == PLANARCONFIG_SEPARATE;
  const std::uint16_t colors = colorChannelsOf(samples.photometric_);
  if (colors == 0 || colors > samples.perPixel_ || (colors == 4 && inks != INKSET_CMYK)) return std::nullopt;
  if (samples.format_ > SAMPLEFORMAT_VOID) throw imageUnreadable("its samples are complex numbers"_t);

  const int bits = samples.bits_;
  const bool isPalette = samples.photometric_ == PHOTOMETRIC_PALETTE;
  const bool isWide = bits == 16 || bits == 24 || bits == 32 || bits == 64;
  if ((!isWide && (samples.format_ == SAMPLEFORMAT_IEEEFP || bits < 1 || bits > 32)) || (isPalette && bits > 16))
    throw imageDepthUnknown(bits);
  for (std::uint16_t channel = 0; channel < colors; ++channel) samples.channels_.push_back(channel);
  samples.findAlpha(tiff);
  if (isPalette) samples.readPalette(tiff);
  return samples;
}

void TiffSamples::findAlpha(TIFF* tiff) {
  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds) && photometric_ == PHOTOMETRIC_RGB && perPixel_ == 4) {
    // Some programs write RGBA and do not say so.
    alpha_ = EXTRASAMPLE_UNASSALPHA;
    channels_.push_back(3);
  }
  for (int extra = 0; extra < extras && alpha_ == EXTRASAMPLE_UNSPECIFIED; ++extra) {
    const int channel = perPixel_ - extras + extra;
    if (kinds[extra] == EXTRASAMPLE_UNSPECIFIED || channel < std::ssize(channels_)) continue;
    alpha_ = kinds[extra];
    channels_.push_back(static_cast<std::uint16_t>(channel));
  }
}

void TiffSamples::readPalette(TIFF* tiff) {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (!TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue)) throw imageDamaged();
  const int entries = 1 << bits_;
  // Old programs wrote 8-bit colours into the 16-bit entries.
  double white = 255;
  for (int i = 0; i < entries; ++i) {
    if (std::max({red[i], green[i], blue[i]}) > 255) white = 65535;
  }
  for (int i = 0; i < entries; ++i) palette_.push_back({red[i] / white, green[i] / white, blue[i] / white});
}

// libtiff has put samples of whole bytes into the machine's order. Others are packed from the highest bit down.
std::uint64_t TiffSamples::bitsAt(const std::uint8_t* row, Count number) const {
  static_assert(std::endian::native == std::endian::little);
  if (bits_ == 8) return row[number];
  std::uint64_t value = 0;
  if (bits_ % 8 == 0) {
    std::memcpy(&value, row + number * (bits_ / 8), bits_ / 8);
    return value;
  }
  const Count end = (number + 1) * bits_;
  for (Count byte = (end - bits_) / 8; byte * 8 < end; ++byte) value = value << 8 | row[byte];
  return value >> (-end & 7) & (UINT64_MAX >> (64 - bits_));
}

double TiffSamples::levelOf(std::uint64_t bits) const {
  if (format_ == SAMPLEFORMAT_IEEEFP) {
    const double value = floatOfBits(bits, bits_);
    return value > 0 ? std::min(value, 1.0) : 0;  // NaN is 0 too
  }
  if (format_ == SAMPLEFORMAT_INT) bits ^= std::uint64_t{1} << (bits_ - 1);
  return static_cast<double>(bits) / static_cast<double>(UINT64_MAX >> (64 - bits_));
}

std::array<std::uint8_t, 4> TiffSamples::rgbaAt(std::span<const std::uint8_t* const> rows, Count x) const {
  const auto stored = [&](std::size_t i) { return bitsAt(rows[i], hasPlanes_ ? x : x * perPixel_ + channels_[i]); };
  const double opacity = alpha_ == EXTRASAMPLE_UNSPECIFIED ? 1 : levelOf(stored(channels_.size() - 1));
  const auto unmultiplied = [&](double value) {
    return alpha_ == EXTRASAMPLE_ASSOCALPHA && opacity > 0 ? std::min(value / opacity, 1.0) : value;
  };
  const auto level = [&](std::size_t i) { return unmultiplied(levelOf(stored(i))); };
  std::array<double, 3> rgb{};
  switch (photometric_) {
    case PHOTOMETRIC_MINISWHITE: rgb.fill(1 - level(0)); break;
    case PHOTOMETRIC_MINISBLACK: rgb.fill(level(0)); break;
    case PHOTOMETRIC_PALETTE: std::ranges::transform(palette_[stored(0)], rgb.begin(), unmultiplied); break;
    case PHOTOMETRIC_RGB: rgb = {level(0), level(1), level(2)}; break;
    default:
      for (std::size_t ink = 0; ink < 3; ++ink) rgb[ink] = (1 - level(ink)) * (1 - level(3));
  }
  const auto byteOf = [](double value) { return static_cast<std::uint8_t>((static_cast<int>(value * 510) + 1) / 2); };
  return {byteOf(rgb[0]), byteOf(rgb[1]), byteOf(rgb[2]), byteOf(opacity)};
}

}  // namespace gridlens
