#include "app/view/camera.h"

#include <cmath>

namespace gridlens {
namespace {

double fittedCell(const Framing& framing) {
  const Vec2 fit = framing.area.size() / framing.extent;
  return std::max(1e-12, std::min({fit.x, framing.height > 0 ? fit.x : fit.y, framing.largestCell}));
}

// A plot smaller than its area is centred; a larger one leaves no gap at either end.
double placed(double start, double room, double length, double centre) {
  if (length <= room) return start + (room - length) / 2;
  return std::clamp(start + room / 2 - centre * length, start + room - length, start);
}

void placeOrigin(Camera& camera, const Framing& framing, Vec2 origin) {
  const Vec2 size = camera.project(framing).cell * framing.extent;
  camera.centre = (framing.area.centre() - origin) / size;
  camera.centre = (framing.area.centre() - camera.project(framing).origin) / size;
}

}  // namespace

CellRange Viewport::visible() const {
  // The margin keeps rounding from adding a cell that only touches the area's edge.
  const Vec2 from = toCells(area.corner()) + Vec2(1e-6, 1e-6);
  const Vec2 to = toCells(area.corner() + area.size()) - Vec2(1e-6, 1e-6);
  const auto within = [](double value, double most) {
    return static_cast<Count>(std::clamp(value, 0.0, std::ceil(most)));
  };
  return {within(std::floor(from.x), extent.x), within(std::floor(from.y), extent.y), within(std::ceil(to.x), extent.x),
          within(std::ceil(to.y), extent.y)};
}

Viewport Camera::project(const Framing& framing) const {
  const auto& [outer, area, extent, largestCell, thinnest, height] = framing;
  const double side = fittedCell(framing) * zoom;
  const auto along = [&](double room, double cells) {
    const double stretched = std::max(side, std::min(framing.thinnest, room) / cells);
    return cells == 1 ? std::min(stretched, std::max(room, 1.0)) : stretched;
  };
  const Vec2 cell{along(area.w, extent.x), height > 0 ? height / extent.y : along(area.h, extent.y)};
  const Vec2 size = cell * extent;
  return {
      outer, area, extent, {placed(area.x, area.w, size.x, centre.x), placed(area.y, area.h, size.y, centre.y)}, cell};
}

void Camera::zoomAbout(const Framing& framing, Vec2 pivot, double factor) {
  const Vec2 cells = project(framing).toCells(pivot);
  zoom = std::clamp(zoom * factor, 1.0, std::max(1.0, 2 * framing.largestCell / fittedCell(framing)));
  placeOrigin(*this, framing, pivot - cells * project(framing).cell);
}

void Camera::pan(const Framing& framing, Vec2 by) { placeOrigin(*this, framing, project(framing).origin + by); }

void Camera::reveal(const Framing& framing, Rect cells, double leastCell) {
  const double needed = std::min(leastCell, framing.largestCell) / fittedCell(framing);
  if (needed > zoom) {
    zoom = needed;
    centre = cells.centre() / framing.extent;
  }
  const Rect rect = project(framing).toCanvas(cells);
  const Rect& area = framing.area;
  pan(framing, {std::max(area.x - rect.x, 0.0) + std::min(area.right() - rect.right(), 0.0),
                std::max(area.y - rect.y, 0.0) + std::min(area.bottom() - rect.bottom(), 0.0)});
}

}  // namespace gridlens
