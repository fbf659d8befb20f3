#include "app/base/text.h"
#include "app/ui/panels/panels.h"
#include "app/ui/slider.h"
#include "app/view/field.h"
#include "app/view/focus_text.h"

namespace gridlens {
namespace {

// The table pages through its rows itself: a scroll bar's floats cannot tell 100 million of them apart.
struct RecordsView {
  std::optional<ThreadState> filter;
  Count top = 0;
};

Count matchesIn(const Maps& maps, std::size_t batch, ThreadState state) {
  return maps.statesPerBatch[batch][static_cast<std::size_t>(state)];
}

Count countMatches(const LaunchResult& result, std::optional<ThreadState> filter) {
  if (!filter) return result.trace.records;
  Count total = 0;
  for (std::size_t batch = 0; batch < result.maps.statesPerBatch.size(); ++batch)
    total += matchesIn(result.maps, batch, *filter);
  return total;
}

std::vector<Visitor> pageOf(const LaunchResult& result, const RecordsView& view, Count rows) {
  std::vector<Visitor> page;
  Count toSkip = view.filter ? view.top : 0;
  for (Count number = view.filter ? 0 : view.top; number < result.trace.records && std::ssize(page) < rows; ++number) {
    if (view.filter && number % Maps::kRecordsPerBatch == 0) {
      if (const Count matches = matchesIn(result.maps, number / Maps::kRecordsPerBatch, *view.filter);
          matches <= toSkip) {
        toSkip -= matches;
        number += Maps::kRecordsPerBatch - 1;
        continue;
      }
    }
    const std::optional<Record> record = result.record(number);
    if (!record) break;
    if (view.filter && record->state() != *view.filter) continue;
    if (toSkip > 0) {
      --toSkip;
    } else {
      page.push_back({number, result.trace.threadOf(number), *record});
    }
  }
  return page;
}

constexpr std::array kColumnShares{0.13, 0.2, 0.17, 0.09, 0.09, 0.13, 0.19};

std::array<Rect, kColumnShares.size()> columnsOf(Rect row) {
  std::array<Rect, kColumnShares.size()> columns;
  const double width = row.w;
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns[i] = row.cutLeft(width * kColumnShares[i]).inset({width * 0.01, 0, 0, 0});
  return columns;
}

void drawHeadings(Ui& ui, Rect row) {
  const std::array<Phrase, kColumnShares.size()> names{
      "flat id"_t, "blockIdx", "threadIdx", "x", ui.context().shape().depth > 1 ? "y, z" : "y", "index"_t, "state"_t};
  const auto columns = columnsOf(row);
  for (std::size_t i = 0; i < names.size(); ++i)
    label(ui, columns[i], names[i], {Font::bold, ui.em * 0.85, ui.palette.muted});
  ui.canvas.fill({row.x, row.bottom() - 1, row.w, 1}, ui.palette.border);
}

void drawRow(Ui& ui, const DrawContext& context, const Visitor& visitor, Rect row, Count position) {
  const Record& record = visitor.record;
  const Target target = Target::record(context.trace(), visitor.number);
  const ButtonState state = invisibleButton(ui, "record." + std::to_string(position), row);
  if (state.hovered && !ui.work.selection.pointerRests) ui.work.selection.hoveredThisFrame = target;
  if (state.pressed) ui.work.select(target, false);
  if (context.thread() && context.thread()->number == visitor.number)
    ui.canvas.fill(row, ui.palette.valuesBack, ui.em * 0.3);
  auto columns = columnsOf(row);
  const BufferShape shape = context.shape();
  const auto [x, y, z] = shape.coordinatesOf({record.x, record.y});
  const std::array<Phrase, 6> texts{visitor.id,
                                    positionText(record.block(), context.trace().grid),
                                    positionText(record.thread(), context.trace().block),
                                    x,
                                    std::to_string(y) + (shape.depth > 1 ? ", " + std::to_string(z) : ""),
                                    record.index};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    TextStyle style = ui.code();
    style.color = i == 1 ? ui.palette.blockIdx : i == 2 ? ui.palette.threadIdx : ui.palette.text;
    label(ui, columns[i], i < 3 || record.placed() ? texts[i] : "–", style);
  }
  if (!record.writes() && record.placed()) {
    const Vec2 from = columns[5].leftMiddle();
    ui.canvas.line(from, from + Vec2(ui.canvas.widthOf(ui.say(texts[5]), ui.code()), 0), ui.palette.text, ui.em / 13);
  }
  const Rect swatch = Rect::around(columns[6].cutLeft(ui.em * 0.9, ui.em * 0.35).centre(), Vec2(0.9, 0.9) * ui.em);
  drawSwatch(ui.canvas, ui.palette, swatch, Cell::of(ui.palette, lookOf(record.state())));
  label(ui, columns[6], stateName(record.state()), {Font::text, ui.em * 0.85, ui.palette.text});
}

void drawRecords(Ui& ui, RecordsView& view, Rect header, Rect body) {
  const DrawContext context = ui.context();
  if (context.concealed) return label(ui, body, "The answer is hidden."_t, ui.aside().aligned(Align::centre));
  std::vector<Choice> filters{{"all states"_t, grouped(context.trace().records)}};
  for (const ThreadState state : allOf<ThreadState>())
    filters.push_back({stateName(state), grouped(countMatches(context.result, state))});
  const std::size_t current = view.filter ? static_cast<std::size_t>(*view.filter) + 1 : 0;
  if (const auto chosen = dropdown(ui, "filter", header.cutRight(ui.em * 8.5), filters, current, Font::text)) {
    view = {*chosen > 0 ? std::optional(static_cast<ThreadState>(*chosen - 1)) : std::nullopt, 0};
  }

  const double height = ui.em * 1.45;
  Rect footer = body.cutBottom(height);
  drawHeadings(ui, body.cutTop(height, ui.em * 0.1));
  const Count total = countMatches(context.result, view.filter);
  const auto rows = static_cast<Count>(body.h / height);
  const Count lastTop = std::max<Count>(0, total - rows);
  if (ImGui::IsWindowHovered() && body.contains(vec(ImGui::GetMousePos())))
    view.top -= static_cast<Count>(ImGui::GetIO().MouseWheel * 3);
  view.top = std::clamp<Count>(view.top, 0, lastTop);
  const std::vector<Visitor> page = pageOf(context.result, view, rows);
  for (Count i = 0; i < std::ssize(page); ++i) drawRow(ui, context, page[i], body.cutTop(height), i);
  const Phrase range =
      total == 0 ? "no records"_t
                 : "{0}–{1} of {2}"_t(grouped(view.top + 1), grouped(view.top + std::ssize(page)), grouped(total));
  label(ui, footer.cutLeft(footer.w * 0.5), range, ui.aside());
  if (lastTop > 0) slider(ui, "records.position", footer, view.top, {0, lastTop, lastTop, true});
}

}  // namespace

PanelContent recordsPanel() {
  return [view = RecordsView()](Ui& ui, Rect header, Rect body) mutable { drawRecords(ui, view, header, body); };
}

}  // namespace gridlens
