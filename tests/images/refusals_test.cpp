#include <gtest/gtest.h>

#include <random>

#include "tests/images/sample_files.h"

namespace gridlens::test {
namespace {

using namespace std::string_view_literals;

void expectRefusal(std::string_view bytes, const char* why) {
  const std::string message = refusal(bytes, "照片.png");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "照片.png: ", message);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, why, message);
}

std::vector<std::string> soundFiles() {
  const std::string exif = exifWithOrientation(6, true);
  return {PngFile{.width = 9, .height = 5, .rows = ramp(45), .interlaced = true, .exif = exif}.bytes(),
          PngFile{3, 2, ramp(48), PNG_COLOR_TYPE_RGBA, 16}.bytes(),
          JpegFile{.columns = 3, .rows = 2, .colours = ramp(6), .exif = exif}.bytes(),
          JpegFile{2, 1, ramp(6), JCS_RGB, JCS_YCbCr, true}.bytes(),
          JpegFile{2, 1, ramp(8), JCS_CMYK, JCS_YCCK}.bytes(),
          "P6 2 1 65535\nabcdefghijkl",
          "P2 # comment\n3 2 255\n10 200 30 40 50 6"};
}

std::string jpegClaiming(int width, int height, bool progressive) {
  std::string file = JpegFile{.colours = {9}, .progressive = progressive}.bytes();
  const std::string size{static_cast<char>(height >> 8), static_cast<char>(height), static_cast<char>(width >> 8),
                         static_cast<char>(width)};
  return file.replace(file.find(progressive ? "\xFF\xC2" : "\xFF\xC0") + 5, size.size(), size);
}

TEST(BadImage, CutOffAnywhere) {
  for (const std::string& file : soundFiles()) {
    ASSERT_EQ(refusal(file), "accepted");
    for (std::size_t size = 4; size < file.size(); ++size) {
      SCOPED_TRACE(testing::Message() << size << " of " << file.size() << " bytes");
      expectRefusal(file.substr(0, size), "cut off");
    }
  }
}

TEST(BadImage, CutOffInOtherFormatsIsRefusedUnlessThePictureIsWhole) {
  for (const auto& [name, file] : storedSamples()) {
    if (name == "flag.ppm" || name.ends_with(".pgm")) continue;
    const Image whole = load(file);
    for (std::size_t size = 12; size < file.size(); size += 5) {
      SCOPED_TRACE(testing::Message() << size << " bytes of " << name);
      if (refusal(file.substr(0, size)) == "accepted") {
        ASSERT_EQ(load(file.substr(0, size)), whole);
      }
    }
    expectRefusal(file.substr(0, 30), "cut off");
  }
}

TEST(BadImage, ClaimsAHugeSize) {
  expectRefusal(storedSamples().at("24-bit.bmp").replace(18, 8, "\0\0\1\0\0\0\xFF\xFF"sv), "too large: 65536x65536");
  expectRefusal(storedSamples().at("two-frames.gif").replace(6, 4, "\xFF\xFF\xFF\xFF"), "too large: 65535x65535");
  expectRefusal(PngFile{2'000'000'000, 2'000'000'000}.bytes(), "too large: 2000000000x2000000000");
  expectRefusal(jpegClaiming(65000, 64000, false), "too large: 65000x64000");
  expectRefusal("P5 8193 8192 255\n", "too large: 8193x8192");
  expectRefusal("P5 4294967296 4294967296 255\n", "too large");
}

TEST(BadImage, ClaimsMoreThanItHolds) {
  expectRefusal(PngFile{8192, 8192}.bytes(), "cut off");
  expectRefusal("P2 8192 8192 255\n1 2 3", "cut off");
  expectRefusal(jpegClaiming(8192, 8192, false), "premature end");
  expectRefusal(jpegClaiming(8192, 8192, true), "premature end");
}

TEST(BadImage, JpegWithEndlessScans) {
  std::string file = JpegFile{.colours = {9}, .progressive = true}.bytes();
  const std::size_t lastScan = file.rfind("\xFF\xDA");
  const std::string scan = file.substr(lastScan, file.size() - 2 - lastScan);
  for (int i = 0; i < 200; ++i) file.insert(lastScan, scan);
  expectRefusal(file, "more than 100 scans");
}

TEST(BadImage, PngWithAChangedByte) {
  std::string file = PngFile{9, 5, ramp(45)}.bytes();
  file[file.find("IDAT") + 10] ^= 1;
  expectRefusal(file, "cannot be read");
}

TEST(BadImage, PnmWithWrongNumbers) {
  expectRefusal("P2 0 5 255\n", "no pixels");
  expectRefusal("P2 -1 5 255\n", "\"-1\" stands where a number should");
  expectRefusal("P2 2 1 255\n7 seven", "\"seven\" stands where a number should");
  expectRefusal("P2 1 1 0\n0", "maximum value 0");
  expectRefusal("P5 1 1 15\nA", "65 is above its maximum of 15");
}

TEST(BadImage, OtherFormatsAreNamed) {
  expectRefusal("\0\0\0\030ftypheic"sv, "HEIC files");
  expectRefusal("\0\0\0\030ftypavif"sv, "AVIF files");
  expectRefusal("lecture notes", "not a PNG, JPEG, BMP");
  expectRefusal("", "empty");
}

TEST(BadImage, MutationsGiveAWholeImageOrARefusal) {
  std::mt19937 random(1);
  int accepted = 0;
  int refused = 0;
  std::vector<std::string> files = soundFiles();
  for (const char* name : {"rle.bmp", "odd-runs.bmp", "alpha.bmp", "small-tiles.tif", "interlaced-alpha.gif",
                           "alpha.webp", "alpha-lzw.tif"})
    files.push_back(storedSamples().at(name));
  for (const std::string& sound : files) {
    for (int round = 0; round < 300; ++round) {
      std::string file = sound;
      for (int change = 0; change <= round % 3; ++change) {
        const std::size_t at = random() % file.size();
        const auto byte = static_cast<char>(random());
        file.replace(at, round % 5 != 0 ? 1 : random() % 3, 1, byte);
      }
      if (const std::string why = refusal(file, "mutant"); why != "accepted") {
        ASSERT_PRED_FORMAT2(testing::IsSubstring, "mutant: ", why);
        ++refused;
        continue;
      }
      const Image image = load(file);
      ASSERT_GT(image.pixels.size(), 0U);
      ASSERT_EQ(std::ssize(image.pixels), image.width * image.height);
      ++accepted;
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace gridlens::test
