#include "app/ui/panels/panels.h"

#include "app/model/listing.h"
#include "app/ui/block/block_ui.h"
#include "app/ui/course/course.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/program/program_ui.h"

namespace gridlens {

std::vector<Panel> makePanels() {
  std::vector<Panel> panels{
      {"coverage", "coverage", coveragePlot().title(), Slot::main, 1, &coveragePlot()},
      {"launch", "launch", launchPlot().title(), Slot::main, 2, &launchPlot()},
      {"mapping", "mapping", mappingPlot().title(), Slot::main, 0, &mappingPlot(), drawMappingPanel},
      {"hierarchy", "hierarchy", hierarchyPlot().title(), Slot::main, 0, &hierarchyPlot()},
      {"records", "records", "Records"_t, Slot::main, 3, nullptr, recordsPanel()},
      {"sizes", "sizes", "Sizes"_t, Slot::main, 0, nullptr, sizesPanel(),
       [](Workspace& work) { return !work.scene().kernel.chosen(); }},
      {"input", "input", inputPlot().title(), Slot::side, 0, &inputPlot()},
      {"output", "output", outputPlot().title(), Slot::side, 0, &outputPlot()},
      {"program", "code", "Program"_t, Slot::lower, 0, nullptr, drawProgramPanel,
       [](Workspace& work) { return work.program != nullptr; }},
      {"code", "code", "Kernel"_t, Slot::lower, 4, nullptr, drawKernelPanel},
      {"host", "code", "Host"_t, Slot::lower, 5, nullptr, drawHostPanel, [](Workspace& work) { return !work.program; }},
      {"flat-id", "launch", "Flat id"_t, Slot::lower, 6, nullptr, drawFlatIdPanel,
       [](Workspace& work) { return work.showsView("code"); }},
      {"selection", "code", "Selection"_t, Slot::lower, 7, nullptr, drawSelectionPanel},
      {"controls", "controls", "Controls"_t, Slot::lower, 0, nullptr, drawControlsPanel,
       [](Workspace& work) { return work.presenting; }},
      {"printed", "code", "printf", Slot::lower, 0, nullptr, drawPrintedPanel, hasPrinted},
      {"memory", "memory", memoryPlot().title(), Slot::strip, 8, &memoryPlot()},
  };
  for (const BlockView* view : blockViews()) panels.push_back(blockPanel(*view));
  return panels;
}

bool isOffered(Workspace& work, const Panel& panel) {
  return work.showsView(panel.view) && (!panel.offered || panel.offered(work));
}

bool presentsImages(const Workspace& work) {
  constexpr std::size_t kMostLinesAboveImages = 8;
  const PresenterCards& cards = work.presenterCards;
  if (cards.images || !cards.code) return cards.images.value_or(true);
  if (cards.memory) return false;
  if (work.scene().kernel.chosen()) return work.lowerTab != "controls";
  return kernelListing(work.scene()).size() <= kMostLinesAboveImages;
}

void bringForward(Workspace& work, const Panel& panel) {
  if (panel.plot) work.activePlot = panel.id;
  if (panel.slot == Slot::main || panel.slot == Slot::side || (work.compared && panel.plot)) {
    // The launch map and the derivation of the flat id explain each other.
    if (panel.id == "launch" && work.lowerTab == "code") work.lowerTab = "flat-id";
    if (panel.id == "coverage" && work.lowerTab == "flat-id") work.lowerTab = "code";
    work.mainTab = panel.id;
    return;
  }
  PresenterCards& cards = work.presenterCards;
  if (work.presentsCards() && panel.slot == Slot::strip) {
    cards.memory = !cards.memory;
    return;
  }
  cards.code = true;
  work.lowerTab = panel.id;
}

const Panel& drawTabs(Ui& ui, Rect& header, const std::vector<const Panel*>& tabs, std::string& openTab) {
  const auto found = std::ranges::find(tabs, openTab, &Panel::id);
  const Panel& open = found != tabs.end() ? **found : *tabs.front();
  for (const Panel* tab : tabs) {
    const std::string title = ui.say(tab->title);
    const Rect rect = header.cutLeft(ui.canvas.widthOf(title, ui.heading()), ui.em * 1.1);
    TextStyle style = ui.heading();
    if (tabs.size() > 1) {
      const ButtonState state = invisibleButton(ui, "tab." + tab->id, rect.inset(-ui.em * 0.4, 0));
      if (state.pressed && tab != &open) {
        bringForward(ui.work, *tab);
        openTab = tab->id;
      }
      if (tab == &open)
        ui.canvas.fill({rect.x, rect.bottom() - ui.em * 0.2, rect.w, ui.em * 0.16}, ui.palette.accent, ui.em);
      if (tab != &open) style = {Font::text, ui.em, state.hovered ? ui.palette.text : ui.palette.muted};
    }
    ui.canvas.text(rect.centre(), title, style.aligned(Align::centre));
  }
  return open;
}

void drawTabbedCard(Ui& ui, Rect area, const std::vector<const Panel*>& tabs, std::string& openTab) {
  Rect body = card(ui, area);
  Rect header = body.cutTop(ui.em * 1.85, ui.em * 0.2);
  const Panel& panel = drawTabs(ui, header, tabs, openTab);
  ui.widgetRects["panel." + panel.id] = body;
  const ClipScope clip(ui.canvas, area);
  if (panel.draw) return panel.draw(ui, header, body);
  drawPlotPanel(ui, panel.id, throughLens(ui.work, *panel.plot), ui.context(), header, body);
}

}  // namespace gridlens
