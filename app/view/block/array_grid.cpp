#include "app/view/block/array_grid.h"

#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

// A side of up to this many cells is shown whole.
constexpr Count kLongestWholeSide = 64;

// The part of one side that shows [first, end) with a little around it, or all of it if that is not much longer.
std::pair<Count, Count> cropped(Count first, Count end, Count length) {
  const Count margin = std::max<Count>(2, (end - first) / 8);
  if (length <= kLongestWholeSide || (end - first + 2 * margin) * 3 > length) return {0, length};
  return {std::max<Count>(first - margin, 0), std::min(end + margin, length)};
}

}  // namespace

BlockLooks::BlockLooks(const Palette& palette)
    : untouched(Cell::of(palette.card)),
      unwritten(Cell::of(palette.card, Hatch::rising)),
      kept(Cell::of(palette.isGrey() ? palette.field : palette.fieldHover)),
      read(Cell::of(palette.isGrey() ? palette.coveredOtherBlock.mixed(palette.text, 0.06)
                                     : palette.accent.mixed(palette.card, 0.55))),
      written(Cell::of(palette.isGrey() ? Color::grey(120) : secondColor(palette))),
      both(Cell::of(palette.isGrey() ? Color::grey(165) : palette.blockIdx.mixed(palette.card, 0.6))),
      raced(Cell::of(palette.isGrey() ? palette.text : palette.of(Look::missed))),
      outside(Cell::of(palette, Look::outOfBounds)) {}

ArrayGrid ArrayGrid::ofShared(const BlockArray& array, Count longestRow) {
  const Count count = std::max<Count>(array.count, 1);
  const Count pitch = array.shape.size() > 1 ? array.shape.back() : std::min(count, longestRow);
  return {array.count, pitch, {0, 0, pitch, ceilDivide(count, pitch)}};
}

ArrayGrid ArrayGrid::ofBuffer(const BufferShape& shape, std::span<const Count> elements) {
  const Count count = shape.elements();
  const Count pitch = shape.rows() > 1 ? shape.pitch : std::min<Count>(count, count <= 256 ? 8 : 32);
  const Count rows = ceilDivide(count, pitch);
  CellRange used{pitch, rows, 0, 0};
  for (const Count element : elements) {
    const Point at{element % pitch, element / pitch};
    used = {std::min(used.x0, at.x), std::min(used.y0, at.y), std::max(used.x1, at.x + 1), std::max(used.y1, at.y + 1)};
  }
  const auto [x0, x1] = cropped(used.x0, used.x1, pitch);
  const auto [y0, y1] = cropped(used.y0, used.y1, rows);
  // A band that runs right across a large buffer would be a thin line by itself.
  const bool isBand = std::max(x1 - x0, y1 - y0) > std::max(kLongestWholeSide, 8 * std::min(x1 - x0, y1 - y0));
  return {count, pitch, elements.empty() || isBand ? CellRange{0, 0, pitch, rows} : CellRange{x0, y0, x1, y1}};
}

std::optional<Point> ArrayGrid::cellOf(Count element) const {
  const Point at{element % pitch_, element / pitch_};
  if (at.x < shown_.x0 || at.x >= shown_.x1 || at.y < shown_.y0 || at.y >= shown_.y1) return std::nullopt;
  return Point{at.x - shown_.x0, at.y - shown_.y0};
}

std::optional<Rect> ArrayGrid::rectOf(Count element) const {
  const std::optional<Point> at = cellOf(element);
  if (!at) return std::nullopt;
  return Rect::at(place.corner() + Vec2(at->x, at->y) * cellSize(), cellSize());
}

std::optional<Count> ArrayGrid::elementAt(Vec2 point) const {
  if (!place.contains(point)) return std::nullopt;
  const Vec2 at = (point - place.corner()) / cellSize();
  const Count element = firstElement() + static_cast<Count>(at.y) * pitch_ + static_cast<Count>(at.x);
  return element < count_ ? std::optional(element) : std::nullopt;
}

void ArrayGrid::draw(const BlockStage& stage, const std::function<Cell(Count)>& lookOf, const Marks& marks,
                     const std::function<std::string(Count)>& textOf) const {
  const DrawContext& context = stage.context;
  const Viewport view{{}, place.intersection(stage.viewport.area), cells(), place.corner(), cellSize()};
  const CellRange range = view.visible();
  if (view.area.empty() || range.x0 >= range.x1 || range.y0 >= range.y1) return;
  const auto merged = [&](double side) { return static_cast<Count>(std::ceil(context.em / 8 / side)); };
  const Point step{merged(view.cell.x), merged(view.cell.y)};
  CellField field{ceilDivide(range.x1 - range.x0, step.x), ceilDivide(range.y1 - range.y0, step.y),
                  view.toCanvas(Vec2(range.x0, range.y0)), view.cell * Vec2(step.x, step.y), view.area};
  const auto elementOf = [&](Count at) {
    return firstElement() + (range.y0 + at / field.columns * step.y) * pitch_ + range.x0 + at % field.columns * step.x;
  };
  std::vector<Cell> looks(field.columns * field.rows);
  for (Count at = 0; at < std::ssize(looks); ++at) looks[at] = elementOf(at) < count_ ? lookOf(elementOf(at)) : Cell();
  for (const auto& [element, look] : marks) {
    const std::optional<Point> at = cellOf(element);
    if (!at || at->x < range.x0 || at->x >= range.x1 || at->y < range.y0 || at->y >= range.y1) continue;
    looks[(at->y - range.y0) / step.y * field.columns + (at->x - range.x0) / step.x] = look;
  }
  field.hatchPeriod = context.em * 0.4;
  field.gridWidth = context.em / 15;
  field.gridColor = context.palette.muted.faded(0.3 * std::clamp(view.smallerSide() / context.em * 4 - 1, 0.0, 1.0));
  field.key =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(looks.data()), looks.size() * sizeof(Cell)}) +
      static_cast<std::size_t>(field.columns);
  field.fill = [&](std::span<Cell> into) { std::ranges::copy(looks, into.begin()); };
  stage.canvas.cells(field);
  if (count_ % pitch_ == 0 || isCropped())
    stage.canvas.stroke(place, context.palette.muted.faded(0.6), context.em / 15);

  if (!textOf || context.labels == CellLabel::none || !labelStyle(context, view.cell, 1, 0.75, Font::code)) return;
  std::vector<std::string> texts(looks.size());
  std::size_t longest = longestLabel;
  for (Count at = 0; at < std::ssize(looks); ++at) {
    if (elementOf(at) < count_) texts[at] = textOf(elementOf(at));
    longest = std::max(longest, texts[at].size());
  }
  std::optional<TextStyle> style = labelStyle(context, view.cell * Vec2(0.9, 1), longest, 0.75, Font::code);
  if (style) style->size = std::min(style->size, context.em * 0.95);
  for (Count at = 0; style && at < std::ssize(looks); ++at) {
    const Rect cell = view.rectOf({range.x0 + at % field.columns, range.y0 + at / field.columns});
    drawLabel(stage.canvas, cell.centre(), texts[at], *style, looks[at].fill());
  }
}

void ArrayGrid::outline(const BlockStage& stage, std::span<const Count> elements) const {
  CellSet inside;
  for (const Count element : elements) {
    if (const std::optional<Point> at = cellOf(element)) inside.emplace(at->x, at->y);
  }
  drawMarkedCells(stage.canvas, stage.context, {stage.viewport.area, place, cells(), place.corner(), cellSize()},
                  inside);
}

std::string shortValue(const DataType& type, const std::uint8_t* element) {
  if (!element || type.components.empty()) return {};
  const double value = type.components.front().read(element);
  const double size = std::abs(value);
  std::string text = size >= 1e5 || (size < 0.005 && size > 0) ? fmt::format("{:.0e}", value)
                     : size >= 100 || size == std::floor(size) ? fmt::format("{:.0f}", value)
                                                               : fmt::format("{:.{}f}", value, size < 1 ? 2 : 1);
  if (size < 1) text = replaceAll(text, "0.", ".");
  return replaceAll(replaceAll(replaceAll(text, "e+0", "e"), "e+", "e"), "e-0", "e-") +
         (type.components.size() > 1 ? "," : "");
}

}  // namespace gridlens
