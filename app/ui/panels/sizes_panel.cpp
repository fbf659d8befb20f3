#include <cmath>

#include "app/base/text.h"
#include "app/course/sweep.h"
#include "app/ui/panels/panels.h"
#include "app/view/legend.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr std::array kRanges{Point{20, 12}, Point{40, 24}, Point{80, 48}, Point{160, 96}};

// Starts a sweep if its answer could differ from the last one's, and takes in one that has ended.
void update(Document& document, SizesView& view) {
  // Neither the scene's own size nor its pixel values change any verdict.
  Scene scene = resized(document.scene(), {1, 1});
  scene.input = {};
  scene.threshold = Scene().threshold;
  const std::pair wanted{scene, kRanges.at(view.range)};
  if (std::exchange(view.requested, wanted) != wanted) {
    view.task.start(document.scheduler, [&](const std::stop_token& stop) {
      return sweepSizes(scene, wanted.second, document.engines.launcher(stop));
    });
  }
  try {
    if (std::optional<Sweep> sweep = view.task.poll()) {
      view.sweep = std::move(sweep);
      ++view.serial;
    }
  } catch (const std::exception& failure) {
    view.sweep.reset();
    view.failure = describe(failure);
  }
}

Cell cellOf(const Palette& palette, SizeVerdict verdict) {
  return Cell::of(palette,
                  std::array{Look::covered, Look::duplicate, Look::missed}.at(static_cast<std::size_t>(verdict)));
}

Phrase verdictName(SizeVerdict verdict) {
  return std::array{"clean"_t, "right by luck"_t, "wrong picture"_t}.at(static_cast<std::size_t>(verdict));
}

void drawRulers(UiKit& ui, const Sweep& sweep, Rect map, double cell) {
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

void drawCells(UiKit& ui, const SizesView& view, const Sweep& sweep, Rect map, double cell) {
  CellField field{sweep.width, sweep.height, map.corner(), {cell, cell}, map};
  field.hatchPeriod = ui.em * 0.55;
  field.gridColor = ui.palette.card.faded(cell > ui.em * 0.4 ? 0.85 : 0);
  field.key = std::hash<std::string>()("sizes " + std::to_string(view.serial) + std::to_string(ui.palette.card.r));
  field.fill = [&](std::span<Cell> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cellOf(ui.palette, sweep.verdicts[i]);
  };
  ui.canvas.cells(field);
}

void drawSweep(const PanelScope& scope, Document& document, const SizesView& view, const Sweep& sweep, Rect area) {
  UiKit& ui = scope.ui;
  const Vec2 cells{sweep.width, sweep.height};
  area = area.inset({ui.em * 2, ui.em * 2.6, ui.em * 0.8, ui.em * 0.3});
  const double cell = std::min(area.w / cells.x, area.h / cells.y);
  if (cell <= 0) return;
  const Rect map = Rect::around(area.centre(), cells * cell);
  drawCells(ui, view, sweep, map, cell);
  drawRulers(ui, sweep, map, cell);
  if (view.task.running()) ui.canvas.fill(map, ui.palette.card.faded(0.6));
  const auto rectOf = [&](Point size) {
    return Rect::at(map.corner() + Vec2(size.x - 1, size.y - 1) * cell, {cell, cell});
  };
  const Scene& scene = document.scene();
  if (scene.width <= sweep.width && scene.height <= sweep.height) {
    drawSelection(ui.canvas, scope.context, rectOf({scene.width, scene.height}));
  }

  const ButtonState state = invisibleButton(ui, "sizes.map", map);
  const Vec2 pointer = (vec(ImGui::GetMousePos()) - map.corner()) * (1 / cell);
  if (!state.hovered || !Rect::at({}, cells).contains(pointer) || view.task.running()) return;
  const Point size{static_cast<Count>(pointer.x) + 1, static_cast<Count>(pointer.y) + 1};
  ui.canvas.stroke(rectOf(size), ui.palette.text, 1.5);
  tooltip(ui, "{0}: {1}"_t(sizeText(size.x, size.y), verdictName(sweep.at(size))));
  if ((state.held || state.pressed) && scope.layout.showsControl("size")) document.history.edit(resized(scene, size));
}

}  // namespace

void drawSizesPanel(const PanelScope& scope, Document& document, SizesView& view, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  if (context.concealed) return label(ui, body, "The answer is hidden."_t, ui.aside().aligned(Align::centre));
  std::vector<Choice> ranges;
  ranges.reserve(kRanges.size());
  for (const Point range : kRanges) ranges.push_back({"up to {0}"_t(sizeText(range.x, range.y)), {}});
  const Rect picker = header.cutRight(std::min(header.w, ui.em * 8), ui.em * 0.6);
  view.range = dropdown(ui, "sizes.range", picker, ranges, view.range, Font::text).value_or(view.range);
  update(document, view);

  Phrase note = scope.layout.showsControl("size") ? "Click a size to launch it."_t : Phrase();
  if (view.task.running()) {
    ui.redrawIn(0.1);
    note = view.task.progress().text();
  }
  if (!view.sweep) {
    body.cutTop(body.h * 0.4);
    return drawParagraph(ui.canvas, body, ui.say(view.task.running() ? note : view.failure),
                         ui.aside().aligned(Align::centre));
  }
  std::vector<LegendEntry> legend;
  for (const SizeVerdict kind : allOf<SizeVerdict>()) {
    legend.push_back({cellOf(ui.palette, kind), "{0}: {1}"_t(verdictName(kind), grouped(view.sweep->count(kind)))});
  }
  const Vec2 legendRoom = legendSize(ui.canvas, context, legend, body.w);
  Rect footer = body.cutBottom(legendRoom.y, ui.em * 0.25);
  drawLegend(ui.canvas, context, legend, footer);
  footer.cutLeft(legendRoom.x, ui.em);
  if (ui.canvas.widthOf(ui.say(note), ui.aside()) < footer.w) label(ui, footer, note, ui.aside().aligned(Align::right));
  drawSweep(scope, document, view, *view.sweep, body);
}

}  // namespace gridlens
