#pragma once

// What the samples of a TIFF page mean. libtiff's own reader of colours gets signed samples and most kinds of alpha
// wrong, and refuses floats.

#include <tiffio.h>

#include <optional>
#include <span>

#include "app/model/image.h"

namespace gridlens {

class TiffSamples {
 public:
  // Nothing for a colour space such as YCbCr or Lab, which libtiff must convert. Throws BadInput.
  static std::optional<TiffSamples> of(TIFF* tiff);

  // The channels that make up a pixel, with alpha last. In a file with planes, each has its own.
  const std::vector<std::uint16_t>& channels() const { return channels_; }
  bool hasPlanes() const { return hasPlanes_; }
  // `rows` has the start of the same row in each of channels().
  std::array<std::uint8_t, 4> rgbaAt(std::span<const std::uint8_t* const> rows, Count x) const;

 private:
  void findAlpha(TIFF* tiff);
  void readPalette(TIFF* tiff);
  std::uint64_t bitsAt(const std::uint8_t* row, Count number) const;
  // From 0 to 1.
  double levelOf(std::uint64_t bits) const;

  std::uint16_t photometric_ = PHOTOMETRIC_MINISBLACK;
  std::uint16_t format_ = SAMPLEFORMAT_UINT;
  std::uint16_t bits_ = 1;
  std::uint16_t perPixel_ = 1;
  bool hasPlanes_ = false;
  std::uint16_t alpha_ = EXTRASAMPLE_UNSPECIFIED;
  std::vector<std::uint16_t> channels_;
  std::vector<std::array<double, 3>> palette_;
};

}  // namespace gridlens
