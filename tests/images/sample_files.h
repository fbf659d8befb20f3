#pragma once

// Makes image files as other programs do, and loads them as a user would.

#include <cstdio>  // jpeglib.h needs FILE and size_t declared

#include <jpeglib.h>
#include <png.h>

#include <map>
#include <string>

#include "app/model/image.h"

namespace gridlens::test {

using Bytes = std::vector<std::uint8_t>;

struct PngFile {
  int width = 1;
  int height = 1;
  Bytes rows;  // packed as the format has them
  int colourType = PNG_COLOR_TYPE_GRAY;
  int depth = 8;
  bool interlaced = false;
  std::vector<png_color> palette;
  Bytes paletteAlpha;
  std::string exif;

  std::string bytes() const;
};

// Each pixel of `colours` becomes a flat square of kJpegTile pixels, which JPEG keeps almost exactly.
constexpr int kJpegTile = 16;
struct JpegFile {
  int columns = 1;
  int rows = 1;
  Bytes colours;
  J_COLOR_SPACE given = JCS_GRAYSCALE;
  J_COLOR_SPACE stored = JCS_GRAYSCALE;
  bool progressive = false;
  bool adobeMarker = true;
  std::string exif;

  std::string bytes() const;
};

std::string exifWithOrientation(int orientation, bool bigEndian);
// All different up to 256.
Bytes ramp(int count);

// The files in samples/, by name. NAME shows the picture of NAME.pgm, or else that of flag.ppm, in some with
// transparent black for its white.
std::map<std::string, std::string> storedSamples();

Image load(std::string_view bytes, std::string_view name = "picture");
// Why the file is refused, or "accepted".
std::string refusal(std::string_view bytes, std::string_view name = "picture");

}  // namespace gridlens::test
