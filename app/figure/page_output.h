#pragma once

// A page as the bytes of a file, or as pixels. All of these throw BadInput.

#include "app/figure/page.h"

namespace gridlens {

constexpr int kPrintDpi = 300;

std::unique_ptr<Page> layOut(const Figure& figure, Film* film = nullptr);
std::string encode(const Page& page, FigureFormat format, int dpi);
FigurePixels pixelsOf(const Page& page, double pixelsPerPoint);
// After drawing: labels whose records were lost with the device would be missing without a word.
void requireRecords(const Figure& figure);

}  // namespace gridlens
