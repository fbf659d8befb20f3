#pragma once

#include "app/model/image.h"
#include "app/view/geometry.h"

namespace gridlens {

// Cells [x0, x1) by [y0, y1).
struct CellRange {
  Count x0 = 0;
  Count y0 = 0;
  Count x1 = 0;
  Count y1 = 0;
};

// Maps a plot's cells to the canvas and back.
struct Viewport {
  Rect outer;   // the area and its margins
  Rect area;    // the part of the canvas that shows cells
  Vec2 extent;  // of the plot, in cells
  Vec2 origin;
  Vec2 cell;

  Vec2 toCanvas(Vec2 cells) const { return origin + cells * cell; }
  Vec2 toCells(Vec2 point) const { return (point - origin) / cell; }
  Rect toCanvas(Rect cells) const { return Rect::at(toCanvas(cells.corner()), cells.size() * cell); }
  Rect rectOf(Point at) const { return Rect::at(toCanvas(Vec2(at.x, at.y)), cell); }
  Rect shown() const { return Rect::at(origin, extent * cell).intersection(area); }
  double smallerSide() const { return std::min(cell.x, cell.y); }
  CellRange visible() const;
};

// How a plot wants to be fitted into its area.
struct Framing {
  Rect outer;
  Rect area;
  Vec2 extent;
  double largestCell = 0;  // when fitted; zooming goes further
  double thinnest = 0;     // a long thin plot is stretched to this, or it would vanish
  double height = 0;       // if set, the plot keeps this height, and zooms only across
};

// Relative to the fitted view, so that it keeps its meaning when the window or the launch changes.
struct Camera {
  double zoom = 1;
  Vec2 centre{0.5, 0.5};  // as a share of the extent

  Viewport project(const Framing& framing) const;
  // Keeps the cell under `pivot` where it is, as far as the plot's edges allow.
  void zoomAbout(const Framing& framing, Vec2 pivot, double factor);
  void pan(const Framing& framing, Vec2 by);
  // Brings these cells into view, zooming in if a cell is smaller than `leastCell`.
  void reveal(const Framing& framing, Rect cells, double leastCell);
};

}  // namespace gridlens
