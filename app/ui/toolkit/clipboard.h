#pragma once

#include "app/figure/figure.h"

namespace gridlens {

// Puts a picture on the system's clipboard, which takes it as `png` or as the same `pixels`. Throws Error.
void copyPicture(const std::string& png, const FigurePixels& pixels);
// Before the window closes.
void releaseClipboard();

}  // namespace gridlens
