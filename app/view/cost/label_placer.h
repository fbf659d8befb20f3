#pragma once

#include <optional>
#include <vector>

#include "app/view/canvas.h"

namespace gridlens {

// Sets labels beside the points of a chart, clear of its marks and of each other. Those that come first choose first.
class LabelPlacer {
 public:
  LabelPlacer(Canvas& canvas, Rect area, double em) : canvas_(canvas), area_(area), em_(em) {}

  void keepClear(Rect rect) { taken_.push_back(rect); }
  void keepClear(Vec2 from, Vec2 to);
  // One that stands further off gets a line to its point. Nothing is drawn if there is no room.
  std::optional<Rect> place(Vec2 point, std::string_view text, const TextStyle& style);

 private:
  Canvas& canvas_;
  Rect area_;
  double em_;
  std::vector<Rect> taken_;
};

}  // namespace gridlens
