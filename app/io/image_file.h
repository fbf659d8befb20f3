#pragma once

#include <span>

#include "app/base/system.h"
#include "app/model/image.h"

namespace gridlens {

std::vector<std::string> imageExtensions();
// By its name or its first bytes.
bool isImageFile(const Path& path);
// The first frame or page, upright and laid over white. The file's content decides the format. Throws BadInput.
Image loadImage(const Path& path);

// The bytes of a PNG file, from 8-bit RGBA rows, top first.
std::string encodePng(Count width, Count height, std::span<const std::uint8_t> rgba);

}  // namespace gridlens
