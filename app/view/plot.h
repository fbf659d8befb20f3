#pragma once

#include "app/view/camera.h"
#include "app/view/draw_context.h"

namespace gridlens {

struct LegendEntry {
  Cell swatch;
  Phrase text;
  bool isPicture = false;  // the swatch stands for the image under the map
};

// A view made of cells, which the window can zoom and point at and a figure can print.
class Plot {
 public:
  virtual ~Plot() = default;

  virtual Phrase title() const = 0;
  // A few words on how to read it.
  virtual Phrase note(const DrawContext& context) const = 0;
  // The context with the labels and the backdrop that cells of this size get, for the note and the legend.
  virtual DrawContext asDrawn(DrawContext context, Vec2 cell) const;
  // What CellLabel::automatic means here.
  virtual CellLabel usualLabel() const { return CellLabel::index; }
  // The side of the smallest cell that holds the labels, or 0 if it shows none of threads.
  virtual double leastLabelledCell(const DrawContext& /*context*/) const { return 0; }
  virtual std::vector<LegendEntry> legend(const DrawContext& /*context*/) const { return {}; }

  // In cells.
  virtual Vec2 extent(const DrawContext& context) const = 0;
  // The room that rulers need around the cells, given all that there is.
  virtual Insets margins(const DrawContext& /*context*/, Vec2 /*room*/) const { return {}; }
  virtual void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const = 0;

  virtual std::optional<Target> pick(const DrawContext& context, Vec2 cells) const;
  // Where a focus lies, in cells.
  virtual std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const = 0;
  // Where an arrow key leads from a focus.
  virtual std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const;

  virtual Framing framing(const DrawContext& context, Rect outer) const;
  // The form of this plot that suits so much room.
  virtual const Plot& arrangedFor(const DrawContext& /*context*/, Vec2 /*room*/) const { return *this; }
};

// A plot that is no plane of square cells, and knows its own size on paper.
class Diagram : public Plot {
 public:
  virtual Vec2 naturalSize(const DrawContext& context, double width) const = 0;
  const Diagram& arrangedFor(const DrawContext& /*context*/, Vec2 /*room*/) const override { return *this; }
};

const Plot& coveragePlot();
const Plot& inputPlot();
const Plot& outputPlot();
// The buffer in one line, and the same wrapped where that lets its cells hold their indices.
const Plot& memoryLine();
const Plot& memoryPlot();
Count memoryPlotLines(const DrawContext& context);
const Plot& launchPlot();
const Diagram& mappingPlot();
const Diagram& hierarchyPlot();

inline Rect cellRect(Point at) { return Rect::at({at.x, at.y}, {1, 1}); }

}  // namespace gridlens
