#include "app/figure/figure.h"

#include "app/figure/page_output.h"

namespace gridlens {

std::string renderFigure(const Figure& figure, FigureFormat format) {
  std::string bytes = encode(*layOut(figure), format, figure.options.dpi.value_or(kPrintDpi));
  requireRecords(figure);
  return bytes;
}

FigurePixels previewFigure(const Figure& figure, Vec2 room) {
  const std::unique_ptr<Page> page = layOut(figure);
  return pixelsOf(*page, std::max(1e-3, std::min(room.x / page->size().x, room.y / page->size().y)));
}

FigurePixels figurePixels(const Figure& figure) {
  FigurePixels pixels = pixelsOf(*layOut(figure), figure.options.dpi.value_or(kPrintDpi) / 72.0);
  requireRecords(figure);
  return pixels;
}

}  // namespace gridlens
