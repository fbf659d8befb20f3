#include <webp/demux.h>

#include <memory>

#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

std::string_view exifOf(const WebPDemuxer* file) {
  WebPChunkIterator chunk{};
  if (!WebPDemuxGetChunk(file, "EXIF", 1, &chunk)) return {};
  const std::string_view exif(reinterpret_cast<const char*>(chunk.chunk.bytes), chunk.chunk.size);
  WebPDemuxReleaseChunkIterator(&chunk);
  return exif;
}

}  // namespace

// The decoder of animations also reads a still picture, as its only frame.
Image decodeWebp(std::string_view bytes) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  WebPDemuxState state{};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemuxPartial(&data, &state), WebPDemuxDelete);
  if (state == WEBP_DEMUX_PARSE_ERROR) throw imageDamaged();
  if (state != WEBP_DEMUX_DONE) throw imageCutOff();
  Image image =
      blankImage(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH), WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                                   WebPAnimDecoderDelete);
  std::uint8_t* rgba = nullptr;
  int milliseconds = 0;
  if (!WebPAnimDecoderGetNext(decoder.get(), &rgba, &milliseconds)) throw imageDamaged();
  for (Count i = 0; i < std::ssize(image.pixels); ++i) setPixel(image, i, rgba + 4 * i);
  return upright(std::move(image), orientationIn(exifOf(file.get())));
}

}  // namespace gridlens
