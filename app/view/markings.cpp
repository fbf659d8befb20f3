#include "app/view/markings.h"

#include <cmath>
#include <utility>

#include "app/model/kernel/recording.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kLabelShare = 0.86;  // of a cell's width
constexpr double kRulerSize = 0.8;
constexpr std::size_t kMostAccessesMarked = 1 << 13;

std::size_t digitsOf(Count number) { return std::to_string(number).size(); }

double smallestLabel(const DrawContext& context) { return context.smallestLabel.value_or(context.em * kSmallestLabel); }

TextStyle rulerStyle(const DrawContext& context, Align align) {
  return {Font::code, context.em * kRulerSize, context.palette.muted, align};
}

// Those that reach into `shown`.
void drawSegments(Canvas& canvas, const Viewport& viewport, std::span<const Segment> edges, Rect shown, Color color,
                  double width) {
  for (const auto& [from, to] : edges) {
    const Rect edge = viewport.toCanvas(Rect::at({from.x, from.y}, {to.x - from.x, to.y - from.y})).inset(-width / 2);
    if (!edge.intersection(shown).empty()) canvas.fill(edge, color);
  }
}

}  // namespace

Count rulerStep(double cell, double needed) {
  for (Count power = 1;; power *= 10) {
    for (const Count step : {power, 2 * power, 5 * power}) {
      if (static_cast<double>(step) * cell >= needed || power > kMostThreadsDrawn) return step;
    }
  }
}

bool landsElsewhere(const BufferShape& shape, const Record& record) {
  return record.writes() && record.misplaced() && shape.contains(shape.pixelOf(record.index)) &&
         shape.pixelOf(record.index) != Point{record.x, record.y};
}

std::optional<TextStyle> labelStyle(const DrawContext& context, Vec2 cell, std::size_t characters, double share,
                                    Font font) {
  const double widest = cell.x * kLabelShare / (kDigitWidth * static_cast<double>(characters));
  const double size = std::min({cell.y * share, widest, context.em * share * 5});
  if (size < smallestLabel(context)) return std::nullopt;
  return TextStyle{font, size, Color::grey(0), Align::centre};
}

void drawLabel(Canvas& canvas, Vec2 at, const std::string& text, TextStyle style, Color background) {
  style.color = background.ink();
  canvas.text(at, text, style);
}

ThreadLabels::ThreadLabels(const DrawContext& context, Vec2 cell, CellLabel usual)
    : palette_(context.palette),
      block_(context.trace().block),
      shape_(context.shape()),
      label_(context.labels == CellLabel::automatic ? usual : context.labels) {
  const Trace& trace = context.trace();
  if (label_ == CellLabel::none || context.concealed || trace.threads == 0) return;
  // A record of a user's kernel would cost a replay of its block.
  const std::optional<Record> last = trace.kernel ? std::nullopt : context.result.record(trace.records - 1);
  const std::optional<IdlePlaces>& idle = context.maps().idlePlaces;
  const Triple<Count> reach = trace.reach();
  const Triple<Count> idleReach = idle ? idle->reach() : reach;
  const Point far =
      shape_.placeOf({std::max(reach.x, idleReach.x), std::max(reach.y, idleReach.y), std::max(reach.z, idleReach.z)});
  const Count lastIndex = last ? last->index : (idleReach.z * shape_.height + idleReach.y) * shape_.pitch + idleReach.x;
  const Record widest =
      Record::of({}, {block_.x - 1, block_.y - 1, block_.z - 1}, static_cast<int>(far.x), static_cast<int>(far.y),
                 static_cast<int>(std::clamp<Count>(lastIndex, trace.tally.maxWrittenIndex, INT32_MAX)),
                 ThreadState::valid, false);
  const std::string text = textOf(label_, widest, trace.threads - 1);
  if (context.labels == CellLabel::automatic) {
    const bool anyElsewhere = label_ == CellLabel::index && trace.tally.misplaced.count + trace.tally.stray.count > 0;
    const std::size_t characters = std::max(textOf(CellLabel::threadIdx, widest, 0).size(),
                                            anyElsewhere ? textOf(CellLabel::xy, widest, 0).size() + 1 : 0);
    below_ = labelStyle(context, cell, characters, 0.26, Font::code);
    if (below_ && below_->size < context.em * 0.64) below_.reset();
  }
  // Pairs such as 3,1 need a gap, or they run into their neighbours.
  const std::size_t characters = text.size() + (text.find(',') == std::string::npos ? 0 : 1);
  constexpr double kShareAlone = 0.46;
  main_ = labelStyle(context, cell, characters, below_ ? 0.36 : kShareAlone, Font::codeBold);
  leastCell_ = smallestLabel(context) * 1.001 *
               std::max(1 / kShareAlone, kDigitWidth * static_cast<double>(characters) / kLabelShare);
}

std::string ThreadLabels::textOf(CellLabel label, const Record& record, Count id) const {
  if (!record.placed() && (label == CellLabel::index || label == CellLabel::xy)) return "–";
  if (label == CellLabel::index) return std::to_string(record.index);
  if (label == CellLabel::flatId) return std::to_string(id);
  if (label == CellLabel::xy) {
    const auto [x, y, z] = shape_.coordinatesOf({record.x, record.y});
    return std::to_string(x) + "," + std::to_string(y) + (shape_.depth > 1 ? "," + std::to_string(z) : "");
  }
  std::string text = std::to_string(record.thread().x);
  if (dimensionsOf(block_) > 1) text += "," + std::to_string(record.thread().y);
  if (dimensionsOf(block_) > 2) text += "," + std::to_string(record.thread().z);
  return text;
}

void ThreadLabels::draw(Canvas& canvas, Rect rect, const Record& record, Count id, Color background) const {
  if (!main_) return;
  TextStyle style = *main_;
  if (!record.writes()) style.font = Font::code;
  const std::string text = textOf(label_, record, id);
  const Vec2 at = rect.centre() - Vec2(0, below_ ? rect.h * 0.15 : 0);
  const Vec2 half{canvas.widthOf(text, style) / 2 + style.size * 0.1, 0};
  const bool elsewhere = label_ == CellLabel::index && landsElsewhere(shape_, record);
  if (elsewhere) {
    const Rect tag = Rect::around(at, {std::min(2 * half.x + style.size * 0.3, rect.w * 0.94), style.size * 1.08});
    canvas.fill(tag, palette_.card, style.size * 0.25);
    canvas.stroke(tag, palette_.bad, style.size / 14, style.size * 0.25);
    style.color = palette_.bad;
    canvas.text(at, text, style);
  } else {
    drawLabel(canvas, at, text, style, background);
  }
  if (label_ == CellLabel::index && !record.writes() && record.placed())
    canvas.line(at - half, at + half, background.ink(), style.size / 16);
  if (!below_) return;
  const Point landing = shape_.pixelOf(record.index);
  const std::string small =
      elsewhere
          ? "→" + textOf(CellLabel::xy, {0, 0, 0, static_cast<int>(landing.x), static_cast<int>(landing.y), 0}, id)
          : textOf(CellLabel::threadIdx, record, id);
  drawLabel(canvas, rect.centre() + Vec2(0, rect.h * 0.23), small, *below_, background);
}

Phrase labelNote(CellLabel label, CellLabel usual) {
  switch (label) {
    case CellLabel::automatic:
      return usual == CellLabel::index ? "bold: index · small: threadIdx"_t : "bold: flat id · small: threadIdx"_t;
    case CellLabel::index: return "cell: index"_t;
    case CellLabel::xy: return "cell: x,y"_t;
    case CellLabel::threadIdx: return "cell: threadIdx"_t;
    case CellLabel::flatId: return "cell: flat id"_t;
    default: return {};
  }
}

void drawSelection(Canvas& canvas, const DrawContext& context, Rect rect) {
  const double least = context.em * 0.7;
  const Rect box = Rect::around(rect.centre(), {std::max(rect.w, least), std::max(rect.h, least)});
  const double width = std::clamp(std::min(box.w, box.h) * 0.07, context.em * 0.2, context.em * 0.3);
  canvas.stroke(box, Color::grey(24), width + context.em * 0.14);
  canvas.stroke(box, context.palette.selection, width);
}

void drawOutline(Canvas& canvas, const DrawContext& context, const Viewport& viewport,
                 std::span<const Segment> outline) {
  if (context.concealed) return;
  const double half = context.em * (viewport.smallerSide() > context.em ? 0.12 : 0.07);
  drawSegments(canvas, viewport, outline, viewport.area, context.palette.blockIdx, half * 2);
}

void drawBracket(Canvas& canvas, Vec2 from, Vec2 to, Vec2 ends, Color color, double width) {
  canvas.line(from, to, color, width);
  for (const Vec2 end : {from, to}) canvas.line(end, end + ends, color, width);
}

void drawArrow(Canvas& canvas, const DrawContext& context, Rect from, Rect to, Color fill) {
  std::vector<Vec2> path{from.centre(), to.centre()};
  double head = context.em * 0.75;
  // Among cells that can hold a label, it keeps to the lines between them and enters by the nearest corner.
  if (const double side = std::min(from.w, from.h); side > context.em * 0.8) {
    const Vec2 toward{to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
    const Vec2 outward{toward.x, to.y == from.y ? -1 : toward.y};
    const Vec2 inward{to.x == from.x ? 1 : toward.x, to.y == from.y ? 1 : toward.y};
    const Vec2 start = from.centre() + outward * from.size() * 0.5;
    const Vec2 end = to.centre() - inward * to.size() * 0.5;
    path = {start - outward * (side * 0.16), start, {end.x, start.y}, end, end + inward * (side * 0.26)};
    head = std::min(head, side * 0.3);
  }
  const Vec2 last = path.back() - path[path.size() - 2];
  if (std::hypot(last.x, last.y) < head) return;
  const Vec2 along = last * (1 / std::hypot(last.x, last.y));
  const Vec2 across{-along.y, along.x};
  const Vec2 tip = std::exchange(path.back(), path.back() - along * (head * 0.9));
  for (const auto& [color, grow] : {std::pair{fill.ink(), head * 0.09}, std::pair{fill, 0.0}}) {
    const double width = head * 0.2 + 2 * grow;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
      const double dot = i == 0 ? head * 0.5 + 2 * grow : width;
      canvas.line(path[i], path[i + 1], color, width);
      canvas.fill(Rect::around(path[i], {dot, dot}), color, dot / 2);
    }
    const Vec2 neck = tip - along * (head + grow);
    const Vec2 wing = across * (head * 0.45 + 1.7 * grow);
    canvas.triangle(tip + along * (2.4 * grow), neck + wing, neck - wing, color);
  }
}

void drawMarkedCells(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const CellSet& cells) {
  const double scale = std::clamp(viewport.smallerSide() / context.em, 0.6, 1.0);
  const double least = context.em * 0.4;
  const bool oneByOne = cells.size() < 4;
  const std::vector<Segment> outline = oneByOne ? std::vector<Segment>() : outlineOf(cells);
  for (const bool isHalo : {true, false}) {
    const Color color = isHalo ? Color::grey(24) : context.palette.selection;
    const double width = context.em * (isHalo ? 0.26 : 0.14) * scale;
    drawSegments(canvas, viewport, outline, viewport.outer, color, width);
    for (auto at = cells.begin(); oneByOne && at != cells.end(); ++at) {
      const Rect cell = viewport.rectOf({at->first, at->second});
      const Rect rect = Rect::around(cell.centre(), {std::max(cell.w, least), std::max(cell.h, least)});
      if (!rect.intersection(viewport.outer).empty()) canvas.stroke(rect, color, width);
    }
  }
}

void drawAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer,
                  const MapLayout& layout) {
  // The lesson kernel's one access is the selection itself.
  if (!context.thread() || !context.trace().kernel || buffer < 0) return;
  const Buffer& touched = context.trace().buffers[buffer];
  const Count channels = touched.shape.width / layout.shape().width;
  CellSet cells;
  const auto mark = [&](Count element) {
    const Point at = placeOfElement(touched.shape, element);
    if (const std::optional<Point> cell = layout.cellOf({at.x / channels, at.y})) cells.emplace(cell->x, cell->y);
  };
  const std::map<int, std::vector<Count>>& sources = context.focus->sources.elements;
  if (const auto found = sources.find(buffer); found != sources.end())
    std::ranges::for_each(std::span(found->second).first(std::min(found->second.size(), kMostAccessesMarked)), mark);
  const std::span<const ptx::Access> accesses = context.focus->accesses;
  for (const ptx::Access& access : accesses.first(std::min(accesses.size(), kMostAccessesMarked))) {
    if (access.buffer != buffer || touched.isOutside(access) || (!sources.empty() && !access.counts(false))) continue;
    const auto [first, last] = touched.elementsOf(access);
    for (Count element = first; element <= last; ++element) mark(element);
  }
  drawMarkedCells(canvas, context, viewport, cells);
}

void drawOutsideAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer) {
  if (!context.thread() || !context.trace().kernel) return;
  const Buffer& touched = context.trace().buffers[buffer];
  const Rect shown = viewport.shown();
  const Color fill = context.palette.of(Look::outOfBounds);
  for (const bool before : {true, false}) {
    const auto access = std::ranges::find_if(context.focus->accesses, [&](const ptx::Access& each) {
      return each.buffer == buffer && touched.isOutside(each) && (each.offset < 0) == before;
    });
    if (access == context.focus->accesses.end()) continue;
    const std::string text = context.say("{0}: out of bounds"_t(elementText(touched, *access)));
    const TextStyle style = shrunkToFit(canvas, text, {Font::codeBold, context.em * 0.8, fill.ink(), Align::centre},
                                        viewport.outer.w - context.em);
    const Vec2 size{canvas.widthOf(text, style) + context.em * 0.8, context.em * (kOutsideTagRoom - 0.35)};
    const Rect tag = Rect::at({std::max(viewport.outer.x, std::min(before ? shown.x : shown.right() - size.x,
                                                                   viewport.outer.right() - size.x)),
                               before ? shown.y - size.y - context.em * 0.2 : shown.bottom() + context.em * 0.2},
                              size);
    canvas.fill(tag, fill, context.em * 0.25);
    canvas.text(tag.centre(), text, style);
  }
}

void drawBorder(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const MapLayout& layout,
                Color color, double width) {
  const BufferShape& shape = layout.shape();
  // Around small cells it stands off, so that it cannot hide a missed edge.
  const bool small = viewport.smallerSide() <= context.em * 0.5;
  if (small) width = std::min(width, context.em * 0.075);
  const auto frame = [&](Rect cells) {
    const Rect box = viewport.toCanvas(cells).inset(viewport.smallerSide() < context.em * 0.2 && layout.isPlain()
                                                        ? -context.em * 0.15
                                                    : small ? -width / 2
                                                            : 0);
    if (!box.intersection(viewport.outer).empty()) canvas.stroke(box, color, width);
  };
  if (!layout.wraps()) {
    if (shape.depth > 1 && viewport.cell.y * static_cast<double>(shape.height) < context.em * 0.5) return;
    for (Count z = 0; z < shape.depth; ++z) frame(Rect::at(layout.sliceBox(z).corner(), {shape.width, shape.height}));
    return;
  }
  if (layout.sliceBox(0).h > 1) {
    if (!small)
      layout.forEachRun([&](Point, Point cell, Count count) { frame(Rect::at({cell.x, cell.y}, {count, 1})); });
    return;
  }
  const Point last = layout.cellOf({shape.width - 1, 0}).value_or(Point());
  const Count right = last.y == 0 ? last.x + 1 : layout.size().x;
  const std::array<Vec2, 6> corners{
      {{0, 0}, {right, 0}, {right, last.y}, {last.x + 1, last.y}, {last.x + 1, last.y + 1}, {0, last.y + 1}}};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 a = viewport.toCanvas(corners.at(i));
    const Vec2 b = viewport.toCanvas(corners.at((i + 1) % corners.size()));
    canvas.fill(Rect::around((a + b) * 0.5, {std::abs(a.x - b.x) + width, std::abs(a.y - b.y) + width}), color);
  }
}

void drawSliceNames(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const MapLayout& layout) {
  if (layout.shape().depth == 1) return;
  const Rect last = layout.sliceBox(layout.slices() - 1);
  const double gap = (static_cast<double>(layout.size().y) - last.bottom()) * viewport.cell.y;
  TextStyle style{Font::codeBold, std::min(context.em * 0.9, gap * 0.8), {}, Align::centre};
  if (style.size < context.em * kSmallestLabel ||
      canvas.widthOf("z=" + std::to_string(layout.slices() - 1), style) > last.w * viewport.cell.x)
    return;
  for (Count z = 0; z < layout.slices(); ++z) {
    const Rect box = viewport.toCanvas(layout.sliceBox(z));
    const Rect below = Rect{box.x, box.bottom(), box.w, std::min(gap, context.em * 1.5)}.intersection(viewport.area);
    if (below.w < canvas.widthOf("z=0", style) || below.h < style.size ||
        (context.hidesGrid && context.concealed && z >= layout.shape().depth))
      continue;
    style.color = z < layout.shape().depth ? context.palette.text : context.palette.muted;
    canvas.text(below.centre(), "z=" + std::to_string(z), style);
  }
}

double rowNumbersWidth(const DrawContext& context, Count rows) {
  return context.em * kRulerSize * kDigitWidth * static_cast<double>(digitsOf(rows - 1));
}

double rowNumbersWidth(const DrawContext& context, const MapLayout& layout) {
  const Rect slice = layout.sliceBox(0);
  return rowNumbersWidth(context, std::llround(layout.wraps() ? slice.w : slice.h));
}

void drawColumnNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double y,
                       const MapLayout* layout, Count unit) {
  const CellRange range = viewport.visible();
  const bool slices = layout && layout->shape().depth > 1;
  const std::string sign = layout && layout->wraps() ? "+" : "";
  const double width = rowNumbersWidth(context, slices ? std::llround(layout->sliceBox(0).w) : range.x1) +
                       context.em * 0.5 * static_cast<double>(sign.size());
  const double needed = width * 1.25 + context.em * 0.5;
  if (viewport.cell.x * 2 >= needed || range.x1 - range.x0 < unit * 2) unit = 1;
  const Count step = unit * rulerStep(viewport.cell.x * static_cast<double>(unit), needed);
  double free = -HUGE_VAL;
  for (Count column = slices ? range.x0 : ceilDivide(range.x0, step) * step; column < range.x1;
       column += slices ? 1 : step) {
    const std::optional<Count> number = layout ? layout->columnNumber(column) : column;
    if (!number || *number % step != 0) continue;
    const double x = viewport.rectOf({column, 0}).centre().x;
    const double half = rowNumbersWidth(context, *number + 1) / 2;
    if (x < std::max(free, viewport.area.x) || x + half > viewport.area.right() + context.em * 0.3) continue;
    canvas.text({x, y}, sign + std::to_string(*number), rulerStyle(context, Align::centre));
    free = x + needed * 0.8;
  }
}

void drawRowNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double x,
                    const MapLayout& layout, Count unit) {
  if (layout.size().y == 1) return;
  const CellRange range = viewport.visible();
  const bool slices = layout.shape().depth > 1;
  const Count band = layout.wraps() ? std::llround(layout.sliceBox(0).h)
                     : viewport.cell.y < context.em * 0.55 && range.y1 - range.y0 >= unit * 2 ? unit
                                                                                              : 1;
  const Count step =
      band * rulerStep(viewport.cell.y * static_cast<double>(band), context.em * (layout.wraps() ? 0.85 : 1.1));
  double free = -HUGE_VAL;
  for (Count row = slices ? range.y0 : ceilDivide(range.y0, step) * step; row < range.y1; row += slices ? 1 : step) {
    const std::optional<Count> number = layout.rowNumber(row);
    const double y = viewport.rectOf({0, row}).centre().y;
    if (!number || (slices && *number % step != 0) || y < std::max(free, viewport.area.y) || y > viewport.area.bottom())
      continue;
    canvas.text({x, y}, std::to_string(*number), rulerStyle(context, Align::right));
    free = y + context.em * 0.8;
  }
}

}  // namespace gridlens
