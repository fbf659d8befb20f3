#include <tiffio.h>

#include <algorithm>
#include <memory>

#include "app/base/text.h"
#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

// Reads the first page.
class TiffReader {
 public:
  explicit TiffReader(std::string_view bytes) : bytes_(bytes) {}

  Image read() {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(open(), TIFFClose);
    if (!tiff) throw failure();
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &orientation);
    Image image = blankImage(width, height);
    std::vector<std::uint32_t> packed(image.pixels.size());
    // libtiff mirrors but never turns, so it is asked for the rows as they are stored.
    if (!TIFFReadRGBAImageOriented(tiff.get(), width, height, packed.data(), orientation, 1)) throw failure();
    for (Count i = 0; i < std::ssize(packed); ++i) {
      // The colours come multiplied by their alpha.
      const auto overWhite = [&](std::uint32_t value) {
        return static_cast<std::uint8_t>(std::min(255U, value + 255 - TIFFGetA(packed[i])));
      };
      const std::uint8_t rgba[] = {overWhite(TIFFGetR(packed[i])), overWhite(TIFFGetG(packed[i])),
                                   overWhite(TIFFGetB(packed[i])), 255};
      setPixel(image, i, rgba);
    }
    return upright(std::move(image), orientation);
  }

 private:
  static TiffReader& of(void* handle) { return *static_cast<TiffReader*>(handle); }

  TIFF* open() {
    constexpr tmsize_t kLargestAllocation = tmsize_t{1} << 29;
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestAllocation);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), [](auto...) { return 1; }, nullptr);
    const auto size = [](void* handle) -> toff_t { return of(handle).bytes_.size(); };
    return TIFFClientOpenExt(
        "TIFF", "rm", this, onRead, onRead, onSeek, [](void*) { return 0; }, size, nullptr, nullptr, options.get());
  }

  BadInput failure() const { return cutOff_ ? imageCutOff() : imageUnreadable(excerpt(message_, 100)); }

  static tmsize_t onRead(void* handle, void* into, tmsize_t size) {
    TiffReader& reader = of(handle);
    const std::size_t start = std::min<toff_t>(reader.position_, reader.bytes_.size());
    const auto taken = static_cast<tmsize_t>(reader.bytes_.copy(static_cast<char*>(into), size, start));
    reader.position_ += taken;
    reader.cutOff_ = taken < size;
    return taken;
  }

  static toff_t onSeek(void* handle, toff_t offset, int from) {
    TiffReader& reader = of(handle);
    return reader.position_ = offset + (from == SEEK_CUR   ? reader.position_
                                        : from == SEEK_END ? reader.bytes_.size()
                                                           : 0);
  }

  static int onError(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, va_list values) {
    std::vsnprintf(of(handle).message_, sizeof message_, format, values);
    return 1;
  }

  std::string_view bytes_;
  toff_t position_ = 0;
  char message_[128] = {};
  bool cutOff_ = false;
};

}  // namespace

Image decodeTiff(std::string_view bytes) { return TiffReader(bytes).read(); }

}  // namespace gridlens
