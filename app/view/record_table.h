#pragma once

// The table of threads, for the window and for figures.

#include "app/view/draw_context.h"

namespace gridlens {

// Its columns are as wide as this launch's longest entries.
class RecordTable {
 public:
  RecordTable(Canvas& canvas, const DrawContext& context, double fontSize);

  double width() const;
  // Both spread the columns over the row, which should be at least width() wide.
  void drawHeadings(Canvas& canvas, Rect row) const;
  void drawRow(Canvas& canvas, Rect row, const Visitor& visitor) const;

 private:
  struct Column {
    std::string heading;
    std::function<std::string(const Visitor&)> text;
    Color color;
    double width = 0;
  };

  std::vector<Rect> cellsOf(Rect row) const;
  TextStyle headingStyle() const { return {Font::bold, size_ * 0.92, context_.palette.muted}; }

  DrawContext context_;
  double size_;
  std::vector<Column> columns_;  // the index and the state are last
};

}  // namespace gridlens
