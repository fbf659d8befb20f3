#include <png.h>

#include <cstring>

#include "app/base/text.h"
#include "app/io/image_decoders.h"
#include "app/io/image_file.h"

namespace gridlens {
namespace {

// No deflate stream grows by more than this.
constexpr Count kBestCompression = 1032;

// The pixels that one sweep over the image holds. An interlaced file has seven sweeps.
struct Pass {
  Point first;
  Point step;
};

std::vector<Pass> passesOf(bool interlaced) {
  if (!interlaced) return {{{0, 0}, {1, 1}}};
  std::vector<Pass> passes(PNG_INTERLACE_ADAM7_PASSES);
  for (int i = 0; i < PNG_INTERLACE_ADAM7_PASSES; ++i) {
    passes[i] = {{PNG_PASS_START_COL(i), PNG_PASS_START_ROW(i)}, {PNG_PASS_COL_OFFSET(i), PNG_PASS_ROW_OFFSET(i)}};
  }
  return passes;
}

// libpng's simplified reader would apply gamma and so change the numbers that the file holds.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : unread_(bytes) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Image read() {
    readHeader();
    const Count width = png_get_image_width(png_, info_);
    const Count height = png_get_image_height(png_, info_);
    requireImageFits(width, height);
    const Count storedBytes = static_cast<Count>(png_get_rowbytes(png_, info_)) * height;
    if (storedBytes / kBestCompression > std::ssize(unread_)) throw imageCutOff();

    askForRgba();
    Image image = blankImage(width, height);
    for (const Pass& pass : passesOf(png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE)) readPass(pass, image);
    call([&] { png_read_end(png_, info_); });
    return upright(std::move(image), orientationIn(exif()));
  }

 private:
  template <class Calls>
  void call(const Calls& calls) {
    if (!completes(failure_, calls)) throw cutOff_ ? imageCutOff() : imageUnreadable(excerpt(message_));
  }

  void readHeader() {
    call([&] {
      png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, const char*) {});
      info_ = png_create_info_struct(png_);
    });
    if (!info_) throw std::bad_alloc();
    call([&] {
      png_set_read_fn(png_, this, onRead);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours gives the better message
      // Profiles and comments can be slow to unpack, and are of no use here.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("eXIf"), 1);
      png_read_info(png_, info_);
    });
  }

  void askForRgba() {
    call([&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
      png_read_update_info(png_, info_);
    });
  }

  void readPass(const Pass& pass, Image& image) {
    if (pass.first.x >= image.width) return;
    std::vector<std::uint8_t> row(png_get_rowbytes(png_, info_));
    for (Count y = pass.first.y; y < image.height; y += pass.step.y) {
      call([&] { png_read_row(png_, row.data(), nullptr); });
      const std::uint8_t* rgba = row.data();
      for (Count x = pass.first.x; x < image.width; x += pass.step.x, rgba += 4) {
        setPixel(image, y * image.width + x, rgba);
      }
    }
  }

  std::string_view exif() const {
    png_uint_32 size = 0;
    png_bytep data = nullptr;
    png_get_eXIf_1(png_, info_, &size, &data);
    return {reinterpret_cast<const char*>(data), size};
  }

  static void onRead(png_structp png, png_bytep into, std::size_t size) {
    auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    reader.cutOff_ = size > reader.unread_.size();
    if (reader.cutOff_) png_error(png, "cut off");
    std::memcpy(into, reader.unread_.data(), size);
    reader.unread_.remove_prefix(size);
  }

  [[noreturn]] static void onError(png_structp png, const char* message) {
    auto& reader = *static_cast<PngReader*>(png_get_error_ptr(png));
    std::string_view(message).copy(reader.message_, sizeof reader.message_ - 1);
    std::longjmp(reader.failure_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

  std::string_view unread_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::jmp_buf failure_{};
  char message_[128] = {};
  bool cutOff_ = false;
};

}  // namespace

Image decodePng(std::string_view bytes) { return PngReader(bytes).read(); }

std::string encodePng(Count width, Count height, std::span<const std::uint8_t> rgba) {
  if (std::ssize(rgba) != width * height * 4) throw std::invalid_argument("encodePng: the pixels do not fit the size");
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = PNG_FORMAT_RGBA;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, rgba.data(), 0, nullptr)) {
    throw Error("The PNG image cannot be made ({0})."_t(std::string(image.message)));
  }
  return bytes.substr(0, size);
}

}  // namespace gridlens
