#include "app/ui/lenses/lenses.h"

#include "app/ui/lenses/lens_controls.h"
#include "app/view/lenses/lens_page.h"
#include "app/view/scene_text.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

void drawPage(Ui& ui, const DrawContext& context, Lens lens, const LensData& data, Rect area) {
  drawLensChart(ui.canvas, context, lens, data, drawLensWords(ui.canvas, context, lens, data, area));
}

void drawComparedPages(Ui& ui, const LensState& state, Lens lens, Rect body) {
  const auto drawSide = [&](const LaunchResult& own, const LaunchResult& other, bool isPinned, Rect area) {
    Rect title = area.cutTop(ui.em * 1.5, ui.em * 0.2);
    leadingLabel(ui, title, isPinned ? "Pinned"_t : "Current"_t, ui.heading(), ui.em * 0.7);
    label(ui, title, differences(own.trace, other.trace), {Font::codeBold, ui.em * 0.88, ui.palette.accent});
    drawPage(ui, ui.work.contextOf(own, ui.em), lens, isPinned ? state.pinned : state.current, area);
  };
  drawSide(*ui.work.document.compared, *ui.work.result(), true, body.cutLeft(body.w / 2 - ui.em, ui.em * 2));
  ui.canvas.fill({body.x - ui.em, body.y, 1, body.h}, ui.palette.border);
  drawSide(*ui.work.result(), *ui.work.document.compared, false, body);
}

}  // namespace

void chooseLens(Workspace& work, std::optional<Lens> lens) {
  auto& state = work.lenses;
  if (state.chosen == Lens::sectors && work.layout.lowerTab == "memory") work.layout.lowerTab = "code";
  state.chosen = lens;
  state.failure = {};
  if (lens && !work.document.compared) work.layout.mainTab = "coverage";
  if (lens == Lens::sectors) work.layout.lowerTab = "memory";
  work.layout.wantsLowerCard = false;
  if (lens) work.layout.narrowTab = nameOf(*lens);
  work.layout.presenterCards.memory = lens == Lens::sectors;
}

std::vector<WindowCommand> lensCommands() {
  std::vector<WindowCommand> list;
  for (const Lens lens : allOf<Lens>()) {
    const auto isOn = [lens](Workspace& work) { return work.lenses.shown(work) == lens; };
    list.push_back({"lens-" + nameOf(lens),
                    Menu::lenses,
                    titleOf(lens),
                    {ImGuiMod_Ctrl | (ImGuiKey_1 + static_cast<int>(lens))},
                    [=](Workspace& work) { chooseLens(work, isOn(work) ? std::nullopt : std::optional(lens)); },
                    [lens](Workspace& work) { return work.layout.showsView(nameOf(lens)); },
                    isOn});
  }
  return list;
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): plots are never temporaries
const Plot& throughLens(Workspace& work, const Plot& plot) {
  auto& state = work.lenses;
  const std::optional<Lens> lens = state.shown(work);
  if (&plot == &memoryPlot() && lens == Lens::sectors) return state.sectorStrip;
  if (&plot != &coveragePlot()) return plot;
  if ((lens == Lens::warps || lens == Lens::sectors) && state.current.warps) return state.warpMap;
  if (lens == Lens::schedule && state.current.hasScheduleOf(work.result()->scene())) return state.scheduleMap;
  return plot;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

double lensHeight(Lens lens) { return lens >= Lens::occupancy ? 29 : 21; }

void drawLensPanel(Ui& ui, Lens lens, Rect header, Rect body) {
  Workspace& work = ui.work;
  LensState& state = work.lenses;
  const bool closed =
      !work.layout.restriction.views &&
      button(ui, "lens.close", header.cutRight(ui.em * 1.6).inset(0, ui.em * 0.15), "×", Emphasis::quiet);
  // Where its chart would be too low to read, the page scrolls.
  const ScrollArea scroll("lens", body.inset(-ui.em * 0.6, 0), std::max(body.h - 1, ui.em * lensHeight(lens) * 0.8));
  body = scroll.content.inset(ui.em * 0.6, 0);

  // A control may start a comparison, whose data the next frame brings.
  const bool compares = work.document.compared && isModel(lens);
  const DrawContext context = ui.context();
  if (!work.layout.concealed) drawLensControls(ui, state, lens, body);
  if (!state.failure.empty()) {
    drawParagraph(ui.canvas, body, ui.say(state.failure), {Font::text, ui.em * 0.9, ui.palette.bad});
  }
  if (compares && work.document.compared) {
    drawComparedPages(ui, state, lens, body);
  } else {
    drawPage(ui, context, lens, state.current, body);
  }
  if (closed) chooseLens(work, std::nullopt);
}

}  // namespace gridlens
