#pragma once

// What plots draw on top of their cells.

#include "app/view/plot.h"

namespace gridlens {

// The size at which `characters` digits fit a cell and fill at most `share` of its height, or nothing where they would
// be too small to read. Text fades in as it grows.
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
  void draw(Canvas& canvas, Rect rect, const Record& record, Count id, Color background) const;

 private:
  std::string textOf(CellLabel label, const Record& record, Count id) const;

  Dim3 block_;
  CellLabel label_;
  std::optional<TextStyle> main_;
  std::optional<TextStyle> below_;
};

Phrase labelNote(CellLabel label, CellLabel usual);

// Stays visible however small the cell is.
void drawSelection(Canvas& canvas, const DrawContext& context, Rect rect);
void drawOutline(Canvas& canvas, const DrawContext& context, const Viewport& viewport,
                 std::span<const Segment> outline);
void drawArrow(Canvas& canvas, const DrawContext& context, Vec2 from, Vec2 to);
// Outlines the cells of a buffer that the selected thread touches. One outside the buffer stands where its index leads.
void drawAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer, Count channels);
void drawSliceBorders(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const BufferShape& shape,
                      bool named);

// Cell numbers along the top and down the left side.
void drawColumnNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double y);
void drawRowNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double x);
double rowNumbersWidth(const DrawContext& context, Count rows);

}  // namespace gridlens
