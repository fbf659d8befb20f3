#include <gtest/gtest.h>

#include "app/io/image_file.h"
#include "tests/images/sample_files.h"

namespace gridlens::test {
namespace {

using namespace std::string_view_literals;

Bytes primaries() { return {255, 0, 0, 0, 255, 0, 0, 0, 255}; }
Image primariesImage() { return {3, 1, {76, 150, 29}, {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}}; }

void expectTiles(const JpegFile& file, const Image& tiles) {
  const Image image = load(file.bytes());
  ASSERT_EQ(image.width, tiles.width * kJpegTile);
  ASSERT_EQ(image.height, tiles.height * kJpegTile);
  for (Count y = 0; y < tiles.height; ++y) {
    for (Count x = 0; x < tiles.width; ++x) {
      const Count centre = (y * kJpegTile + kJpegTile / 2) * image.width + x * kJpegTile + kJpegTile / 2;
      EXPECT_NEAR(image.pixels[centre], tiles.pixels[y * tiles.width + x], 1) << "tile " << x << ", " << y;
      for (int channel = 0; channel < 3 && !tiles.colors.empty(); ++channel) {
        EXPECT_NEAR(image.colors.at(centre)[channel], tiles.colors[y * tiles.width + x][channel], 2);
      }
    }
  }
}

TEST(Png, KeepsGreysAtEverySizeInterlacedOrNot) {
  for (const int width : {1, 2, 3, 5, 9, 17}) {
    for (const int height : {1, 2, 5, 11}) {
      for (const bool interlaced : {false, true}) {
        const PngFile file{.width = width, .height = height, .rows = ramp(width * height), .interlaced = interlaced};
        EXPECT_EQ(load(file.bytes()), (Image{width, height, file.rows})) << width << "x" << height;
      }
    }
  }
}

TEST(Png, WeighsColours) { EXPECT_EQ(load(PngFile{3, 1, primaries(), PNG_COLOR_TYPE_RGB}.bytes()), primariesImage()); }

TEST(Png, ScalesEveryDepth) {
  EXPECT_EQ(load(PngFile{3, 1, {0b1010'0000}, PNG_COLOR_TYPE_GRAY, 1}.bytes()).pixels, (Bytes{255, 0, 255}));
  EXPECT_EQ(load(PngFile{4, 1, {0b00'01'10'11}, PNG_COLOR_TYPE_GRAY, 2}.bytes()).pixels, (Bytes{0, 85, 170, 255}));
  EXPECT_EQ(load(PngFile{3, 1, {0, 0, 0x80, 0, 0xFF, 0xFF}, PNG_COLOR_TYPE_GRAY, 16}.bytes()).pixels,
            (Bytes{0, 128, 255}));
}

TEST(Png, LooksUpPaletteWithItsTransparency) {
  PngFile file{3, 1, {0x21, 0x00}, PNG_COLOR_TYPE_PALETTE, 4};
  file.palette = {{0, 0, 255}, {0, 255, 0}, {255, 0, 0}};
  EXPECT_EQ(load(file.bytes()), primariesImage());
  file.paletteAlpha = {0};
  EXPECT_EQ(load(file.bytes()).pixels, (Bytes{76, 150, 255}));
}

TEST(Png, LaysAlphaOverWhite) {
  EXPECT_EQ(load(PngFile{3, 1, {0, 0, 0, 128, 40, 255}, PNG_COLOR_TYPE_GRAY_ALPHA}.bytes()).pixels,
            (Bytes{255, 127, 40}));
  const Bytes halfRed{0xFF, 0xFF, 0, 0, 0, 0, 0x80, 0x80};
  EXPECT_EQ(load(PngFile{1, 1, halfRed, PNG_COLOR_TYPE_RGBA, 16}.bytes()).pixels, Bytes{165});
}

TEST(Png, ReadsALongArray) { EXPECT_EQ(load(PngFile{1'000'001, 1, ramp(1'000'001)}.bytes()).pixels, ramp(1'000'001)); }

TEST(Png, ReadsWhatItWrites) {
  const Bytes rgba{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};
  EXPECT_EQ(load(encodePng(2, 2, rgba)).pixels, (Bytes{76, 150, 29, 255}));
  EXPECT_THROW(encodePng(3, 2, rgba), std::invalid_argument);
}

TEST(Jpeg, ReadsGreyAndColourBaselineOrProgressive) {
  for (const bool progressive : {false, true}) {
    expectTiles({3, 2, ramp(6), JCS_GRAYSCALE, JCS_GRAYSCALE, progressive}, {3, 2, ramp(6)});
    expectTiles({3, 1, primaries(), JCS_RGB, JCS_YCbCr, progressive}, primariesImage());
    expectTiles({3, 1, primaries(), JCS_RGB, JCS_RGB, progressive}, primariesImage());
  }
}

TEST(Jpeg, ReadsInks) {
  const Image whiteCyanGrey{3, 1, {255, 179, 100}, {{255, 255, 255}, {0, 255, 255}, {100, 100, 100}}};
  const Bytes inverted{255, 255, 255, 255, 0, 255, 255, 255, 255, 255, 255, 100};
  expectTiles({3, 1, inverted, JCS_CMYK, JCS_CMYK}, whiteCyanGrey);
  expectTiles({3, 1, inverted, JCS_CMYK, JCS_YCCK}, whiteCyanGrey);
  const Bytes plain{0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 155};
  expectTiles({.columns = 3, .colours = plain, .given = JCS_CMYK, .stored = JCS_CMYK, .adobeMarker = false},
              whiteCyanGrey);
}

TEST(Jpeg, IgnoresTheVideoThatPhonesAppend) {
  const std::string file = JpegFile{3, 2, ramp(6)}.bytes();
  EXPECT_EQ(load(file + "....ftypmp42"), load(file));
}

TEST(Exif, TurnsAllEightOrientationsAndIgnoresOthers) {
  const Bytes stored{10, 20, 30, 40, 50, 60};
  const Image shown[] = {{3, 2, stored},
                         {3, 2, stored},
                         {3, 2, {30, 20, 10, 60, 50, 40}},
                         {3, 2, {60, 50, 40, 30, 20, 10}},
                         {3, 2, {40, 50, 60, 10, 20, 30}},
                         {2, 3, {10, 40, 20, 50, 30, 60}},
                         {2, 3, {40, 10, 50, 20, 60, 30}},
                         {2, 3, {60, 30, 50, 20, 40, 10}},
                         {2, 3, {30, 60, 20, 50, 10, 40}},
                         {3, 2, stored}};
  for (int orientation = 0; orientation < std::ssize(shown); ++orientation) {
    for (const bool bigEndian : {false, true}) {
      SCOPED_TRACE(orientation);
      const std::string exif = exifWithOrientation(orientation, bigEndian);
      expectTiles({.columns = 3, .rows = 2, .colours = stored, .exif = exif}, shown[orientation]);
      EXPECT_EQ(load(PngFile{.width = 3, .height = 2, .rows = stored, .exif = exif}.bytes()), shown[orientation]);
    }
  }
}

TEST(Pnm, ReadsTextWithComments) {
  EXPECT_EQ(load("P2\r\n# made by hand\r\n2 2 # size\r\n15\r\n0 5\r\n\t10 15"), (Image{2, 2, {0, 85, 170, 255}}));
  EXPECT_EQ(load("P3 3 1 255  255 0 0  0 255 0  0 0 255\n"), primariesImage());
}

TEST(Pnm, ReadsBytes) {
  EXPECT_EQ(load("P6\n3 1\n255\n\xFF\0\0\0\xFF\0\0\0\xFF"sv), primariesImage());
  EXPECT_EQ(load("P5 2 1 65535\n\x80\0\xFF\xFF"sv).pixels, (Bytes{128, 255}));
  EXPECT_EQ(load("P5 1 1 1023\n\x01\0"sv).pixels, Bytes{64});
}

TEST(Pnm, TellsTheFirstPixelsFromTheEndOfTheHeader) {
  EXPECT_EQ(load("P5 3 1 255\n\n #").pixels, (Bytes{'\n', ' ', '#'}));
  EXPECT_EQ(load("P5\r\n2 1\r\n255\r\nAB").pixels, (Bytes{'A', 'B'}));
  EXPECT_EQ(load("P5 2 1 255\r\nA").pixels, (Bytes{'\n', 'A'}));
}

TEST(ImageFile, BmpGifWebpAndTiffGiveTheSamePicture) {
  const auto samples = storedSamples();
  const Image flag = load(samples.at("flag.ppm"));
  ASSERT_EQ(flag.colors.size(), 27U);
  for (const auto& [name, bytes] : samples) {
    if (name.ends_with(".pgm") || samples.contains(name + ".pgm")) continue;
    EXPECT_EQ(load(bytes), flag) << name;
  }
}

TEST(ImageFile, SamplesReadAsTheirPgm) {
  for (const std::string name : {"grey-alpha.tif", "small-tiles.tif", "odd-runs.bmp"}) {
    const Image image = load(storedSamples().at(name));
    const Image expected = load(storedSamples().at(name + ".pgm"));
    ASSERT_EQ(image.width, expected.width) << name;
    ASSERT_EQ(image.height, expected.height) << name;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) ASSERT_NEAR(image.pixels[i], expected.pixels[i], 2) << name;
  }
}

TEST(ImageFile, GoesByContentUnderAnyName) {
  EXPECT_EQ(load(PngFile{3, 2, ramp(6)}.bytes(), "课件 图片.JPG").pixels, ramp(6));
}

}  // namespace
}  // namespace gridlens::test
