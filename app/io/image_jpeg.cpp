#include <cstdio>  // jpeglib.h needs FILE and size_t declared

#include <jpeglib.h>

#include <jerror.h>

#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

// Encoders write about ten. Each one sweeps the whole image, so a small file with thousands would take minutes.
constexpr int kMostScans = 100;
constexpr int kExifMarker = JPEG_APP0 + 1;

void setInks(Image& image, Count at, const JSAMPLE* cmyk, bool inverted) {
  const auto light = [&](int ink) { return static_cast<std::uint8_t>(inverted ? cmyk[ink] : 255 - cmyk[ink]); };
  const auto addBlack = [&](std::uint8_t& value) { value = static_cast<std::uint8_t>((value * light(3) + 127) / 255); };
  const std::uint8_t rgba[] = {light(0), light(1), light(2), 255};
  setPixel(image, at, rgba);
  addBlack(image.pixels[at]);
  for (std::uint8_t& channel : image.colors[at]) addBlack(channel);
}

// libjpeg only warns of these, and makes up the pixels that it lacks.
bool losesPixels(int warning) {
  return warning == JWRN_JPEG_EOF || warning == JWRN_HIT_MARKER || warning == JWRN_HUFF_BAD_CODE ||
         warning == JWRN_MUST_RESYNC;
}

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = onError;
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      if (level < 0 && losesPixels(jpeg->err->msg_code)) onError(jpeg);
    };
    progress_.progress_monitor = [](j_common_ptr jpeg) {
      if (static_cast<JpegReader*>(jpeg->client_data)->hasTooManyScans()) onError(jpeg);
    };
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  // `space` is JCS_GRAYSCALE or JCS_EXT_RGBA. Inks are always turned into colours.
  Image read(std::string_view bytes, J_COLOR_SPACE space) {
    call([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_.progress = &progress_;
      jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()),
                   static_cast<unsigned long>(bytes.size()));
      jpeg_save_markers(&jpeg_, kExifMarker, 0xFFFF);
      jpeg_read_header(&jpeg_, TRUE);
    });
    Image image = blankImage(jpeg_.image_width, jpeg_.image_height);
    if (!hasInks()) jpeg_.out_color_space = space;
    call([&] { jpeg_start_decompress(&jpeg_); });
    std::vector<JSAMPLE> row(image.width * jpeg_.output_components);
    JSAMPROW rows[] = {row.data()};
    for (Count y = 0; y < image.height; ++y) {
      call([&] { jpeg_read_scanlines(&jpeg_, rows, 1); });
      for (Count x = 0; x < image.width; ++x) {
        const Count at = y * image.width + x;
        if (hasInks()) {
          setInks(image, at, &row[x * 4], jpeg_.saw_Adobe_marker);  // Adobe stores 255 for no ink
        } else if (space == JCS_GRAYSCALE) {
          image.pixels[at] = row[x];
        } else {
          setPixel(image, at, &row[x * 4]);
        }
      }
    }
    return upright(std::move(image), orientationIn(exif()));
  }

  bool hasLumaAndChroma() const { return jpeg_.num_components == 3; }

 private:
  template <class Calls>
  void call(const Calls& calls) {
    if (completes(failure_, calls)) return;
    if (hasTooManyScans()) throw imageUnreadable("it has more than {0} scans"_t(kMostScans));
    if (errors_.msg_code == JWRN_JPEG_EOF) throw imageCutOff();
    char message[JMSG_LENGTH_MAX] = {};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message);
    throw imageUnreadable(std::string(message));
  }

  bool hasInks() const { return jpeg_.out_color_space == JCS_CMYK; }
  bool hasTooManyScans() const { return jpeg_.input_scan_number > kMostScans; }

  std::string_view exif() const {
    for (auto* marker = jpeg_.marker_list; marker; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (data.starts_with(kExifHeader)) return data;
    }
    return {};
  }

  [[noreturn]] static void onError(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->failure_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf failure_{};
};

}  // namespace

Image decodeJpeg(std::string_view bytes) {
  JpegReader reader;
  Image image = reader.read(bytes, JCS_EXT_RGBA);
  // The greys are the file's own luma, which rounded and clipped colours do not give back.
  if (reader.hasLumaAndChroma()) image.pixels = JpegReader().read(bytes, JCS_GRAYSCALE).pixels;
  return image;
}

}  // namespace gridlens
