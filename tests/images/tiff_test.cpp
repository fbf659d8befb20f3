#include <gtest/gtest.h>
#include <tiffio.h>

#include <bit>
#include <cmath>

#include "app/io/image_file.h"
#include "tests/images/sample_files.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

using TiffValues = std::vector<std::uint64_t>;

struct TiffFile {
  TiffValues samples;  // pixel after pixel
  int bits = 8;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int perPixel = 1;
  std::vector<std::uint16_t> extras;
  int format = SAMPLEFORMAT_UINT;
  int height = 1;
  bool planar = false;
  bool tiled = false;
  bool bigEndian = false;
  int compression = COMPRESSION_NONE;
  std::vector<std::uint16_t> palette;  // of greys

  int width() const { return static_cast<int>(samples.size()) / perPixel / height; }

  Bytes packed(int plane, int left, int top, int columns, int rows) const {
    Bytes bytes;
    for (int y = top; y < top + rows; ++y) {
      int used = 0;
      for (int i = left * perPixel + plane; i < (left + columns) * perPixel; i += planar ? perPixel : 1) {
        const std::uint64_t value = y < height && i < width() * perPixel ? samples[y * width() * perPixel + i] : 0;
        for (int bit = 0; bit < bits; ++bit, ++used) {
          if (used % 8 == 0) bytes.push_back(0);
          const int from = bits % 8 == 0 ? bit ^ 7 : bits - 1 - bit;
          bytes.back() |= static_cast<std::uint8_t>((value >> from & 1) << (7 - used % 8));
        }
      }
    }
    return bytes;
  }

  Image loaded() const {
    constexpr int kTile = 16;
    const Scratch scratch;
    TIFF* tiff = TIFFOpen((scratch / "picture").c_str(), bigEndian ? "wb" : "wl");
    for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, width()},
                                     {TIFFTAG_IMAGELENGTH, height},
                                     {TIFFTAG_BITSPERSAMPLE, bits},
                                     {TIFFTAG_SAMPLESPERPIXEL, perPixel},
                                     {TIFFTAG_SAMPLEFORMAT, format},
                                     {TIFFTAG_PHOTOMETRIC, photometric},
                                     {TIFFTAG_COMPRESSION, compression},
                                     {TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
                                     {tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kTile}}) {
      TIFFSetField(tiff, tag, value);
    }
    if (tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kTile);
    if (photometric == PHOTOMETRIC_YCBCR) TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    if (!extras.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    if (!palette.empty()) TIFFSetField(tiff, TIFFTAG_COLORMAP, palette.data(), palette.data(), palette.data());
    std::uint32_t number = 0;
    for (int plane = 0; plane < (planar ? perPixel : 1); ++plane) {
      for (int top = 0; top < height; top += kTile) {
        for (int left = 0; left < width(); left += tiled ? kTile : width()) {
          Bytes part = packed(plane, left, top, tiled ? kTile : width(), tiled ? kTile : std::min(kTile, height - top));
          (tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number++, part.data(), std::ssize(part));
        }
      }
    }
    TIFFClose(tiff);
    return loadImage(scratch / "picture");
  }

  Bytes greys() const { return loaded().pixels; }
};

TEST(Tiff, EveryDepthAndLayoutGivesTheSamePicture) {
  constexpr int kWidth = 19;
  constexpr int kHeight = 18;
  for (const int bits : {1, 2, 4, 8, 12, 16, 24, 32, 64}) {
    TiffFile file{{}, bits, PHOTOMETRIC_RGB, 4, {EXTRASAMPLE_UNASSALPHA}, SAMPLEFORMAT_UINT, kHeight};
    std::mt19937 random(bits);
    const std::uint64_t levels = bits == 1 ? 1 : 3;
    Bytes rgba;
    for (int i = 0; i < kWidth * kHeight * 4; ++i) {
      const std::uint64_t level = random() % (levels + 1);
      file.samples.push_back((UINT64_MAX >> (64 - bits)) / levels * level);
      rgba.push_back(static_cast<std::uint8_t>(255 / levels * level));
    }
    const Image expected = load(encodePng(kWidth, kHeight, rgba));
    for (int layout = 0; layout < 16; ++layout) {
      file.planar = layout & 1;
      file.tiled = layout & 2;
      file.bigEndian = layout & 4;
      file.compression = layout & 8 ? COMPRESSION_LZW : COMPRESSION_NONE;
      EXPECT_TRUE(file.loaded() == expected) << bits << " bits, layout " << layout;
    }
  }
}

TEST(Tiff, LaysGreyWithAlphaOverWhite) {
  EXPECT_EQ((TiffFile{{127, 128}, 8, PHOTOMETRIC_MINISBLACK, 2, {EXTRASAMPLE_UNASSALPHA}}.greys()), Bytes{191});
  EXPECT_EQ((TiffFile{{0x7F7F, 0x8080}, 16, PHOTOMETRIC_MINISBLACK, 2, {EXTRASAMPLE_UNASSALPHA}}.greys()), Bytes{191});
  EXPECT_EQ((TiffFile{{128, 128}, 8, PHOTOMETRIC_MINISWHITE, 2, {EXTRASAMPLE_UNASSALPHA}}.greys()), Bytes{191});
  EXPECT_EQ((TiffFile{{64, 128, 0, 0}, 8, PHOTOMETRIC_MINISBLACK, 2, {EXTRASAMPLE_ASSOCALPHA}}.greys()),
            (Bytes{191, 255}));
}

TEST(Tiff, OnlyAnExtraSampleThatIsCalledAlphaIsAlpha) {
  EXPECT_EQ((TiffFile{{40, 0}, 8, PHOTOMETRIC_MINISBLACK, 2, {EXTRASAMPLE_UNSPECIFIED}}.greys()), Bytes{40});
  EXPECT_EQ((TiffFile{{40, 40, 40, 0}, 8, PHOTOMETRIC_RGB, 4, {EXTRASAMPLE_UNSPECIFIED}}.greys()), Bytes{40});
  TiffFile file{{127, 0, 128}, 8, PHOTOMETRIC_MINISBLACK, 3, {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA}};
  EXPECT_EQ(file.greys(), Bytes{191});
  file.planar = true;
  EXPECT_EQ(file.greys(), Bytes{191});
}

TEST(Tiff, AFourthSampleOfRgbWithNoDescriptionIsAlpha) {
  EXPECT_EQ((TiffFile{{127, 127, 127, 128}, 8, PHOTOMETRIC_RGB, 4}.greys()), Bytes{191});
}

TEST(Tiff, SignedSamplesRunFromTheLeastToTheMost) {
  for (const int bits : {8, 16, 32}) {
    const std::uint64_t least = std::uint64_t{1} << (bits - 1);
    EXPECT_EQ(
        (TiffFile{.samples = {least, UINT64_MAX, 0, least - 1}, .bits = bits, .format = SAMPLEFORMAT_INT}.greys()),
        (Bytes{0, 127, 128, 255}));
  }
}

TEST(Tiff, FloatsRunFromZeroToOne) {
  TiffValues singles;
  TiffValues doubles;
  for (const float value : {-1.0F, 0.25F, 1.0F, 2.0F, NAN}) {
    singles.push_back(std::bit_cast<std::uint32_t>(value));
    doubles.push_back(std::bit_cast<std::uint64_t>(double{value}));
  }
  for (const auto& [bits, samples] : {std::pair{16, TiffValues{0xBC00, 0x3400, 0x3C00, 0x4000, 0x7E00}},
                                      {24, {0xBF0000, 0x3D0000, 0x3F0000, 0x400000, 0x7F8000}},
                                      {32, singles},
                                      {64, doubles}}) {
    EXPECT_EQ((TiffFile{.samples = samples, .bits = bits, .format = SAMPLEFORMAT_IEEEFP}.greys()),
              (Bytes{0, 64, 255, 255, 0}));
  }
}

TEST(Tiff, ReadsPalettesAndInks) {
  TiffFile file{.samples = {3, 1, 2}, .bits = 2, .photometric = PHOTOMETRIC_PALETTE, .palette = {0, 10, 20, 30}};
  EXPECT_EQ(file.greys(), (Bytes{30, 10, 20}));
  file.palette = {0, 0x0A0A, 0x1414, 0x1E1E};
  EXPECT_EQ(file.greys(), (Bytes{30, 10, 20}));
  EXPECT_EQ((TiffFile{{0xFFFF, 0, 0, 0, 0, 0, 0, 0x9B9B}, 16, PHOTOMETRIC_SEPARATED, 4}.loaded()),
            (Image{2, 1, {179, 100}, {{0, 255, 255}, {100, 100, 100}}}));
}

TEST(Tiff, ConvertsLumaAndChromaInSmallTiles) {
  EXPECT_EQ(
      (TiffFile{.samples = {90, 128, 128}, .photometric = PHOTOMETRIC_YCBCR, .perPixel = 3, .tiled = true}.greys()),
      Bytes{90});
}

}  // namespace
}  // namespace gridlens::test
