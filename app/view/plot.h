#pragma once

#include "app/view/camera.h"
#include "app/view/stage.h"

namespace gridlens {

struct LegendEntry {
  Cell swatch;
  Phrase text;
};

// A view made of cells, which the window can zoom and point at and a figure can print.
class Plot {
 public:
  virtual ~Plot() = default;

  virtual Phrase title() const = 0;
  // A few words on how to read it.
  virtual Phrase note(const Stage& stage) const = 0;
  // The same, but it speaks only of the labels that fit in cells of this size.
  Phrase noteAt(Stage stage, Vec2 cell) const;
  // What CellLabel::automatic means here.
  virtual CellLabel usualLabel() const { return CellLabel::index; }
  virtual std::vector<LegendEntry> legend(const Stage& /*stage*/) const { return {}; }

  // In cells.
  virtual Vec2 extent(const Stage& stage) const = 0;
  // The room that rulers need around the cells, given all that there is.
  virtual Insets margins(const Stage& /*stage*/, Vec2 /*room*/) const { return {}; }
  virtual void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const = 0;

  virtual std::optional<Target> pick(const Stage& stage, Vec2 cells) const;
  // Where a focus lies, in cells.
  virtual std::optional<Rect> locate(const Stage& stage, const Focus& focus) const = 0;
  // Where an arrow key leads from a focus.
  virtual std::optional<Target> walk(const Stage& stage, const Focus& focus, Point step) const;

  Framing framing(const Stage& stage, Rect outer) const;
};

const Plot& coveragePlot();
const Plot& inputPlot();
const Plot& outputPlot();
const Plot& memoryPlot();
const Plot& launchPlot();

inline Rect cellRect(Point at) { return Rect::at({at.x, at.y}, {1, 1}); }

}  // namespace gridlens
