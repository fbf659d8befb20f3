#include "app/ui/panel_contents.h"

#include "app/ui/controls/controls.h"
#include "app/ui/course/course.h"
#include "app/ui/lenses/cost_panel.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/panels/tabs.h"

namespace gridlens {
namespace {

void drawContents(Ui& ui, PanelStates& states, const View& view, Rect header, Rect body) {
  Workspace& work = ui.work;
  if (view.name == "controls") return work.course.isOpen() ? drawCourseCard(ui, body) : drawAllControls(ui, body);
  if (view.name == "program") return drawProgramPanel(ui, header, body);
  if (view.lens) return drawLensPanel(ui, *view.lens, header, body);
  if (view.costView) return drawCostPanel(ui, *view.costView, header, body);
  const PanelScope scope = scopeOf(ui);
  if (view.name == "mapping") return drawMappingPanel(scope, header, body);
  if (view.name == "records") return drawRecordsPanel(scope, states.records, header, body);
  if (view.name == "sizes") return drawSizesPanel(scope, work.document, states.sizes, header, body);
  if (view.name == "code") return drawKernelPanel(scope, header, body);
  if (view.name == "host") return drawHostPanel(scope, header, body);
  if (view.name == "flat-id") return drawFlatIdPanel(scope, header, body);
  if (view.name == "selection") return drawSelectionPanel(scope, header, body);
  if (view.name == "printed") return drawPrintedPanel(scope, header, body);
  if (view.blockView) return drawBlockPanel(scope, *view.blockView, header, body);
  if (!view.plot) throw std::logic_error("no panel for " + view.name);
  drawPlotPanel(scope, view.name, throughLens(work, *view.plot), header, body);
}

void drawBothScenes(Ui& ui, const View& view, Rect header, Rect body) {
  Workspace& work = ui.work;
  const std::shared_ptr<const LaunchResult> pinned = work.document.compared;
  const Phrase back = "Back to the pinned scene"_t;
  if (button(ui, "restore", header.cutRight(std::min(header.w, buttonWidth(ui, back))), back, Emphasis::quiet,
             pinned->scene() != work.scene()))
    work.edit(pinned->scene());
  drawComparison({ui, work.contextOf(*pinned, ui.em), work.selection, work.layout, true}, scopeOf(ui), view, body);
}

// Gives the view that was clicked, which is then open.
const View* drawTitles(Ui& ui, Rect& header, const Views& views, const View* open, double keptFree) {
  const CourseState& course = ui.work.course;
  std::vector<Tab> tabs;
  for (const View* view : views) {
    if (view->costView) {  // they share one tab
      if (tabs.empty() || !tabs.back().view->costView) tabs.push_back({open && open->costView ? open : view, "Cost"_t});
      continue;
    }
    const bool holdsCourse = view->name == "controls" && course.isOpen();
    tabs.push_back({view, !holdsCourse ? view->title : course.lesson ? "Lesson"_t : "Puzzle"_t});
  }
  const View* chosen = drawTabs(ui, ui.work.layout, header, tabs, open, keptFree);
  if (chosen) ui.work.layout.bringForward(*chosen, ui.work.document.compared != nullptr);
  return chosen;
}

// What its panel needs of the header, in ems.
double headerRoomOf(const View& view) {
  if (view.name == "mapping" || view.name == "records" || view.name == "sizes") return 8;
  return view.lens ? 2 : view.plot && view.slot == Slot::main ? 6 : 0;
}

}  // namespace

PanelScope scopeOf(Ui& ui) { return {ui, ui.context(), ui.work.selection, ui.work.layout}; }

void drawCard(Ui& ui, PanelStates& states, Rect area, const Views& tabs, std::string& openTab) {
  if (tabs.empty() || area.empty()) return;
  Rect body = card(ui, area);
  Rect header = body.cutTop(ui.em * kCardHeader, ui.em * 0.2);
  const View& view = openTabOf(tabs, openTab);
  const auto isPicture = [](const View* tab) { return tab->plot || tab->blockView || tab->costView; };
  const bool compares = ui.work.document.compared && !view.costView && tabs.front()->slot == Slot::main &&
                        std::ranges::all_of(tabs, isPicture);
  if (ui.work.layout.maximised)
    commandButton(ui, "maximise", header.cutRight(buttonWidth(ui, "Back"_t), ui.em * 0.6).inset(0, ui.em * 0.12),
                  "Back"_t);
  if (const View* chosen = drawTitles(ui, header, tabs, &view, ui.em * (compares ? 12 : headerRoomOf(view))))
    openTab = chosen->name;
  ui.widgetRects["panel." + view.name] = body;
  const ClipScope clip(ui.canvas, area);
  compares ? drawBothScenes(ui, view, header, body) : drawContents(ui, states, view, header, body);
}

void drawFoldedCard(Ui& ui, Rect area, const Views& tabs) {
  Rect header = card(ui, area).inset(0, -ui.em * 0.45);
  drawTitles(ui, header, tabs, nullptr, 0);
}

}  // namespace gridlens
