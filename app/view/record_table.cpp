#include "app/view/record_table.h"

#include "app/base/text.h"
#include "app/view/field.h"
#include "app/view/focus_text.h"
#include "app/view/launch_part.h"

namespace gridlens {
namespace {

constexpr double kColumnPadding = 0.9;  // in ems of the table
constexpr double kSwatchRoom = 1.25;

}  // namespace

RecordTable::RecordTable(Canvas& canvas, const DrawContext& context, double fontSize)
    : context_(context), size_(fontSize) {
  const Trace& trace = context.trace();
  const Palette& palette = context.palette;
  const BufferShape shape = context.shape();
  const auto add = [&](const Phrase& heading, Color color, const std::string& longest, decltype(Column::text) text) {
    const std::string name = heading.in(context.language);
    const double width =
        std::max(canvas.widthOf(name, headingStyle()), canvas.widthOf(longest, {Font::code, size_, {}}));
    columns_.push_back({name, std::move(text), color, width + size_ * kColumnPadding});
  };
  const auto lastOf = [](Dim3 size) { return tightPositionText({size.x - 1, size.y - 1, size.z - 1}, size); };
  add("flat id"_t, palette.text, std::to_string(trace.threads),
      [](const Visitor& visitor) { return std::to_string(visitor.id); });
  add("blockIdx", palette.blockIdx, lastOf(trace.grid),
      [grid = trace.grid](const Visitor& visitor) { return tightPositionText(visitor.record.block(), grid); });
  add("threadIdx", palette.threadIdx, lastOf(trace.block),
      [block = trace.block](const Visitor& visitor) { return tightPositionText(visitor.record.thread(), block); });
  const Triple<Count> reach = trace.reach();
  const bool isLine = shape.rows() == 1 && (trace.kernel || trace.scene.isArray());
  for (int axis = 0; axis < (isLine ? 0 : shape.depth > 1 ? 3 : 2); ++axis) {
    const auto along = [axis](Triple<Count> at) { return std::array{at.x, at.y, at.z}.at(axis); };
    add(std::string(1, "xyz"[axis]), palette.text, std::to_string(std::max<Count>(10, along(reach) * 2)),
        [=](const Visitor& visitor) {
          return visitor.record.placed()
                     ? std::to_string(along(shape.coordinatesOf({visitor.record.x, visitor.record.y})))
                     : "–";
        });
  }
  add("index"_t, palette.text, std::to_string(Count{trace.tally.maxWrittenIndex} * 2),
      [](const Visitor& visitor) { return visitor.record.placed() ? std::to_string(visitor.record.index) : "–"; });
  add("state"_t, palette.text, "", [&language = context.language](const Visitor& visitor) {
    return stateName(visitor.record.state()).in(language);
  });
  const Tally& tally = trace.tally;
  for (const auto& [state, group] : {std::pair{ThreadState::idle, tally.idle},
                                     {ThreadState::valid, tally.valid},
                                     {ThreadState::stray, tally.stray},
                                     {ThreadState::outOfBounds, tally.outOfBounds}}) {
    const double width =
        canvas.widthOf(stateName(state).in(context.language), {Font::text, size_, {}}) + size_ * (kSwatchRoom + 0.3);
    if (group.count > 0) columns_.back().width = std::max(columns_.back().width, width);
  }
}

double RecordTable::width() const {
  double total = size_ * 0.3;
  for (const Column& column : columns_) total += column.width;
  return total;
}

std::vector<Rect> RecordTable::cellsOf(Rect row) const {
  const double spare = (row.w - width()) / static_cast<double>(columns_.size());
  row.cutLeft(size_ * 0.3);
  std::vector<Rect> cells;
  cells.reserve(columns_.size());
  for (const Column& column : columns_) cells.push_back(row.cutLeft(column.width + spare));
  return cells;
}

void RecordTable::drawHeadings(Canvas& canvas, Rect row) const {
  const std::vector<Rect> cells = cellsOf(row);
  for (std::size_t i = 0; i < cells.size(); ++i)
    canvas.text(cells[i].leftMiddle(), columns_[i].heading, headingStyle());
  canvas.line({row.x, row.bottom()}, {row.right(), row.bottom()}, context_.palette.muted, size_ / 14);
}

void RecordTable::drawRow(Canvas& canvas, Rect row, const Visitor& visitor) const {
  const Palette& palette = context_.palette;
  const Record& record = visitor.record;
  const Visitor* selected = context_.thread();
  if (selected && selected->number == visitor.number && context_.focus->target.span == Span::automatic)
    canvas.fill(row, palette.valuesBack, size_ * 0.3);
  if (record.thread() == Dim3{0, 0, 0} && visitor.number == context_.trace().firstRecordOf(visitor.id))
    canvas.line(row.corner(), {row.right(), row.y}, palette.muted.faded(0.45), size_ / 16);
  std::vector<Rect> cells = cellsOf(row);
  // A question keeps the columns that name the thread.
  const std::size_t shown = context_.concealed ? 3 : cells.size() - 1;
  for (std::size_t i = 0; i < shown; ++i) {
    const bool isIndex = i + 2 == cells.size();
    const bool wrong = isIndex && record.writes() && (record.misplaced() || record.state() != ThreadState::valid);
    const TextStyle style{wrong ? Font::codeBold : Font::code, size_, wrong ? palette.bad : columns_[i].color};
    const std::string text = columns_[i].text(visitor);
    const Vec2 at = cells[i].leftMiddle();
    canvas.text(at, text, style);
    if (isIndex && record.placed() && !record.writes())
      canvas.line(at, at + Vec2(canvas.widthOf(text, style), 0), palette.text, size_ / 13);
  }
  if (context_.concealed) return;
  const Rect swatch =
      Rect::around(cells.back().cutLeft(size_ * 0.9, size_ * (kSwatchRoom - 0.9)).centre(), Vec2(0.9, 0.9) * size_);
  drawSwatch(canvas, palette, swatch, Cell::of(palette, lookOf(record.state())));
  canvas.text(cells.back().leftMiddle(), columns_.back().text(visitor), {Font::text, size_, palette.text});
}

}  // namespace gridlens
