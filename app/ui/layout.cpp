#include "app/ui/bars.h"
#include "app/ui/block/block_ui.h"
#include "app/ui/commands.h"
#include "app/ui/course/course.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/panels/panels.h"
#include "app/ui/program/program_ui.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// With less room than this, the memory strip becomes a tab of the lower card.
constexpr double kRoomForStrip = 52;
constexpr double kLeastLowerCard = 7;

using Panels = std::vector<const Panel*>;

double stripHeight(Ui& ui) { return ui.em * (5.1 + 1.4 * static_cast<double>(memoryPlotLines(ui.context()))); }

Panels offered(Workspace& work, const std::function<bool(const Panel&)>& belongs) {
  Panels found;
  for (const Panel& panel : work.panels) {
    if (belongs(panel) && isOffered(work, panel)) found.push_back(&panel);
  }
  return found;
}

Panels offeredIn(Workspace& work, Slot slot) {
  return offered(work, [slot](const Panel& panel) { return panel.slot == slot; });
}

// A card for each panel: side by side in a wide area, and else one below the other.
void drawCards(Ui& ui, const Panels& panels, Rect area, double gap) {
  const auto count = static_cast<double>(panels.size());
  const bool across = area.w > area.h * 1.9;
  const double length = ((across ? area.w : area.h) - gap * (count - 1)) / count;
  for (const Panel* panel : panels) {
    std::string only = panel->id;
    drawTabbedCard(ui, across ? area.cutLeft(length, gap) : area.cutTop(length, gap), {panel}, only);
  }
}

// The main card with the lens or the images beside it, or Compare in place of them all.
void drawMaps(Ui& ui, const Panels& main, Panels side, Rect area, double gap) {
  Workspace& work = ui.work;
  if (drawLensCard(ui, area, gap) || openBlockView(work)) side.clear();
  if (area.empty()) return;
  if (work.compared)
    return drawComparison(ui, area, offered(work, [](const Panel& panel) { return panel.plot || panel.blockView; }));
  if (!side.empty())
    drawCards(ui, side, main.empty() ? area : area.cutRight(area.w * (work.presentsCards() ? 0.3 : 0.35), gap), gap);
  if (!main.empty()) drawTabbedCard(ui, area, main, work.mainTab);
}

// Cuts the lower card off `area`, with a grip above it. Its height is the same for all its tabs.
Rect cutLowerCard(Ui& ui, Rect& area, double gap) {
  std::optional<double>& share = ui.work.lowerCardShare;
  const double least = ui.em * kLeastLowerCard;
  const double wanted = share ? *share * area.h : std::min(lowerCardHeight(ui), area.h * 0.48);
  const Rect whole = area;
  const Rect lower = area.cutBottom(std::max(least, std::min(wanted, area.h - least)), gap);
  const Rect grip{lower.x, lower.y - gap, lower.w, gap};
  const ButtonState state = invisibleButton(ui, "lower.grip", grip);
  tooltip(ui, "Drag to make the code taller or shorter."_t);
  if (state.hovered || state.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (state.held && ImGui::IsMouseDragging(0) && whole.h > 0)
    share = (whole.bottom() - ImGui::GetMousePos().y - gap / 2) / whole.h;
  ui.canvas.fill(Rect::around(grip.centre(), Vec2(3, 0.22) * ui.em),
                 state.hovered || state.held ? ui.palette.accent : ui.palette.muted.faded(0.45), ui.em * 0.11);
  return lower;
}

void drawPanels(Ui& ui, Rect area, double gap) {
  Workspace& work = ui.work;
  Panels main = offeredIn(work, Slot::main);
  const Panels side = offeredIn(work, Slot::side);
  Panels strips = offeredIn(work, Slot::strip);
  Panels lower = offeredIn(work, Slot::lower);
  if (!lower.empty() && ImGui::GetIO().DisplaySize.y < ui.em * kRoomForStrip) {
    lower.insert(std::ranges::find(lower, "printed", &Panel::id), strips.begin(), strips.end());
    strips.clear();
  }
  if (openBlockView(work)) strips.clear();
  if (lensNeedsHeight(work)) lower = strips = {};
  if (main.empty() && side.empty()) main.swap(strips.empty() ? lower : strips);
  if (!lower.empty()) drawTabbedCard(ui, cutLowerCard(ui, area, gap), lower, work.lowerTab);
  if (!strips.empty()) drawCards(ui, strips, area.cutBottom(stripHeight(ui), gap), gap);
  drawMaps(ui, main, side, area, gap);
}

// The map has the whole height, and the code stands beside it.
void drawPresenterPanels(Ui& ui, Rect area, double gap) {
  Workspace& work = ui.work;
  const PresenterCards& shown = work.presenterCards;
  const Panels images = presentsImages(work) ? offeredIn(work, Slot::side) : Panels();
  if (shown.memory) drawCards(ui, offeredIn(work, Slot::strip), area.cutBottom(stripHeight(ui), gap), gap);
  const bool needsWidth = work.compared || work.lenses.shown(work) || openBlockView(work);
  const bool hasColumn = shown.code && (!needsWidth || work.lowerTab == "controls");
  if (hasColumn && needsWidth) {
    drawSidebar(ui, area.cutRight(ui.em * 17.5, gap));
  } else if (hasColumn) {
    Rect column = area.cutRight(area.w * 0.48, gap);
    if (!images.empty()) drawCards(ui, images, column.cutBottom(ui.em * 11, gap), gap);
    drawTabbedCard(ui, column, offeredIn(work, Slot::lower), work.lowerTab);
  }
  if (shown.code && !hasColumn && !work.compared && openBlockView(work))
    drawTabbedCard(ui, area.cutBottom(area.h * 0.27, gap), offeredIn(work, Slot::lower), work.lowerTab);
  if (!needsWidth) {
    const TextStyle style{Font::text, ui.em, ui.context().thread() ? ui.palette.text : ui.palette.muted};
    fittedLabel(ui, card(ui, area.cutBottom(ui.em * 2.1, gap)), threadNote(ui.context()), style);
  }
  drawMaps(ui, offeredIn(work, Slot::main), hasColumn ? Panels() : images, area, gap);
}

void drawNotice(Ui& ui, Rect area) {
  const double left = ui.work.noticeEnds - ui.work.now;
  if (left <= 0) return;
  ui.redrawIn(left + 0.01);
  const std::string text = ui.say(ui.work.notice);
  const TextStyle style{Font::text, ui.em * 0.95, ui.palette.card};
  const double width = std::min(ui.canvas.widthOf(text, style) + 1, area.w * 0.6);
  const Vec2 size = Vec2(width, paragraphHeight(ui.canvas, text, style, width)) + Vec2(2, 1.2) * ui.em;
  const Rect box =
      Rect::around({area.centre().x, area.bottom() - ui.em * (ui.work.presenting ? 3.2 : 1.5) - size.y / 2}, size);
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

  const bool presenting = work.presenting;  // a button below may change it
  const double gap = ui.em * (presenting ? 0.45 : 0.65);
  const double topBarHeight = ui.em * 2.9;
  if (!presenting) drawTopBar(ui, area.cutTop(topBarHeight));
  if (presenting) drawPresenterBar(ui, area.cutBottom(ui.em * 2.3));
  area = area.inset(gap);
  if (!drawCourseSidebar(ui, area, gap) && !presenting) {
    drawSidebar(ui, area.cutLeft(ui.em * (area.w > ui.em * 80 ? 19.5 : 17.5), gap));
  }
  drawCourseOffer(ui, area, gap);
  if (presenting && menuIsOpen(work)) {
    // In the banner's place, so that the views stay where they are.
    area.cutTop(work.bannerHeight * ui.em, gap);
    drawTopBar(ui, Rect(whole).cutTop(topBarHeight));
  } else {
    drawBanner(ui, verdictBanner(ui), area, gap);
  }
  for (auto& [id, state] : work.plots) state.visible = false;
  if (!drawStoredRun(ui, area, gap) && !drawKernelProblem(ui, area) && showsResult(work)) {
    work.lenses.refresh(work);
    (work.presentsCards() ? drawPresenterPanels : drawPanels)(ui, area, gap);
  } else if (work.program) {
    drawCards(ui, {work.panel("program")}, area, gap);
  }
  drawTopDialog(ui, whole);
  ImGui::End();
  drawNotice(ui, whole);

  if (!ImGui::IsAnyItemActive()) work.history.settle();
  if (programIsRunning(work)) ui.redrawIn(0.1);
  if (work.playing) ui.redrawIn(std::max(1.0 / 60, 0.25 / static_cast<double>(work.stepsPerSecond)));
}

}  // namespace gridlens
