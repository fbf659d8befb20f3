#include "app/view/markings.h"

#include <cmath>
#include <set>

namespace gridlens {
namespace {

constexpr double kDigitWidth = 0.6;  // of the code font, in ems
constexpr double kRulerSize = 0.8;
constexpr std::size_t kMostAccessesMarked = 1 << 13;
constexpr Count kFurthestMarked = Count{1} << 40;

std::size_t digitsOf(Count number) { return std::to_string(number).size(); }

// 1, 2, 5, 10, 20 ...: the first step whose numbers do not crowd each other.
Count rulerStep(double cell, double needed) {
  for (Count power = 1;; power *= 10) {
    for (const Count step : {power, 2 * power, 5 * power}) {
      if (static_cast<double>(step) * cell >= needed || power > kMostThreads) return step;
    }
  }
}

TextStyle rulerStyle(const DrawContext& context, Align align) {
  return {Font::code, context.em * kRulerSize, context.palette.muted, align};
}

}  // namespace

std::optional<TextStyle> labelStyle(const DrawContext& context, Vec2 cell, std::size_t characters, double share,
                                    Font font) {
  const double widest = cell.x * 0.86 / (kDigitWidth * static_cast<double>(characters));
  const double size = std::min({cell.y * share, widest, context.em * share * 5});
  const double opacity = (size / context.em - 0.5) / 0.14;
  if (opacity <= (context.onPaper ? 0.7 : 0)) return std::nullopt;
  const Color ink = Color::grey(0).faded(context.onPaper ? 1 : std::min(opacity, 1.0));
  return TextStyle{font, size, ink, Align::centre};
}

void drawLabel(Canvas& canvas, Vec2 at, const std::string& text, TextStyle style, Color background) {
  style.color = background.ink().faded(style.color.a / 255.0);
  canvas.text(at, text, style);
}

ThreadLabels::ThreadLabels(const DrawContext& context, Vec2 cell, CellLabel usual)
    : block_(context.trace().block), label_(context.labels == CellLabel::automatic ? usual : context.labels) {
  const Trace& trace = context.trace();
  if (label_ == CellLabel::none || context.concealed || trace.threads == 0) return;
  const std::optional<Record> last = context.result.record(trace.records - 1);
  if (!last) return;
  const Record widest = Record::of({}, last->thread(), trace.tally.maxX, trace.tally.maxY,
                                   std::max(last->index, trace.tally.maxWrittenIndex), ThreadState::valid, false);
  const std::size_t characters = textOf(label_, widest, trace.threads - 1).size();
  if (context.labels == CellLabel::automatic) {
    below_ = labelStyle(context, cell, textOf(CellLabel::threadIdx, widest, 0).size(), 0.26, Font::code);
    if (below_ && below_->color.a < 255) below_.reset();
  }
  // Pairs such as 3,1 need a gap, or they run into their neighbours.
  const std::size_t gap = textOf(label_, widest, 0).find(',') == std::string::npos ? 0 : 1;
  main_ = labelStyle(context, cell, characters + gap, below_ ? 0.36 : 0.46, Font::codeBold);
}

std::string ThreadLabels::textOf(CellLabel label, const Record& record, Count id) const {
  if (!record.placed() && (label == CellLabel::index || label == CellLabel::xy)) return "–";
  if (label == CellLabel::index) return std::to_string(record.index);
  if (label == CellLabel::flatId) return std::to_string(id);
  if (label == CellLabel::xy) return std::to_string(record.x) + "," + std::to_string(record.y);
  std::string text = std::to_string(record.thread().x);
  if (dimensionsOf(block_) > 1) text += "," + std::to_string(record.thread().y);
  if (dimensionsOf(block_) > 2) text += "," + std::to_string(record.thread().z);
  return text;
}

void ThreadLabels::draw(Canvas& canvas, Rect rect, const Record& record, Count id, Color background) const {
  if (!main_) return;
  TextStyle style = *main_;
  if (!record.writes()) {
    style.font = Font::code;
    style.color = style.color.faded(0.72);
  }
  const std::string text = textOf(label_, record, id);
  const Vec2 at = rect.centre() - Vec2(0, below_ ? rect.h * 0.15 : 0);
  drawLabel(canvas, at, text, style, background);
  if (label_ == CellLabel::index && !record.writes()) {
    const Vec2 half{canvas.widthOf(text, style) / 2 + style.size * 0.1, 0};
    canvas.line(at - half, at + half, background.ink().faded(style.color.a / 255.0), style.size / 13);
  }
  if (!below_) return;
  style = *below_;
  style.color = style.color.faded(0.78);
  drawLabel(canvas, rect.centre() + Vec2(0, rect.h * 0.23), textOf(CellLabel::threadIdx, record, id), style,
            background);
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
  for (const auto& [from, to] : outline) {
    const Rect edge = viewport.toCanvas(Rect::at({from.x, from.y}, {to.x - from.x, to.y - from.y})).inset(-half);
    if (!edge.intersection(viewport.area).empty()) canvas.fill(edge, context.palette.blockIdx);
  }
}

void drawArrow(Canvas& canvas, const DrawContext& context, Vec2 from, Vec2 to) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  if (length < context.em) return;
  const Vec2 along = (to - from) * (context.em / length);
  const Vec2 across{-along.y, along.x};
  for (const auto& [color, grow] : {std::pair{Color::grey(24), 0.08}, std::pair{context.palette.selection, 0.0}}) {
    const Vec2 neck = to - along * (0.75 + grow);
    canvas.line(from, to - along * 0.7, color, context.em * (0.17 + 2 * grow));
    canvas.triangle(to + along * (2.4 * grow), neck + across * (0.36 + 1.7 * grow), neck - across * (0.36 + 1.7 * grow),
                    color);
    const double dot = context.em * (0.42 + 2 * grow);
    canvas.fill(Rect::around(from, {dot, dot}), color, dot / 2);
  }
}

void drawAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer, Count channels) {
  // The lesson kernel's one access is the selection itself.
  if (!context.thread() || !context.trace().kernel || buffer < 0) return;
  const Buffer& touched = context.trace().buffers[buffer];
  const Count pitch = touched.shape.pitch;
  const std::span<const ptx::Access> accesses = context.focus->accesses;
  std::set<std::tuple<bool, Count, Count>> cells;
  for (const ptx::Access& access : accesses.first(std::min(accesses.size(), kMostAccessesMarked))) {
    if (access.buffer != buffer || access.offset > kFurthestMarked || access.offset < -kFurthestMarked) continue;
    const auto [first, last] = touched.elementsOf(access);
    for (Count element = first; element <= last; ++element) {
      const Count row = (element < 0 ? element - pitch + 1 : element) / pitch;
      cells.emplace(touched.isOutside(access), (element - row * pitch) / channels, row);
    }
  }
  const double least = context.em * 0.3;
  for (const bool isHalo : {true, false}) {
    for (const auto& [outside, x, y] : cells) {
      const Rect cell = viewport.rectOf({x, y});
      const Rect rect = Rect::around(cell.centre(), {std::max(cell.w, least), std::max(cell.h, least)});
      if (rect.intersection(viewport.outer).empty()) continue;
      const Color color = outside ? context.palette.bad : context.palette.selection;
      canvas.stroke(rect, isHalo ? Color::grey(24) : color, context.em * (isHalo ? 0.22 : 0.12));
    }
  }
}

void drawSliceBorders(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const BufferShape& shape,
                      bool named) {
  const double height = viewport.cell.y * static_cast<double>(shape.height);
  if (shape.depth == 1 || height < context.em * 0.4) return;
  const Rect shown = viewport.shown();
  const CellRange range = viewport.visible();
  for (Count z = range.y0 / shape.height; z < shape.depth && z * shape.height < range.y1; ++z) {
    const double top = viewport.toCanvas(Vec2(0, z * shape.height)).y;
    if (z > 0 && top >= shown.y)
      canvas.line({shown.x, top}, {shown.right(), top}, context.palette.text, context.em * 0.15);
    const Rect slice = Rect{shown.x, top, shown.w, height}.intersection(shown);
    if (!named || slice.h < context.em) continue;
    canvas.text(slice.rightMiddle() + Vec2(context.em * 0.5, 0), "z=" + std::to_string(z),
                {Font::codeBold, context.em * 0.8, context.palette.muted});
  }
}

double rowNumbersWidth(const DrawContext& context, Count rows) {
  return context.em * kRulerSize * kDigitWidth * static_cast<double>(digitsOf(rows - 1));
}

void drawColumnNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double y) {
  const CellRange range = viewport.visible();
  const double width = rowNumbersWidth(context, range.x1);
  const Count step = rulerStep(viewport.cell.x, width * 1.25 + context.em * 0.5);
  for (Count column = ceilDivide(range.x0, step) * step; column < range.x1; column += step) {
    const double x = viewport.rectOf({column, 0}).centre().x;
    const double half = rowNumbersWidth(context, column + 1) / 2;
    if (x < viewport.area.x || x + half > viewport.area.right() + context.em * 0.3) continue;
    canvas.text({x, y}, std::to_string(column), rulerStyle(context, Align::centre));
  }
}

void drawRowNumbers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double x) {
  const CellRange range = viewport.visible();
  const Count step = rulerStep(viewport.cell.y, context.em * 1.1);
  for (Count row = ceilDivide(range.y0, step) * step; row < range.y1; row += step) {
    const double y = viewport.rectOf({0, row}).centre().y;
    if (y < viewport.area.y || y > viewport.area.bottom()) continue;
    canvas.text({x, y}, std::to_string(context.shape().depth > 1 ? row % context.shape().height : row),
                rulerStyle(context, Align::right));
  }
}

}  // namespace gridlens
