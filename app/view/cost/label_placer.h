#pragma once

#include <optional>
#include <vector>

#include "app/view/canvas.h"

namespace gridlens {

// Sets labels beside the marks of a chart, clear of them and of each other. Those that come first choose first.
class LabelPlacer {
 public:
  LabelPlacer(Canvas& canvas, Rect area, double em) : canvas_(canvas), area_(area), em_(em) {}

  void keepClear(Rect rect) { marks_.push_back(rect); }
  void keepClear(Vec2 from, Vec2 to);
  // One that stands further off gets a line to its point. Nothing is drawn if there is no room.
  std::optional<Rect> besidePoint(Vec2 point, std::string_view text, const TextStyle& style);
  // Above a level or rising line, before its start, or else over its end. The backing hides what runs under it.
  Rect alongLine(Vec2 from, Vec2 to, std::string_view text, const TextStyle& style, Color backing);

 private:
  Vec2 sizeOf(std::string_view text, const TextStyle& style) const;
  // Small boxes that cover a line.
  std::vector<Rect> piecesOf(Vec2 from, Vec2 to) const;
  bool isFree(Rect box) const;
  void write(Rect box, std::string_view text, const TextStyle& style);

  Canvas& canvas_;
  Rect area_;
  double em_;
  std::vector<Rect> marks_;
  std::vector<Rect> labels_;
};

}  // namespace gridlens
