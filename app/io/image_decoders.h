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

// Turns the image as its EXIF data says. `tiff` starts at the byte order mark; data that makes no sense is ignored.
Image upright(Image image, std::string_view tiff);

void requireImageFits(Count width, Count height);
BadInput imageCutOff();
BadInput imageUnreadable(const Phrase& why);

// The weights of ITU-R BT.601, which JPEG uses too, so that a picture has the same greys in every format.
constexpr std::uint8_t greyOf(int red, int green, int blue) {
  return static_cast<std::uint8_t>((299 * red + 587 * green + 114 * blue + 500) / 1000);
}

// libpng and libjpeg fail by longjmp, which runs no destructors: `calls` may hold nothing that has one.
template <class Calls>
bool completes(std::jmp_buf& failure, const Calls& calls) {
  if (setjmp(failure) != 0) return false;  // NOLINT(modernize-avoid-setjmp-longjmp)
  calls();
  return true;
}

}  // namespace gridlens
