#pragma once

// What the readers of the image formats share. All of them throw BadInput, and loadImage adds the file's name.

#include <csetjmp>
#include <string_view>

#include "app/base/error.h"
#include "app/model/image.h"

namespace gridlens {

Image decodePng(std::string_view bytes);
Image decodeJpeg(std::string_view bytes);
Image decodePnm(std::string_view bytes);
Image decodeBmp(std::string_view bytes);
Image decodeGif(std::string_view bytes);
Image decodeWebp(std::string_view bytes);
Image decodeTiff(std::string_view bytes);

// From 1 to 8, as EXIF and TIFF number them; 1 for data that makes no sense.
int orientationIn(std::string_view exif);
Image upright(Image image, int orientation);

// White, with room for colours. Throws unless the size fits.
Image blankImage(Count width, Count height);
// Lays a pixel of 8-bit RGBA over white.
void setPixel(Image& image, Count at, const std::uint8_t* rgba);

void requireImageFits(Count width, Count height);
BadInput imageCutOff();
BadInput imageDamaged();
BadInput imageDepthUnknown(Count bits);
BadInput imageUnreadable(const Phrase& why);

constexpr std::string_view kExifHeader{"Exif\0\0", 6};

// libpng and libjpeg fail by longjmp, which runs no destructors: `calls` may hold nothing that has one.
template <class Calls>
bool completes(std::jmp_buf& failure, const Calls& calls) {
  if (setjmp(failure) != 0) return false;  // NOLINT(modernize-avoid-setjmp-longjmp)
  calls();
  return true;
}

}  // namespace gridlens
