#include <cmath>

#include "app/base/text.h"
#include "app/ui/course/course.h"
#include "app/ui/course/sweeper.h"
#include "app/view/legend.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr std::array kRanges{Point{20, 12}, Point{40, 24}, Point{80, 48}, Point{160, 96}};

struct SizesView {
  std::size_t range = 0;
  Sweeper sweeper;
};

Cell cellOf(const Palette& palette, SizeOutcome outcome) {
  return Cell::of(palette,
                  std::array{Look::covered, Look::duplicate, Look::missed}.at(static_cast<std::size_t>(outcome)));
}

Phrase outcomeName(SizeOutcome outcome) {
  return std::array{"clean"_t, "right by luck"_t, "wrong picture"_t}.at(static_cast<std::size_t>(outcome));
}

void drawRulers(Ui& ui, const Sweep& sweep, Rect map, double cell) {
  TextStyle style = ui.aside();
  Count every = 1;
  while (static_cast<double>(every) * cell < ui.em * 1.5 ||
         (every > 2 && static_cast<double>(every) * cell < ui.em * 2.2)) {
    every *= 2;
  }
  const auto middle = [&](Count length) { return (static_cast<double>(length) - 0.5) * cell; };
  for (Count width = every; width <= sweep.width; width += every) {
    ui.canvas.text({map.x + middle(width), map.y - ui.em * 0.7}, std::to_string(width), style.aligned(Align::centre));
  }
  for (Count height = every; height <= sweep.height; height += every) {
    ui.canvas.text({map.x - ui.em * 0.4, map.y + middle(height)}, std::to_string(height), style.aligned(Align::right));
  }
  ui.canvas.text({map.x, map.y - ui.em * 1.9}, ui.say("width →   height ↓"_t), style);
}

void drawCells(Ui& ui, const Sweeper::Outcome& outcome, Rect map, double cell) {
  const Sweep& sweep = *outcome.sweep;
  CellField field{sweep.width, sweep.height, map.corner(), {cell, cell}, map};
  field.hatchPeriod = ui.em * 0.55;
  field.gridColor = ui.palette.card.faded(cell > ui.em * 0.4 ? 0.85 : 0);
  field.key = std::hash<std::string>()("sizes " + std::to_string(outcome.serial) + nameOf(ui.work.settings.theme));
  field.fill = [&](std::span<Cell> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cellOf(ui.palette, sweep.outcomes[i]);
  };
  ui.canvas.cells(field);
}

void drawMap(Ui& ui, const Sweeper::Outcome& outcome, Rect area) {
  const Sweep& sweep = *outcome.sweep;
  const Vec2 cells{sweep.width, sweep.height};
  area = area.inset({ui.em * 2, ui.em * 2.6, ui.em * 0.8, ui.em * 0.3});
  const double cell = std::min(area.w / cells.x, area.h / cells.y);
  if (cell <= 0) return;
  const Rect map = Rect::around(area.centre(), cells * cell);
  drawCells(ui, outcome, map, cell);
  drawRulers(ui, sweep, map, cell);
  if (outcome.busy) ui.canvas.fill(map, ui.palette.card.faded(0.6));
  const auto rectOf = [&](Point size) {
    return Rect::at(map.corner() + Vec2(size.x - 1, size.y - 1) * cell, {cell, cell});
  };
  const Scene& scene = ui.work.scene();
  if (scene.width <= sweep.width && scene.height <= sweep.height) {
    drawSelection(ui.canvas, ui.context(), rectOf({scene.width, scene.height}));
  }

  const Touch touch = touchArea(ui, "sizes.map", map);
  const Vec2 pointer = (vec(ImGui::GetMousePos()) - map.corner()) * (1 / cell);
  if (!touch.hovered || !Rect::at({}, cells).contains(pointer) || outcome.busy) return;
  const Point size{static_cast<Count>(pointer.x) + 1, static_cast<Count>(pointer.y) + 1};
  ui.canvas.stroke(rectOf(size), ui.palette.text, 1.5);
  tooltip(ui, "{0}: {1}"_t(sizeText(size.x, size.y), outcomeName(sweep.at(size))));
  if ((touch.held || touch.pressed) && ui.work.showsControl("size")) ui.work.edit(resized(scene, size));
}

}  // namespace

void drawSizesPanel(Ui& ui, Rect header, Rect body) {
  const DrawContext context = ui.context();
  if (context.concealed) return label(ui, body, "The answer is hidden."_t, ui.aside().aligned(Align::centre));
  auto& view = ui.work.part<SizesView>();
  std::vector<Choice> ranges;
  ranges.reserve(kRanges.size());
  for (const Point range : kRanges) ranges.push_back({"up to {0}"_t(sizeText(range.x, range.y)), {}});
  const Rect picker = header.cutRight(std::min(header.w, ui.em * 8), ui.em * 0.6);
  view.range = dropdown(ui, "sizes.range", picker, ranges, view.range, Font::text).value_or(view.range);
  const Point largest = kRanges.at(view.range);
  view.sweeper.request(ui.work, largest);

  const Sweeper::Outcome outcome = view.sweeper.poll();
  Phrase note = ui.work.showsControl("size") ? "Click a size to launch it."_t : Phrase();
  if (outcome.busy) {
    ui.redrawIn(0.1);
    note = "Trying sizes… {0}%"_t(100 * view.sweeper.sizesDone() / (largest.x * largest.y));
  }
  if (!outcome.sweep) {
    body.cutTop(body.h * 0.4);
    return drawParagraph(ui.canvas, body, ui.say(outcome.busy ? note : outcome.failure),
                         ui.aside().aligned(Align::centre));
  }
  std::vector<LegendEntry> legend;
  for (const SizeOutcome kind : allOf<SizeOutcome>()) {
    legend.push_back({cellOf(ui.palette, kind), "{0}: {1}"_t(outcomeName(kind), grouped(outcome.sweep->count(kind)))});
  }
  const Vec2 legendRoom = legendSize(ui.canvas, context, legend, body.w);
  Rect footer = body.cutBottom(legendRoom.y, ui.em * 0.25);
  drawLegend(ui.canvas, context, legend, footer);
  footer.cutLeft(legendRoom.x, ui.em);
  if (ui.canvas.widthOf(ui.say(note), ui.aside()) < footer.w) label(ui, footer, note, ui.aside().aligned(Align::right));
  drawMap(ui, outcome, body);
}

}  // namespace gridlens
