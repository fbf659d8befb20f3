#pragma once

// What plots draw on top of their cells.

#include "app/view/plot.h"

namespace gridlens {

// In ems.
constexpr double kSmallestLabel = 0.6;
constexpr double kDigitWidth = 0.6;  // of the code font
constexpr double kOutsideTagRoom = 1.6;

// The size at which `characters` digits fit a cell and fill at most `share` of its height, or nothing where they would
// be too small to read.
std::optional<TextStyle> labelStyle(const DrawContext& context, Vec2 cell, std::size_t characters, double share,
                                    Font font);
void drawLabel(Canvas& canvas, Vec2 at, const std::string& text, TextStyle style, Color background);

// Labels cells with their threads, all at one size.
class ThreadLabels {
 public:
  // `usual` is what CellLabel::automatic means here.
  ThreadLabels(const DrawContext& context, Vec2 cell, CellLabel usual);
  bool readable() const { return main_.has_value(); }
  // What fits: CellLabel::automatic only if both of its lines do.
  CellLabel shown() const { return !main_ ? CellLabel::none : below_ ? CellLabel::automatic : label_; }
  // The side of the smallest square cell that holds the main label.
  double leastCell() const { return leastCell_; }
  // A write that lands on another pixel stands out, and the small line names that pixel.
  void draw(Canvas& canvas, Rect rect, const Record& record, Count id, Color background) const;
  std::string textOf(CellLabel label, const Record& record, Count id) const;

 private:
  const Palette& palette_;
  Dim3 block_;
  BufferShape shape_;
  CellLabel label_;
  std::optional<TextStyle> main_;
  std::optional<TextStyle> below_;
  double leastCell_ = 0;
};

// Whether the thread writes a pixel that is not its own.
bool landsElsewhere(const BufferShape& shape, const Record& record);

Phrase labelNote(CellLabel label, CellLabel usual);

// Stays visible however small the cell is.
void drawSelection(Canvas& canvas, const DrawContext& context, Rect rect);
void drawOutline(Canvas& canvas, const DrawContext& context, const Viewport& viewport,
                 std::span<const Segment> outline);
// From one cell to another.
void drawArrow(Canvas& canvas, const DrawContext& context, Rect from, Rect to, Color fill);
// A bracket along a line, with its ends turned by `ends`.
void drawBracket(Canvas& canvas, Vec2 from, Vec2 to, Vec2 ends, Color color, double width);
// A line in the selection's colour around each of a few cells, or around the groups that many form.
void drawMarkedCells(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const CellSet& cells);
// Outlines the cells of a buffer that the selected element's value came from, or else that the selected thread touches.
void drawAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer,
                  const MapLayout& layout);
// Names what it touches before the buffer's start and past its end, in the margins above and below.
void drawOutsideAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer);
// Around the image, the array, or each slice.
void drawBorder(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const MapLayout& layout,
                Color color, double width);
void drawSliceNames(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const MapLayout& layout);

// 1, 2, 5, 10, 20 ...: the first step whose numbers do not crowd each other.
Count rulerStep(double cell, double needed);
// Cell numbers along the top and down the left side. Where not all fit, they stand at multiples of `unit`.
void drawColumnNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double y,
                       const MapLayout* layout = nullptr, Count unit = 1);
void drawRowNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double x,
                    const MapLayout& layout, Count unit = 1);
double rowNumbersWidth(const DrawContext& context, Count rows);
double rowNumbersWidth(const DrawContext& context, const MapLayout& layout);

}  // namespace gridlens
