#pragma once

#include <cairo.h>

#include <memory>

#include "app/view/canvas.h"

namespace gridlens {

using CairoSurface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

// Draws on a Cairo surface, in points.
class CairoCanvas final : public Canvas {
 public:
  // More cells than this are merged and become an embedded raster.
  static constexpr Count kMostVectorCells = 10000;

  CairoCanvas(cairo_surface_t* surface, double unitsPerPoint);
  cairo_status_t status() const { return cairo_status(cairo()); }

  void fill(Rect rect, Color color, double radius = 0) override;
  void stroke(Rect rect, Color color, double width, double radius = 0) override;
  void line(Vec2 from, Vec2 to, Color color, double width) override;
  void polygon(std::span<const Vec2> corners, Color color) override;
  void text(Vec2 at, std::string_view words, const TextStyle& style) override;
  double widthOf(std::string_view words, const TextStyle& style) override;
  void cells(const CellField& field) override;
  void pushClip(Rect rect) override;
  void popClip() override;
  double finestCell(double visibleCells) const override;

 private:
  cairo_t* cairo() const { return context_.get(); }
  void outline(Rect rect, double radius);

  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context_;
};

inline void setColor(cairo_t* cairo, Color color) {
  cairo_set_source_rgba(cairo, color.r / 255.0, color.g / 255.0, color.b / 255.0, color.a / 255.0);
}

inline void addLine(cairo_t* cairo, Vec2 from, Vec2 to) {
  cairo_move_to(cairo, from.x, from.y);
  cairo_line_to(cairo, to.x, to.y);
}

}  // namespace gridlens
