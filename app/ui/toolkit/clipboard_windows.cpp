#include <windows.h>

#include <cstring>

#include "app/ui/toolkit/clipboard.h"

namespace gridlens {
namespace {

bool put(UINT format, std::string_view bytes) {
  HGLOBAL memory = GlobalAlloc(GMEM_MOVEABLE, bytes.size());
  void* place = memory ? GlobalLock(memory) : nullptr;
  if (!place) return false;
  std::memcpy(place, bytes.data(), bytes.size());
  GlobalUnlock(memory);
  if (SetClipboardData(format, memory)) return true;
  GlobalFree(memory);
  return false;
}

// For programs that take no PNG: bottom row first, and laid over white.
std::string bitmapOf(const FigurePixels& picture) {
  const auto perMetre = static_cast<LONG>(static_cast<double>(picture.width) / picture.points.x * 72 / 0.0254);
  const BITMAPINFOHEADER header{sizeof header,
                                static_cast<LONG>(picture.width),
                                static_cast<LONG>(picture.height),
                                1,
                                32,
                                BI_RGB,
                                0,
                                perMetre,
                                perMetre,
                                0,
                                0};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  for (Count y = picture.height - 1; y >= 0; --y) {
    for (const Color pixel : std::span(picture.pixels).subspan(y * picture.width, picture.width)) {
      const Color shown = Color::grey(255).mixed({pixel.r, pixel.g, pixel.b, 255}, pixel.a / 255.0);
      bytes +=
          {static_cast<char>(shown.b), static_cast<char>(shown.g), static_cast<char>(shown.r), static_cast<char>(255)};
    }
  }
  return bytes;
}

}  // namespace

void copyPicture(const std::string& png, const FigurePixels& pixels) {
  const std::string bitmap = bitmapOf(pixels);
  const bool opened = OpenClipboard(GetActiveWindow());
  const bool copied = opened && EmptyClipboard() && put(RegisterClipboardFormatW(L"PNG"), png) && put(CF_DIB, bitmap);
  const auto error = static_cast<int>(GetLastError());
  if (opened) CloseClipboard();
  if (!copied) throw Error("The picture could not be copied: {0}"_t(std::system_category().message(error)));
}

void releaseClipboard() {}

}  // namespace gridlens
