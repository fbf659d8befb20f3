#include "app/base/text.h"
#include "app/ui/panels/panels.h"
#include "app/ui/toolkit/slider.h"
#include "app/view/focus_text.h"
#include "app/view/record_table.h"

namespace gridlens {
namespace {

Count matchesIn(const Maps& maps, std::size_t batch, ThreadState state) {
  return maps.threads().statesPerBatch[batch][static_cast<std::size_t>(state)];
}

Count countMatches(const LaunchResult& result, std::optional<ThreadState> filter) {
  if (!filter) return result.trace.records;
  Count total = 0;
  for (std::size_t batch = 0; batch < result.maps.threads().statesPerBatch.size(); ++batch)
    total += matchesIn(result.maps, batch, *filter);
  return total;
}

std::vector<Visitor> pageOf(const LaunchResult& result, const RecordsView& view, Count rows) {
  std::vector<Visitor> page;
  Count toSkip = view.filter ? view.top : 0;
  for (Count number = view.filter ? 0 : view.top; number < result.trace.records && std::ssize(page) < rows; ++number) {
    if (view.filter && number % ThreadChart::kRecordsPerBatch == 0) {
      if (const Count matches = matchesIn(result.maps, number / ThreadChart::kRecordsPerBatch, *view.filter);
          matches <= toSkip) {
        toSkip -= matches;
        number += ThreadChart::kRecordsPerBatch - 1;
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

void drawRow(const PanelScope& scope, const RecordTable& table, const Visitor& visitor, Rect row, Count position) {
  UiKit& ui = scope.ui;
  const Target target = Target::record(scope.context.trace(), visitor.number);
  const ButtonState state = invisibleButton(ui, "record." + std::to_string(position), row);
  if (state.hovered && !scope.selection.pointerRests) scope.selection.hoveredThisFrame = target;
  if (state.pressed) scope.select(target);
  table.drawRow(ui.canvas, row, visitor);
}

}  // namespace

void drawRecordsPanel(const PanelScope& scope, RecordsView& view, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  if (context.concealed) return label(ui, body, "The answer is hidden."_t, ui.aside().aligned(Align::centre));
  std::vector<Choice> filters{{"all states"_t, grouped(context.trace().records)}};
  for (const ThreadState state : allOf<ThreadState>())
    filters.push_back({stateName(state), grouped(countMatches(context.result, state))});
  const std::size_t current = view.filter ? static_cast<std::size_t>(*view.filter) + 1 : 0;
  if (const auto chosen =
          dropdown(ui, "filter", header.cutRight(std::min(header.w, ui.em * 8.5)), filters, current, Font::text)) {
    view = {*chosen > 0 ? std::optional(static_cast<ThreadState>(*chosen - 1)) : std::nullopt, 0};
  }

  const double height = ui.em * 1.45;
  Rect footer = body.cutBottom(height);
  const double size = ui.code().size;
  const RecordTable table(ui.canvas, context,
                          size * std::min(1.0, body.w / RecordTable(ui.canvas, context, size).width()));
  table.drawHeadings(ui.canvas, body.cutTop(height, ui.em * 0.1));
  const Count total = countMatches(context.result, view.filter);
  const auto rows = static_cast<Count>(body.h / height);
  const Count lastTop = std::max<Count>(0, total - rows);
  if (ImGui::IsWindowHovered() && body.contains(vec(ImGui::GetMousePos())))
    view.top -= static_cast<Count>(ImGui::GetIO().MouseWheel * 3);
  view.top = std::clamp<Count>(view.top, 0, lastTop);
  const std::vector<Visitor> page = pageOf(context.result, view, rows);
  for (Count i = 0; i < std::ssize(page); ++i) drawRow(scope, table, page[i], body.cutTop(height), i);
  const Phrase range =
      total == 0 ? "no records"_t
                 : "{0}–{1} of {2}"_t(grouped(view.top + 1), grouped(view.top + std::ssize(page)), grouped(total));
  label(ui, footer.cutLeft(footer.w * 0.5), range, ui.aside());
  if (lastTop > 0) slider(ui, "records.position", footer, view.top, {0, lastTop, lastTop, true});
}

}  // namespace gridlens
