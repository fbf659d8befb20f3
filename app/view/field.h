#pragma once

// Draws a plane of cells at the level of detail that the canvas can show.

#include "app/view/plot.h"

namespace gridlens {

// Borders run between neighbours that differ in `block`, or in `accent`.
struct Sample {
  Cell cell;
  Count block = -1;
  Count accent = -1;
  bool staysClear = false;  // of block borders, which would cover it
};

// A square of 2^level by 2^level cells.
struct Patch {
  int level;
  Count x;
  Count y;

  Point firstCell() const { return {x << level, y << level}; }
  Look lookIn(const Pyramid& looks) const { return static_cast<Look>(looks.at(level, x, y)); }
};

struct FieldStyle {
  std::size_t variant = 0;  // with the context, must tell apart any two samplers that could give different cells
  double coarseness = 1;    // above 1, merges cells sooner so that a lone fault is more than a dot
  Color gridColor;
  Color blockColor;
  Color accentColor;
  // Only the map uses the rest, which need not be in `variant`.
  const Picture* backdrop = nullptr;
  int blockShift = 0;  // lines run around 2^blockShift blocks each way
  bool labelled = false;
};

// `plane` sets the size and the levels. The cost follows the area, not the plane.
void drawField(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Pyramid& plane,
               const FieldStyle& style, const std::function<Sample(const Patch&)>& sample);

// One cell by itself, as in a legend. Its pattern suits text of the size `em`, or else the swatch's own height.
void drawSwatch(Canvas& canvas, const Palette& palette, Rect rect, Cell cell, std::optional<double> em = {});

// In the corner of a missed cell that holds a number, in place of its pattern.
void drawCornerCross(Canvas& canvas, const DrawContext& context, Rect cell);

// A place's look once the threads that have not run yet are taken out. `lists` holds its records.
Look lookSoFar(const DrawContext& context, Look finalLook, const PlaceLists& lists, Count place);

}  // namespace gridlens
