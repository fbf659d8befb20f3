#include <libexif/exif-data.h>

#include <memory>

#include "app/io/image_decoders.h"

namespace gridlens {

int orientationIn(std::string_view exif) {
  if (exif.empty()) return 1;
  const std::string block = std::string(exif.starts_with(kExifHeader) ? "" : kExifHeader).append(exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                              static_cast<unsigned>(block.size())),
      exif_data_unref);
  if (!data) return 1;
  // The other directories describe the thumbnail.
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

Image upright(Image image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  const bool transposes = orientation >= 5;
  const bool mirrorsColumns = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirrorsRows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  Image turned{transposes ? image.height : image.width, transposes ? image.width : image.height};
  turned.pixels.resize(image.pixels.size());
  turned.colors.resize(image.colors.size());
  for (Count row = 0; row < image.height; ++row) {
    const Count y = mirrorsRows ? image.height - 1 - row : row;
    for (Count column = 0; column < image.width; ++column) {
      const Count x = mirrorsColumns ? image.width - 1 - column : column;
      const Count to = transposes ? x * turned.width + y : y * turned.width + x;
      turned.pixels[to] = image.pixels[row * image.width + column];
      if (!image.colors.empty()) turned.colors[to] = image.colors[row * image.width + column];
    }
  }
  return turned;
}

}  // namespace gridlens
