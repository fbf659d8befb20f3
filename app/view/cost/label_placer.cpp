#include "app/view/cost/label_placer.h"

#include <cmath>

namespace gridlens {
namespace {

bool touchesAny(Rect box, const std::vector<Rect>& others) {
  return std::ranges::any_of(others, [&](const Rect& other) { return !box.intersection(other).empty(); });
}

}  // namespace

Vec2 LabelPlacer::sizeOf(std::string_view text, const TextStyle& style) const {
  return {canvas_.widthOf(text, style) + em_ * 0.3, style.size * 1.2};
}

std::vector<Rect> LabelPlacer::piecesOf(Vec2 from, Vec2 to) const {
  const Vec2 way = to - from;
  const int count = 1 + static_cast<int>(std::min(std::abs(way.x), std::abs(way.y)) / (em_ * 0.2));
  const Vec2 size = Vec2(std::abs(way.x), std::abs(way.y)) * (1.0 / count) + Vec2(0.1, 0.1) * em_;
  std::vector<Rect> pieces(count);
  for (int i = 0; i < count; ++i) pieces[i] = Rect::around(from + way * ((i + 0.5) / count), size);
  return pieces;
}

void LabelPlacer::keepClear(Vec2 from, Vec2 to) {
  for (const Rect& piece : piecesOf(from, to)) keepClear(piece);
}

bool LabelPlacer::isFree(Rect box) const {
  return area_.contains(box.corner()) && area_.contains(box.corner() + box.size()) && !touchesAny(box, labels_) &&
         !touchesAny(box, marks_);
}

void LabelPlacer::write(Rect box, std::string_view text, const TextStyle& style) {
  canvas_.text(box.centre(), text, style.aligned(Align::centre));
  labels_.push_back(box);
}

std::optional<Rect> LabelPlacer::besidePoint(Vec2 point, std::string_view text, const TextStyle& style) {
  constexpr std::array<Vec2, 8> kSides{{{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};
  const Vec2 size = sizeOf(text, style);
  for (const double distance : {0.62, 1.6, 2.7}) {
    for (const Vec2 side : kSides) {
      const Vec2 way = side * (em_ / std::hypot(side.x, side.y));
      const Vec2 end = point + way * distance;
      const Rect box = Rect::around(end + side * size * 0.5, size);
      if (!isFree(box)) continue;
      if (distance > 1) {
        const auto crossesLabel = [&](const Rect& piece) { return touchesAny(piece, labels_); };
        if (std::ranges::any_of(piecesOf(point, end), crossesLabel)) continue;
        canvas_.line(point + way * 0.45, end, style.color.faded(0.55), em_ / 15);
        keepClear(point, end);
      }
      write(box, text, style);
      return box;
    }
  }
  return std::nullopt;
}

Rect LabelPlacer::alongLine(Vec2 from, Vec2 to, std::string_view text, const TextStyle& style, Color backing) {
  const Vec2 size = sizeOf(text, style);
  const bool isLevel = from.y == to.y;
  std::vector<Rect> places;
  for (const double along : {isLevel ? 0.97 : 0.6, 0.8, 0.45, 0.3})
    places.push_back(Rect::at(from + (to - from) * along - size - Vec2(0, em_ * 0.28), size));
  for (int gap = 1; isLevel && gap < 6; ++gap)
    places.push_back(Rect::at(from - size * Vec2(1, 0.5) - Vec2(em_ * gap, 0), size));
  const auto found = std::ranges::find_if(places, [&](const Rect& place) { return isFree(place); });
  const Rect box = found != places.end() ? *found : Rect::at(to - size * Vec2(1, 0.5), size);
  if (touchesAny(box, labels_)) return {};
  canvas_.fill(box, backing);
  write(box, text, style);
  return box;
}

}  // namespace gridlens
