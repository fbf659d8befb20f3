#include "app/view/box_lattice.h"

#include <set>

#include "app/view/field.h"
#include "app/view/launch_part.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

constexpr double kNameSize = 0.82;
constexpr double kBracketRoom = 0.75;
constexpr double kTopRoom = 1.85;
// Of solid boxes: how far their tops lean for each em of depth, and how tall their sides are.
constexpr double kLean = 0.62;
constexpr double kThickness = 0.75;
constexpr double kBetweenLayers = 0.6;

void outline(const EmCanvas& to, std::span<const Vec2> corners, Color color, double width) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    to.canvas.line(to.at(corners[i]), to.at(corners[(i + 1) % corners.size()]), color, width * to.em);
    to.canvas.fill(Rect::around(to.at(corners[i]), Vec2(width, width) * to.em), color, width * to.em / 2);
  }
}

void face(const EmCanvas& to, const std::array<Vec2, 4>& corners, Color fill) {
  to.canvas.polygon(std::array{to.at(corners[0]), to.at(corners[1]), to.at(corners[2]), to.at(corners[3])}, fill);
}

}  // namespace

BoxLattice::BoxLattice(Dim3 size, Dim3 chosen, Count mostOnAxis, std::string dimName, std::size_t labelLength,
                       double gap)
    : size_(size), dimensions_(dimensionsOf(size)), dimName_(std::move(dimName)) {
  const std::size_t characters =
      std::max(labelLength, tightPositionText({size.x - 1, size.y - 1, size.z - 1}, size).size());
  box_ = {std::max(3.0, static_cast<double>(characters) * kDigitWidth * kNameSize + (isSolid() ? 1.0 : 0.6)),
          isSolid() ? 1.4 : 2.3};
  if (isSolid()) gap = 0;
  const Count mostDown = isSolid() ? std::min<Count>(mostOnAxis, 4) : std::min<Count>(mostOnAxis, 6);
  axes_[0] = axisOf(size.x, chosen.x, isSolid() ? mostDown : mostOnAxis, box_.x, 1.5, gap);
  axes_[1] = axisOf(size.y, chosen.y, mostDown, box_.y, 1.3, gap);
  axes_[2] = axisOf(size.z, chosen.z, mostDown, lengthOf(axes_[1]) + (isSolid() ? kThickness : 0), 1.2, kBetweenLayers);
}

BoxLattice::Axis BoxLattice::axisOf(Count size, Count chosen, Count most, double length, double gapLength, double gap) {
  std::set<Count> shown{0, chosen, size - 1};
  for (Count next = 1; next < size && std::ssize(shown) < (size <= most ? size : most - 1); ++next) shown.insert(next);
  Axis axis;
  const auto add = [&](Count index, double own) {
    axis.push_back({index, axis.empty() ? 0 : lengthOf(axis) + gap, own});
  };
  for (const Count index : shown) {
    if (!axis.empty() && axis.back().index + 1 != index) add(-1, gapLength);
    add(index, length);
  }
  return axis;
}

double BoxLattice::labelWidth(int axis) const {
  return axis >= dimensions_ ? 0 : static_cast<double>(dimName_.size() + 2) * kDigitWidth * kNameSize + kBracketRoom;
}

Vec2 BoxLattice::size() const {
  const double lean = isSolid() ? lengthOf(axes_[1]) * kLean : 0;
  const double topLabel =
      static_cast<double>(dimName_.size() + 5 + std::to_string(size_.x).size()) * kDigitWidth * kNameSize;
  return {labelWidth(1) + lean + std::max(lengthOf(axes_[0]), topLabel) + labelWidth(2), kTopRoom + lengthOf(axes_[2])};
}

Vec2 BoxLattice::project(double x, double y, double z) const {
  return corner_ + Vec2(labelWidth(1) + x + (isSolid() ? (lengthOf(axes_[1]) - y) * kLean : 0), kTopRoom + y + z);
}

std::vector<BoxLattice::Box> BoxLattice::boxes() const {
  std::vector<Box> boxes;
  for (const Slot& z : axes_[2]) {
    for (const Slot& y : axes_[1]) {
      for (const Slot& x : axes_[0]) {
        if (std::min({x.index, y.index, z.index}) < 0) continue;
        boxes.push_back({{static_cast<std::uint32_t>(x.index), static_cast<std::uint32_t>(y.index),
                          static_cast<std::uint32_t>(z.index)},
                         project(x.start, y.start, z.start)});
      }
    }
  }
  return boxes;
}

std::array<Vec2, 4> BoxLattice::topOf(Dim3 index) const {
  const auto start = [&](std::size_t axis, Count wanted) {
    const auto slot = std::ranges::find(axes_[axis], wanted, &Slot::index);
    return slot == axes_[axis].end() ? 0 : slot->start;
  };
  const Vec2 corner = project(start(0, index.x), start(1, index.y), start(2, index.z));
  const Vec2 depth{isSolid() ? -box_.y * kLean : 0, box_.y};
  return {corner, corner + Vec2(box_.x, 0), corner + Vec2(box_.x, 0) + depth, corner + depth};
}

std::optional<Dim3> BoxLattice::boxAt(Vec2 point) const {
  for (const Box& box : boxes()) {
    const Vec2 inside = point - box.corner;
    if (Rect::at({}, box_).contains(inside + Vec2(isSolid() ? inside.y * kLean : 0, 0))) return box.index;
  }
  return std::nullopt;
}

void BoxLattice::drawBox(const EmCanvas& to, const Palette& palette, Color color, const Box& box,
                         const Face& look) const {
  const std::array<Vec2, 4> top = topOf(box.index);
  const Vec2 middle = (top[0] + top[2]) * 0.5;
  const Color fill = look.cell.fill();
  if (isSolid()) {
    const Vec2 down{0, kThickness};
    for (const auto& [first, shade] : {std::pair{1, 0.3}, {2, 0.15}}) {
      const std::array side{top.at(first), top.at(first + 1), top.at(first + 1) + down, top.at(first) + down};
      face(to, side, fill.mixed(Color::grey(20), shade));
      outline(to, side, color, 0.06);
    }
    face(to, top, fill);
    constexpr int kStripes = 7;
    for (int i = 1; i < kStripes && look.cell.hatch() != Hatch::plain; ++i) {
      const Vec2 along{box_.x * i / kStripes, 0};
      to.canvas.line(to.at(top[0] + along), to.at(top[3] + along), fill.ink().faded(CellField::kHatchOpacity),
                     to.em / 13);
    }
  } else {
    drawSwatch(to.canvas, palette, to.at(Rect::at(box.corner, box_)), look.cell, to.em);
  }
  outline(to, top, color, 0.06);
  const bool twoLines = !isSolid() && !look.above.empty();
  if (twoLines)
    to.canvas.text(to.at(middle - Vec2(0, 0.48)), look.above, {Font::text, to.em * 0.72, fill.ink(), Align::centre});
  to.canvas.text(to.at(middle + Vec2(0, twoLines ? 0.45 : 0)), look.name,
                 {Font::codeBold, to.em * kNameSize, look.nameColor, Align::centre});
}

// Three dots along the axis, beside each box that is shown.
void BoxLattice::drawGaps(const EmCanvas& to, Color color) const {
  const auto middle = [](const Slot& slot) { return slot.start + slot.length / 2; };
  const auto dots = [&](Vec2 centre, Vec2 step) {
    for (const double off : {-1, 0, 1})
      to.canvas.fill(Rect::around(to.at(centre + step * off), Vec2(0.16, 0.16) * to.em), color, to.em);
  };
  for (const Slot& z : axes_[2]) {
    if (z.index < 0)
      dots(project(lengthOf(axes_[0]) / 2, 0, middle(z)) - Vec2(lengthOf(axes_[1]) * kLean / 2, 0), {0, 0.35});
    for (const Slot& y : z.index < 0 ? Axis() : axes_[1]) {
      for (const Slot& x : axes_[0]) {
        if ((x.index < 0) == (y.index < 0)) continue;
        // The row behind a gap in y hides its far half.
        const double sunk = isSolid() && y.index < 0 ? kThickness / 2 : 0;
        dots(project(middle(x), middle(y), z.start + sunk), x.index < 0 || sunk > 0 ? Vec2(0.35, 0) : Vec2(0, 0.35));
      }
    }
  }
}

void BoxLattice::drawBrackets(const EmCanvas& to, Color color, bool showsSizes) const {
  const double width = lengthOf(axes_[0]);
  const double depth = lengthOf(axes_[1]);
  const TextStyle style{Font::codeBold, to.em * kNameSize, color, Align::centre};
  const auto value = [&](std::uint32_t size) { return "= " + (showsSizes ? std::to_string(size) : "?"); };
  const auto bracket = [&](Vec2 from, Vec2 end, Vec2 outward) {
    drawBracket(to.canvas, to.at(from + outward * 0.5), to.at(end + outward * 0.5), outward * (-0.3 * to.em), color,
                to.em / 11);
  };
  const auto beside = [&](Vec2 at, const char* axis, std::uint32_t size, Align align) {
    to.canvas.text(to.at(at - Vec2(0, 0.5)), dimName_ + axis, style.aligned(align));
    to.canvas.text(to.at(at + Vec2(0, 0.5)), value(size), style.aligned(align));
  };
  bracket(project(0, 0, 0), project(width, 0, 0), {0, -1});
  const std::string across = dimName_ + ".x " + value(size_.x);
  const double half = static_cast<double>(across.size()) * kDigitWidth * kNameSize / 2;
  to.canvas.text(to.at(project(std::max(width / 2, half), 0, 0) - Vec2(0, 1.15)), across, style);
  if (dimensions_ < 2) return;
  bracket(project(0, 0, 0), project(0, depth, 0), {-1, 0});
  beside(project(0, depth / 2, 0) - Vec2(kBracketRoom + (isSolid() ? 0.6 : 0), 0), ".y", size_.y, Align::right);
  if (!isSolid()) return;
  bracket(project(width, 0, 0), project(width, 0, lengthOf(axes_[2])), {1, 0});
  beside(project(width, 0, lengthOf(axes_[2]) / 2) + Vec2(kBracketRoom, 0), ".z", size_.z, Align::left);
}

void BoxLattice::draw(const EmCanvas& to, const Palette& palette, Color color, bool showsSizes,
                      const std::function<Face(Dim3)>& faceOf) const {
  for (const Box& box : boxes()) drawBox(to, palette, color, box, faceOf(box.index));
  drawGaps(to, palette.text);
  drawBrackets(to, dimName_ == "blockDim" ? palette.blockDim : palette.text, showsSizes);
}

void BoxLattice::drawChosen(const EmCanvas& to, const Palette& palette, Dim3 index) const {
  outline(to, topOf(index), Color::grey(24), 0.28);
  if (!palette.isGrey()) outline(to, topOf(index), palette.selection, 0.15);
}

}  // namespace gridlens
