#include "app/ui/lenses/cost_panel.h"

#include <cmath>

#include "app/model/cost/gpu_file.h"
#include "app/ui/state/cost_state.h"
#include "app/ui/state/offered_views.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/cost/cost_view.h"
#include "app/view/legend.h"

namespace gridlens {
namespace {

constexpr double kShortestTimes = 1;  // in microseconds
constexpr std::size_t kMostRivals = 24;

void drawGpuChoice(Ui& ui, const CostSubject& subject, Rect rect) {
  static const std::vector<std::shared_ptr<const GpuModel>> kBuiltIn = [] {
    std::vector<std::shared_ptr<const GpuModel>> gpus;
    for (const std::string& name : gpuNames()) gpus.push_back(loadGpu(name));
    return gpus;
  }();
  if (subject.launches.empty()) return;
  const GpuRoofs& current = subject.launches[subject.chosenAt.value_or(0)].cost->gpu;
  std::vector<Choice> choices;
  std::size_t selected = kBuiltIn.size();
  for (const auto& gpu : kBuiltIn) {
    if (gpu->name == current.name && gpu->title == current.title) selected = choices.size();
    choices.push_back({gpu->title, gpu->source == FigureSource::measured ? Phrase() : "not measured"_t});
  }
  if (selected == kBuiltIn.size()) choices.push_back({current.title, {}});
  const std::optional<std::size_t> chosen = dropdown(ui, "cost.gpu", rect, choices, selected, Font::text);
  tooltip(ui, "The GPU that times are estimated for."_t.then(
                  ui.work.document.program ? "Choosing another runs the program again."_t : Phrase()));
  if (chosen && chosen != selected && *chosen < kBuiltIn.size()) chooseGpu(ui.work, kBuiltIn[*chosen]->name);
}

// Among the launches around the chosen one.
void drawRivalChoice(Ui& ui, const CostSubject& subject, Rect rect) {
  std::vector<Choice> choices;
  std::vector<std::size_t> numbers;
  std::size_t selected = 0;
  const std::size_t first = *subject.rivalAt - std::min(*subject.rivalAt, kMostRivals / 2);
  for (const CostedLaunch& launch : std::span(subject.launches).subspan(first)) {
    if (&launch == subject.chosen() || choices.size() == kMostRivals) continue;
    if (&launch == subject.rival()) selected = choices.size();
    choices.push_back({"beside {0}"_t(launch.label()), {}});
    numbers.push_back(launch.number);
  }
  if (const auto chosen = dropdown(ui, "cost.rival", rect, choices, selected, Font::text))
    ui.work.layout.rivalLaunch = numbers[*chosen];
}

// Cuts its rows off `body`.
void drawCostControls(Ui& ui, const CostView& view, const CostSubject& subject, Rect header, Rect& body) {
  Workspace& work = ui.work;
  const double em = ui.em;
  const auto nextRow = [&] { return body.cutTop(em * 1.65, em * 0.4); };
  Views offered = offeredIn(work, {Slot::main});
  std::erase_if(offered, [](const View* each) { return !each->costView; });
  std::vector<Phrase> titles;
  double width = 0;
  for (const View* each : offered) width += buttonWidth(ui, titles.emplace_back(each->title)) + em * 0.25;
  Rect row = nextRow();
  const auto open = static_cast<std::size_t>(std::ranges::find(offered, &view, &View::costView) - offered.begin());
  if (const auto chosen = segments(ui, "cost.view", row.cutLeft(width, em * 0.8), titles, open, Emphasis::selected))
    work.layout.bringForward(*offered[*chosen], false);
  const double gpuWidth = em * 9;
  if (row.w < gpuWidth && header.w < gpuWidth) row = nextRow();
  drawGpuChoice(ui, subject,
                row.w < gpuWidth ? header.cutRight(gpuWidth).inset(0, em * 0.1) : row.cutRight(gpuWidth, em * 0.5));
  if (&view == &countsView() && subject.rival() && subject.launches.size() > 2 && !work.document.compared) {
    if (row.w < em * 11) row = nextRow();
    drawRivalChoice(ui, subject, row.cutLeft(em * 17));
  }
  if (&view != &timelineView()) return;
  const Phrase hint = "Scroll to zoom, drag to move."_t;
  if (subject.times && row.w > buttonWidth(ui, "Fit"_t)) {
    commandButton(ui, "fit", row.cutLeft(buttonWidth(ui, "Fit"_t)), "Fit"_t);
  } else if (ui.canvas.widthOf(ui.say(hint), ui.aside()) < row.w) {
    label(ui, row, hint, ui.aside());
  }
}

// The wheel zooms about the pointer, and a drag moves.
void moveThroughTime(Layout& layout, const CostSubject& subject, Rect axis, bool isDragged) {
  const ImGuiIO& io = ImGui::GetIO();
  const double notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
  if (notches == 0 && !isDragged) return;
  const double end = allTimes(subject).to;
  const TimeRange shown = shownTimes(subject);
  const double pivot = std::clamp((io.MousePos.x - axis.x) / axis.w, 0.0, 1.0);
  const double length = std::clamp(shown.length() * std::exp2(-notches * 0.5), kShortestTimes, end);
  const double moved = isDragged ? io.MouseDelta.x / axis.w * length : 0;
  const double from = std::clamp(shown.from + pivot * (shown.length() - length) - moved, 0.0, end - length);
  layout.times = length < end ? std::optional(TimeRange{from, from + length}) : std::nullopt;
}

// Returns the part of `area` that it has used.
Rect drawCostPicture(Ui& ui, const CostView& view, const CostSubject& subject, Rect area) {
  const DrawContext context = ui.context();
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos(native(area.corner()));
  const bool released = ImGui::InvisibleButton("cost.picture", native(area.size()));
  const bool dragged = pointerWasDragged();
  CostStage stage{ui.canvas, context, subject, area};
  if (ImGui::IsItemHovered()) stage.pointer = vec(io.MousePos);
  view.draw(stage);
  tooltip(ui, stage.explanation);
  if (stage.timeAxis) {
    moveThroughTime(ui.work.layout, subject, *stage.timeAxis, ImGui::IsItemActive() && dragged);
    if (io.MouseWheel != 0) ui.redrawIn(0);
  }
  if (stage.launchUnder > 0) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (released && !dragged) ui.work.document.program->chooseLaunch(ui.work, stage.launchUnder);
  }
  return stage.area;
}

}  // namespace

void drawCostPanel(Ui& ui, const CostView& view, Rect header, Rect body) {
  const CostSubject subject = costSubjectOf(ui.work);
  drawCostControls(ui, view, subject, header, body);
  // It is empty while its program runs again.
  if (view.whyEmpty(subject).empty()) drawCostView(ui, view, subject, body);
}

void drawCostView(Ui& ui, const CostView& view, const CostSubject& subject, Rect body) {
  const DrawContext context = ui.context();
  // The words keep their room, so that the picture stays under the pointer when a click changes them.
  const BlockWords words = view.words(subject);
  Rect above = body.cutTop(std::max(ui.em * 2.5, blockWordsHeight(ui.canvas, context, words, body.w)), ui.em * 0.4);
  drawBlockWords(ui.canvas, context, words, above);
  const std::vector<LegendEntry> legend = view.legend(ui.palette, subject);
  const double legendHeight = legendSize(ui.canvas, context, legend, body.w).y;
  const bool hasLegend = !legend.empty() && body.h - legendHeight > ui.em * 9;  // the picture comes first
  if (hasLegend) body.cutBottom(legendHeight, ui.em * 0.2);
  if (body.h < ui.em * 3 || body.w < ui.em * 10) return;
  if (view.form == CostView::Form::table) {
    const double width = body.w - ImGui::GetStyle().ScrollbarSize;
    const ScrollArea scroll("cost." + view.name, body,
                            view.naturalSize(subject, context.language, width / ui.em).y * ui.em);
    drawCostPicture(ui, view, subject, scroll.content);
  } else {
    body = drawCostPicture(ui, view, subject, body);
  }
  ui.widgetRects["plot." + view.name] = body;
  if (hasLegend) drawLegend(ui.canvas, context, legend, {body.x, body.bottom() + ui.em * 0.2, body.w, legendHeight});
}

}  // namespace gridlens
