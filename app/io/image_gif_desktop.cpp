#include <gif_lib.h>

#include <algorithm>
#include <memory>

#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

// Reads the first frame only: DGifSlurp would unpack a whole film.
class GifReader {
 public:
  explicit GifReader(std::string_view bytes) : unread_(bytes) {}
  GifReader(const GifReader&) = delete;
  GifReader& operator=(const GifReader&) = delete;
  ~GifReader() { DGifCloseFile(gif_, nullptr); }

  Image read() {
    int error = 0;
    gif_ = DGifOpen(this, onRead, &error);
    if (!gif_) throw failure(error);
    const int transparent = skipToFrame();
    const GifImageDesc& frame = gif_->Image;
    const ColorMapObject* palette = frame.ColorMap ? frame.ColorMap : gif_->SColorMap;
    if (!palette) throw failure(D_GIF_ERR_NO_COLOR_MAP);
    requireImageFits(frame.Width, frame.Height);
    Image image =
        blankImage(std::max(gif_->SWidth, frame.Left + frame.Width), std::max(gif_->SHeight, frame.Top + frame.Height));
    using Passes = std::vector<std::pair<int, int>>;  // the first row and the step
    std::vector<GifPixelType> row(frame.Width);
    for (const auto& [first, step] : frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
      for (Count y = first; y < frame.Height; y += step) {
        check(DGifGetLine(gif_, row.data(), frame.Width));
        for (Count x = 0; x < frame.Width; ++x) {
          if (row[x] == transparent) continue;
          if (row[x] >= palette->ColorCount) throw failure(D_GIF_ERR_IMAGE_DEFECT);
          const GifColorType& color = palette->Colors[row[x]];
          const std::uint8_t rgba[] = {color.Red, color.Green, color.Blue, 255};
          setPixel(image, (frame.Top + y) * image.width + frame.Left + x, rgba);
        }
      }
    }
    return image;
  }

 private:
  // Gives the frame's transparent colour.
  int skipToFrame() {
    GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
    GifRecordType record{};
    for (check(DGifGetRecordType(gif_, &record)); record == EXTENSION_RECORD_TYPE;
         check(DGifGetRecordType(gif_, &record))) {
      int kind = 0;
      GifByteType* block = nullptr;
      check(DGifGetExtension(gif_, &kind, &block));
      if (kind == GRAPHICS_EXT_FUNC_CODE && block) DGifExtensionToGCB(block[0], block + 1, &control);
      while (block) check(DGifGetExtensionNext(gif_, &block));
    }
    if (record != IMAGE_DESC_RECORD_TYPE) throw failure(D_GIF_ERR_NO_IMAG_DSCR);
    check(DGifGetImageHeader(gif_));
    return control.TransparentColor;
  }

  void check(int result) const {
    if (result == GIF_ERROR) throw failure(gif_->Error);
  }

  BadInput failure(int error) const {
    const char* why = GifErrorString(error);
    return cutOff_ ? imageCutOff() : imageUnreadable(why ? why : "GIF");
  }

  static int onRead(GifFileType* gif, GifByteType* into, int size) {
    auto& reader = *static_cast<GifReader*>(gif->UserData);
    const auto taken = static_cast<int>(reader.unread_.copy(reinterpret_cast<char*>(into), size));
    reader.unread_.remove_prefix(taken);
    reader.cutOff_ = taken < size;
    return taken;
  }

  std::string_view unread_;
  GifFileType* gif_ = nullptr;
  bool cutOff_ = false;
};

}  // namespace

Image decodeGif(std::string_view bytes) { return GifReader(bytes).read(); }

}  // namespace gridlens
