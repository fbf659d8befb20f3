#include "app/view/cost/label_placer.h"

#include <cmath>

namespace gridlens {

void LabelPlacer::keepClear(Vec2 from, Vec2 to) {
  const Vec2 way = to - from;
  const int pieces = 1 + static_cast<int>(std::min(std::abs(way.x), std::abs(way.y)) / (em_ * 0.3));
  const Vec2 size = Vec2(std::abs(way.x), std::abs(way.y)) * (1.0 / pieces) + Vec2(0.1, 0.1) * em_;
  for (int i = 0; i < pieces; ++i) keepClear(Rect::around(from + way * ((i + 0.5) / pieces), size));
}

std::optional<Rect> LabelPlacer::place(Vec2 point, std::string_view text, const TextStyle& style) {
  constexpr std::array<Vec2, 8> kSides{{{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};
  const Vec2 size{canvas_.widthOf(text, style) + em_ * 0.2, style.size * 1.2};
  for (const double distance : {0.65, 1.6, 2.7, 3.8}) {
    for (const Vec2 side : kSides) {
      const Vec2 way = side * (em_ / std::hypot(side.x, side.y));
      const Rect box = Rect::around(point + way * distance + side * size * 0.5, size);
      const auto isInTheWay = [&](const Rect& other) { return !box.intersection(other).empty(); };
      if (!area_.contains(box.corner()) || !area_.contains(box.corner() + size) ||
          std::ranges::any_of(taken_, isInTheWay))
        continue;
      canvas_.text(box.centre(), text, style.aligned(Align::centre));
      keepClear(box);
      if (distance > 1) {
        canvas_.line(point + way * 0.45, point + way * distance, style.color.faded(0.55), em_ / 15);
        keepClear(point, point + way * distance);
      }
      return box;
    }
  }
  return std::nullopt;
}

}  // namespace gridlens
