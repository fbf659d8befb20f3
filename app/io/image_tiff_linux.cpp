#include <tiffio.h>

#include <algorithm>
#include <memory>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/io/image_decoders.h"
#include "app/io/image_tiff_samples.h"

namespace gridlens {
namespace {

// Reads the first page.
class TiffReader {
 public:
  explicit TiffReader(std::string_view bytes) : bytes_(bytes) {}

  Image read() {
    const Handle tiff = open("rm");
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &orientation);
    Image image = blankImage(width, height);
    if (const std::optional<TiffSamples> samples = TiffSamples::of(tiff.get())) {
      readSamples(tiff.get(), *samples, image);
    } else {
      readConverted(orientation, image);
    }
    return upright(std::move(image), orientation);
  }

 private:
  using Handle = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

  static constexpr tmsize_t kLargestAllocation = tmsize_t{1} << 30;

  static TiffReader& of(void* handle) { return *static_cast<TiffReader*>(handle); }

  // A strip is read as a tile that is as wide as the image.
  void readSamples(TIFF* tiff, const TiffSamples& samples, Image& image) const {
    const bool isTiled = TIFFIsTiled(tiff);
    auto tileWidth = static_cast<std::uint32_t>(image.width);
    auto tileHeight = static_cast<std::uint32_t>(image.height);
    if (isTiled) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tileWidth);
    TIFFGetField(tiff, isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &tileHeight);
    const tmsize_t rowBytes = isTiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    const tmsize_t tileBytes = isTiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    const std::vector<std::uint16_t>& channels = samples.channels();
    const Count planes = samples.hasPlanes() ? std::ssize(channels) : 1;
    if (rowBytes < 1 || tileBytes < 1 || tileWidth < 1 || tileHeight < 1) throw imageDamaged();
    // Tiles may overhang the image by any amount, and a small file could take hours to unpack.
    const Count tiles = ceilDivide(image.width, tileWidth) * ceilDivide(image.height, tileHeight);
    if (tileBytes > std::min(kLargestAllocation, 4 * kLargestAllocation / tiles) / planes)
      throw imageUnreadable("its strips or tiles are too large"_t);

    const std::shared_ptr<std::uint8_t> tile = zeroedArray<std::uint8_t>(planes * tileBytes);
    std::vector<const std::uint8_t*> rows(channels.size());
    for (Count number = 0; number < tiles; ++number) {
      const auto left = static_cast<std::uint32_t>(number % ceilDivide(image.width, tileWidth) * tileWidth);
      const auto top = static_cast<std::uint32_t>(number / ceilDivide(image.width, tileWidth) * tileHeight);
      for (Count plane = 0; plane < planes; ++plane) {
        void* into = tile.get() + plane * tileBytes;
        const tmsize_t read = isTiled
                                  ? TIFFReadTile(tiff, into, left, top, 0, channels[plane])
                                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, channels[plane]), into, -1);
        if (read < 0) throw failure();
      }
      const Count columns = std::min<Count>(tileWidth, image.width - left);
      for (Count y = 0; y < std::min<Count>(tileHeight, image.height - top); ++y) {
        for (Count i = 0; i < std::ssize(rows); ++i) rows[i] = tile.get() + i % planes * tileBytes + y * rowBytes;
        for (Count x = 0; x < columns; ++x)
          setPixel(image, (top + y) * image.width + left + x, samples.rgbaAt(rows, x).data());
      }
    }
  }

  void readConverted(int orientation, Image& image) {
    // Unless the file is mapped, libtiff's converter refuses small tiles that are not compressed.
    const Handle tiff = open("r");
    std::vector<std::uint32_t> packed(image.pixels.size());
    // It mirrors but never turns, so it is asked for the rows as they are stored.
    if (!TIFFReadRGBAImageOriented(tiff.get(), static_cast<std::uint32_t>(image.width),
                                   static_cast<std::uint32_t>(image.height), packed.data(), orientation, 1)) {
      throw failure();
    }
    for (Count i = 0; i < std::ssize(packed); ++i) {
      // The colours come multiplied by their alpha.
      const auto overWhite = [&](std::uint32_t value) {
        return static_cast<std::uint8_t>(std::min(255U, value + 255 - TIFFGetA(packed[i])));
      };
      const std::uint8_t rgba[] = {overWhite(TIFFGetR(packed[i])), overWhite(TIFFGetG(packed[i])),
                                   overWhite(TIFFGetB(packed[i])), 255};
      setPixel(image, i, rgba);
    }
  }

  // Only a file that is not mapped ("m") is read through onRead, which notices where it is cut off.
  Handle open(const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestAllocation);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), [](auto...) { return 1; }, nullptr);
    const auto size = [](void* handle) -> toff_t { return of(handle).bytes_.size(); };
    const auto map = [](void* handle, void** start, toff_t* length) {
      *start = const_cast<char*>(of(handle).bytes_.data());
      *length = of(handle).bytes_.size();
      return 1;
    };
    position_ = 0;
    Handle tiff(
        TIFFClientOpenExt(
            "TIFF", mode, this, onRead, onRead, onSeek, [](void*) { return 0; }, size, map, nullptr, options.get()),
        TIFFClose);
    if (!tiff) throw failure();
    return tiff;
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
