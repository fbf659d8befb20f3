#include <SDL3/SDL_surface.h>

#include <cstring>
#include <memory>

#include "app/base/text.h"
#include "app/io/image_decoders.h"

namespace gridlens {
namespace {

using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_DestroySurface)>;

template <class Number>
Count numberAt(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (bytes.size() < offset + sizeof number) throw imageCutOff();
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

// SDL would set aside whatever the header claims. A negative height means that the top row comes first.
void requireHeaderFits(std::string_view bytes) {
  constexpr Count kOs2HeaderBytes = 12;
  if (numberAt<std::uint32_t>(bytes, 14) == kOs2HeaderBytes) {
    requireImageFits(numberAt<std::uint16_t>(bytes, 18), numberAt<std::uint16_t>(bytes, 20));
  } else {
    requireImageFits(numberAt<std::int32_t>(bytes, 18), std::abs(numberAt<std::int32_t>(bytes, 22)));
  }
}

}  // namespace

Image decodeBmp(std::string_view bytes) {
  requireHeaderFits(bytes);
  SDL_ClearError();
  const Surface stored(SDL_LoadBMP_IO(SDL_IOFromConstMem(bytes.data(), bytes.size()), true), SDL_DestroySurface);
  if (!stored && *SDL_GetError() == '\0') throw imageCutOff();  // the one failure that SDL has no words for
  const Surface rgba(stored ? SDL_ConvertSurface(stored.get(), SDL_PIXELFORMAT_RGBA32) : nullptr, SDL_DestroySurface);
  if (!rgba) throw imageUnreadable(excerpt(SDL_GetError()));
  Image image = blankImage(rgba->w, rgba->h);
  for (Count y = 0; y < image.height; ++y) {
    const auto* row = static_cast<const std::uint8_t*>(rgba->pixels) + y * rgba->pitch;
    for (Count x = 0; x < image.width; ++x) setPixel(image, y * image.width + x, row + 4 * x);
  }
  return image;
}

}  // namespace gridlens
