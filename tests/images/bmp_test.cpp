#include <gtest/gtest.h>

#include "tests/images/sample_files.h"

namespace gridlens::test {
namespace {

struct BmpFile {
  int width = 1;
  int height = 1;
  int bits = 24;
  int compression = 0;
  Bytes pixels;  // packed as the format has them
  std::vector<std::uint32_t> masks;
  int infoBytes = 40;

  // The palette runs evenly from black to white.
  std::string bytes() const {
    std::string file = "BM";
    const auto add = [&](Count value, int size) {
      for (int i = 0; i < size; ++i) file += static_cast<char>(value >> 8 * i);
    };
    const bool isCore = infoBytes == 12;
    file.resize(14);
    add(infoBytes, 4);
    add(width, isCore ? 2 : 4);
    add(height, isCore ? 2 : 4);
    add(1, 2);
    add(bits, 2);
    add(compression, 4);
    file.resize(14 + std::min(infoBytes, 40));
    for (const std::uint32_t mask : masks) add(mask, 4);
    file.resize(std::max<std::size_t>(file.size(), 14 + infoBytes));
    for (int i = 0; bits > 0 && bits <= 8 && i < 1 << bits; ++i)
      add(i * 255 / ((1 << bits) - 1) * 0x010101, isCore ? 3 : 4);
    file[10] = static_cast<char>(file.size());
    file[11] = static_cast<char>(file.size() >> 8);
    return file.append(pixels.begin(), pixels.end());
  }

  Bytes greys() const { return load(bytes()).pixels; }
};

TEST(Bmp, UnpacksPalettesUnderEveryHeader) {
  for (const int infoBytes : {12, 16, 40, 52, 56, 64, 108, 124}) {
    SCOPED_TRACE(infoBytes);
    EXPECT_EQ((BmpFile{3, 1, 1, 0, {0b1010'0000, 0, 0, 0}, {}, infoBytes}.greys()), (Bytes{255, 0, 255}));
    EXPECT_EQ((BmpFile{3, 1, 2, 0, {0b01'10'11'00, 0, 0, 0}, {}, infoBytes}.greys()), (Bytes{85, 170, 255}));
    EXPECT_EQ((BmpFile{3, 1, 4, 0, {0x12, 0x30, 0, 0}, {}, infoBytes}.greys()), (Bytes{17, 34, 51}));
    EXPECT_EQ((BmpFile{1, 2, 8, 0, {7, 0, 0, 0, 9, 0, 0, 0}, {}, infoBytes}.greys()), (Bytes{9, 7}));
  }
}

TEST(Bmp, ANegativeHeightPutsTheTopRowFirst) {
  EXPECT_EQ((BmpFile{1, -2, 8, 0, {7, 0, 0, 0, 9, 0, 0, 0}}.greys()), (Bytes{7, 9}));
}

TEST(Bmp, RunsOfOddLengthKeepTheirPlace) {
  const Bytes runs{3, 0x12, 0, 5, 0x34, 0x56, 0x70, 0, 1, 0x8F, 0, 3, 0x9A, 0xB0, 0, 1};
  EXPECT_EQ((BmpFile{12, 1, 4, 2, runs}.greys()), (Bytes{17, 34, 17, 51, 68, 85, 102, 119, 136, 153, 170, 187}));
  EXPECT_EQ((BmpFile{5, 1, 8, 1, {0, 3, 1, 2, 3, 0, 2, 9, 0, 1}}.greys()), (Bytes{1, 2, 3, 9, 9}));
}

TEST(Bmp, WhatRunsLeaveOutHasTheFirstColour) {
  EXPECT_EQ((BmpFile{3, 3, 8, 1, {1, 5, 0, 2, 1, 1, 1, 6, 0, 0, 1, 7, 0, 1}}.greys()),
            (Bytes{7, 0, 0, 0, 0, 6, 5, 0, 0}));
  EXPECT_EQ((BmpFile{4, 1, 4, 2, {1, 0x10, 0, 2, 1, 0, 2, 0x23, 0, 1}}.greys()), (Bytes{17, 0, 34, 51}));
}

TEST(Bmp, RunsPastTheEndOfARowStayOutOfTheNext) {
  EXPECT_EQ((BmpFile{2, 2, 8, 1, {1, 5, 0, 0, 200, 6, 0, 2, 255, 255, 9, 9}}.greys()), (Bytes{6, 6, 5, 0}));
}

TEST(Bmp, TheFourthByteIsAlphaOnlyUnderAMask) {
  const Bytes pixels{40, 40, 40, 128, 90, 90, 90, 0};
  for (const int infoBytes : {40, 108, 124}) {
    EXPECT_EQ((BmpFile{2, 1, 32, 0, pixels, {}, infoBytes}.greys()), (Bytes{40, 90}));
    EXPECT_EQ((BmpFile{2, 1, 32, 3, pixels, {0xFF0000, 0xFF00, 0xFF}, infoBytes}.greys()), (Bytes{40, 90}));
    const int withAlpha = infoBytes == 40 ? 6 : 3;
    EXPECT_EQ((BmpFile{2, 1, 32, withAlpha, pixels, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}, infoBytes}.greys()),
              (Bytes{147, 255}));
  }
}

TEST(Bmp, ScalesBitFields) {
  using Colors = decltype(Image::colors);
  EXPECT_EQ(load(BmpFile{1, 1, 16, 0, {0x10, 0xFC, 0, 0}}.bytes()).colors, (Colors{{255, 0, 132}}));
  EXPECT_EQ(load(BmpFile{1, 1, 16, 3, {0xE0, 0x87, 0, 0}, {0xF800, 0x7E0, 0x1F}}.bytes()).colors,
            (Colors{{132, 255, 0}}));
  EXPECT_EQ(load(BmpFile{1, 1, 32, 3, {0xFF, 0x03, 0, 0x20}, {0x3FF, 0xFFC00, 0x3FF00000}}.bytes()).colors,
            (Colors{{255, 0, 128}}));
}

TEST(Bmp, MayHoldAPng) {
  const std::string png = PngFile{3, 2, ramp(6)}.bytes();
  EXPECT_EQ((BmpFile{3, 2, 0, 5, Bytes(png.begin(), png.end())}.greys()), ramp(6));
}

TEST(Bmp, SaysWhatItCannotRead) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "a depth of 7 bits", refusal(BmpFile{1, 1, 7, 0, ramp(4)}.bytes()));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "a depth of 24 bits", refusal(BmpFile{1, 1, 24, 1, ramp(4)}.bytes()));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "number 4", refusal(BmpFile{1, 1, 24, 4, ramp(4), {}, 64}.bytes()));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "cut off", refusal(BmpFile{2, 2, 8, 1, {2, 5, 0, 0, 1, 6}}.bytes()));
}

}  // namespace
}  // namespace gridlens::test
