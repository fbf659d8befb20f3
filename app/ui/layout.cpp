#include "app/ui/bars.h"
#include "app/ui/commands.h"
#include "app/ui/course/course.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/panels/panels.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// With less room than this, the memory strip becomes a tab of the lower card.
constexpr double kRoomForStrip = 46;

std::vector<const Panel*> offered(Workspace& work, const std::function<bool(const Panel&)>& belongs) {
  std::vector<const Panel*> found;
  for (const Panel& panel : work.panels) {
    if (belongs(panel) && isOffered(work, panel)) found.push_back(&panel);
  }
  return found;
}

void drawStacked(Ui& ui, const std::vector<const Panel*>& stack, Rect area, double gap) {
  const auto count = static_cast<double>(stack.size());
  const double height = (area.h - gap * (count - 1)) / count;
  for (const Panel* panel : stack) {
    std::string only = panel->id;
    drawTabbedCard(ui, area.cutTop(height, gap), {panel}, only);
  }
}

void drawPanels(Ui& ui, Rect area, double gap) {
  Workspace& work = ui.work;
  work.lenses.refresh(work);
  const auto in = [&](Slot slot) { return offered(work, [slot](const Panel& panel) { return panel.slot == slot; }); };
  std::vector<const Panel*> main = in(Slot::main);
  std::vector<const Panel*> side = in(Slot::side);
  std::vector<const Panel*> strips = in(Slot::strip);
  std::vector<const Panel*> lower = in(Slot::lower);
  if (!lower.empty() && area.h < ui.em * kRoomForStrip) {
    lower.insert(lower.end(), strips.begin(), strips.end());
    strips.clear();
  }
  if (work.presenting && !work.restriction.views) {
    std::erase_if(side, [](const Panel* panel) { return panel->id != "output"; });
    strips.clear();
    if (!work.presentsLowerCard) lower.clear();
  }
  if (lensNeedsHeight(work)) lower = strips = {};
  if (main.empty() && side.empty()) main.swap(strips.empty() ? lower : strips);

  if (!lower.empty()) {
    const bool isBrief = work.lowerTab == "flat-id" || work.lowerTab == "host" || work.lowerTab == "memory";
    const double height = std::max(ui.em * 10, std::min(lowerCardHeight(ui), isBrief ? ui.em * 13 : area.h * 0.45));
    drawTabbedCard(ui, area.cutBottom(height, gap), lower, work.lowerTab);
  }
  if (!strips.empty())
    drawStacked(ui, strips, area.cutBottom(ui.em * 6.5 * static_cast<double>(strips.size()), gap), gap);
  if (drawLensCard(ui, area, gap)) side.clear();
  if (area.empty()) return;
  if (work.compared)
    return drawComparison(ui, area, offered(work, [](const Panel& panel) { return panel.plot != nullptr; }));
  if (main.empty() && side.size() == 2 && area.w > area.h * 1.4) {
    drawStacked(ui, {side.back()}, area.cutRight((area.w - gap) / 2, gap), gap);
    side.pop_back();
  }
  if (!side.empty()) drawStacked(ui, side, main.empty() ? area : area.cutRight(area.w * 0.35, gap), gap);
  if (!main.empty()) drawTabbedCard(ui, area, main, work.mainTab);
}

void drawNotice(Ui& ui, Rect area) {
  const double left = ui.work.noticeEnds - ui.work.now;
  if (left <= 0) return;
  ui.redrawIn(left + 0.01);
  const std::string text = ui.say(ui.work.notice);
  const TextStyle style{Font::text, ui.em * 0.95, ui.palette.card};
  const double width = std::min(ui.canvas.widthOf(text, style) + 1, area.w * 0.6);
  const Vec2 size = Vec2(width, paragraphHeight(ui.canvas, text, style, width)) + Vec2(2, 1.2) * ui.em;
  const Rect box = Rect::around({area.centre().x, area.bottom() - ui.em * 1.5 - size.y / 2}, size);
  ImGui::SetNextWindowPos(native(box.corner()));
  ImGui::SetNextWindowSize(native(size));
  ImGui::Begin("notice", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ui.canvas.fill(box, ui.palette.text, ui.em * 0.5);
  Rect inside = box.inset(ui.em, ui.em * 0.6);
  drawParagraph(ui.canvas, inside, text, style);
  ImGui::End();
}

}  // namespace

void drawWindow(Ui& ui, Rect area) {
  Workspace& work = ui.work;
  const Rect whole = area;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(native(area.size()));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin("gridlens", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar(2);
  runShortcuts(ui);
  if (ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0) work.selection.pointerRests = false;

  const double gap = ui.em * 0.65;
  drawTopBar(ui, area.cutTop(ui.em * 2.9));
  area = area.inset(gap);
  if (!drawCourseSidebar(ui, area, gap))
    drawSidebar(ui, area.cutLeft(ui.em * (area.w > ui.em * 80 ? 19.5 : 17.5), gap));
  if (!drawCourseBanner(ui, area, gap)) drawVerdict(ui, area.cutTop(verdictHeight(ui, area.w), gap));
  for (auto& [id, state] : work.plots) state.visible = false;
  if (!drawKernelProblem(ui, area) && work.result()) drawPanels(ui, area, gap);
  drawTopDialog(ui, whole);
  ImGui::End();
  drawNotice(ui, whole);

  if (!ImGui::IsAnyItemActive()) work.history.settle();
  if (work.playing) ui.redrawIn(std::max(1.0 / 60, 0.25 / static_cast<double>(work.stepsPerSecond)));
}

}  // namespace gridlens
