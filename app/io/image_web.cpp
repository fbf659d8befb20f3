// The browser's decoders take their time, so the page runs them when a file arrives and keeps the pixels for this.

#include "app/io/image_decoders.h"

// In app/web/library.js. The first is false if the browser could not decode these bytes.
extern "C" bool browserFindImage(const char* bytes, std::size_t size, int* width, int* height);
extern "C" void browserReadImageRow(int y, std::uint8_t* rgba);

namespace gridlens {
namespace {

Image decodedByBrowser(std::string_view bytes) {
  int width = 0;
  int height = 0;
  if (!browserFindImage(bytes.data(), bytes.size(), &width, &height))
    throw BadInput("this browser cannot read the image; save it as PNG"_t);
  Image image = blankImage(width, height);
  std::vector<std::uint8_t> row(4 * width);
  for (int y = 0; y < height; ++y) {
    browserReadImageRow(y, row.data());
    for (int x = 0; x < width; ++x) setPixel(image, y * width + x, &row[4 * x]);
  }
  return image;
}

}  // namespace

Image decodeGif(std::string_view bytes) { return decodedByBrowser(bytes); }
Image decodeWebp(std::string_view bytes) { return decodedByBrowser(bytes); }
Image decodeTiff(std::string_view bytes) { return decodedByBrowser(bytes); }

}  // namespace gridlens
