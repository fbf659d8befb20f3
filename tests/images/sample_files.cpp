#include "tests/images/sample_files.h"

#include <cstdlib>
#include <fstream>

#include "app/base/error.h"
#include "app/base/files.h"
#include "app/io/image_file.h"
#include "tests/support/complaint.h"
#include "tests/support/scratch.h"

namespace gridlens::test {

std::string PngFile::bytes() const {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, width, height, depth, colourType, interlaced, PNG_COMPRESSION_TYPE_BASE,
               PNG_FILTER_TYPE_BASE);
  png_set_gAMA(png, info, 1.0);  // must not change the values
  if (!palette.empty()) png_set_PLTE(png, info, palette.data(), static_cast<int>(palette.size()));
  if (!paletteAlpha.empty())
    png_set_tRNS(png, info, paletteAlpha.data(), static_cast<int>(paletteAlpha.size()), nullptr);
  Bytes tiff(exif.begin(), exif.end());
  if (!tiff.empty()) png_set_eXIf_1(png, info, static_cast<png_uint_32>(tiff.size()), tiff.data());
  png_write_info(png, info);
  if (rows.empty()) {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>("IDAT"), nullptr, 0);
  } else {
    for (int passes = png_set_interlace_handling(png); passes > 0; --passes) {
      for (int y = 0; y < height; ++y) png_write_row(png, &rows[y * png_get_rowbytes(png, info)]);
    }
    png_write_end(png, nullptr);
  }
  png_destroy_write_struct(&png, &info);
  return file;
}

std::string JpegFile::bytes() const {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &buffer, &size);
  const int channels = static_cast<int>(colours.size()) / (columns * rows);
  jpeg.image_width = columns * kJpegTile;
  jpeg.image_height = rows * kJpegTile;
  jpeg.input_components = channels;
  jpeg.in_color_space = given;
  jpeg_set_defaults(&jpeg);
  jpeg_set_colorspace(&jpeg, stored);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (!adobeMarker) jpeg.write_Adobe_marker = FALSE;
  if (progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  // Editors put other data under the same marker first.
  for (const std::string& data : {std::string("XMP"), std::string("Exif\0\0", 6) + exif}) {
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(data.data()),
                      static_cast<unsigned>(data.size()));
  }
  for (int y = 0; y < rows * kJpegTile; ++y) {
    Bytes row;
    for (int x = 0; x < columns * kJpegTile; ++x) {
      const int first = (y / kJpegTile * columns + x / kJpegTile) * channels;
      row.insert(row.end(), colours.begin() + first, colours.begin() + first + channels);
    }
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&jpeg, &start, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(buffer, buffer + size);
  std::free(buffer);
  return file;
}

std::string exifWithOrientation(int orientation, bool bigEndian) {
  std::string tiff = bigEndian ? "MM" : "II";
  const auto add = [&](int value, int size) {
    for (int i = 0; i < size; ++i) tiff += static_cast<char>(value >> 8 * (bigEndian ? size - 1 - i : i));
  };
  add(42, 2);
  add(8, 4);       // where the directory starts
  add(1, 2);       // its entries
  add(0x0112, 2);  // orientation
  add(3, 2);       // 16 bits
  add(1, 4);       // one value
  add(orientation, 2);
  return tiff + std::string(6, '\0');
}

Bytes ramp(int count) {
  Bytes values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<std::uint8_t>(i * 37 + 10);
  return values;
}

std::map<std::string, std::string> storedSamples() {
  std::map<std::string, std::string> samples;
  for (const auto& file : std::filesystem::directory_iterator(sourceFolder() / "tests/images/samples")) {
    samples[utf8(file.path().filename())] = readFile(file, SIZE_MAX);
  }
  return samples;
}

Image load(std::string_view bytes, std::string_view name) {
  // Scratch::write waits for the disk, which is too slow for thousands of files.
  const Scratch scratch;
  std::ofstream(scratch / name, std::ios::binary) << bytes;
  return loadImage(scratch / name);
}

std::string refusal(std::string_view bytes, std::string_view name) {
  return complaintOf([&] { load(bytes, name); });
}

}  // namespace gridlens::test
