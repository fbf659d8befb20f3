#include "app/ui/toolkit/clipboard.h"

// In app/web/library.js. Where the browser refuses, the page downloads the picture and says so.
extern "C" void browserCopyPicture(const char* png, std::size_t size);

namespace gridlens {

void copyPicture(const std::string& png, const FigurePixels& /*pixels*/) { browserCopyPicture(png.data(), png.size()); }

void releaseClipboard() {}

}  // namespace gridlens
