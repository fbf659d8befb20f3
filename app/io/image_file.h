#pragma once

#include <span>

#include "app/base/system.h"
#include "app/model/image.h"

namespace gridlens {

// A PNG, JPEG, PGM or PPM file as grey pixels, upright. Its content decides the format. Throws BadInput.
Image loadImage(const Path& path);

// The bytes of a PNG file, from 8-bit RGBA rows, top first.
std::string encodePng(Count width, Count height, std::span<const std::uint8_t> rgba);

}  // namespace gridlens
