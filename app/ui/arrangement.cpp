#include "app/ui/arrangement.h"

#include <cmath>
#include <utility>

#include "app/ui/bars.h"
#include "app/ui/card_arrangements.h"
#include "app/ui/controls/controls.h"
#include "app/ui/course/course.h"
#include "app/ui/own_code/edit_program.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/program_actions.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kBodyTextPixels = 15;
// The rest is in ems. A laptop's browser gets slightly smaller type, so that it has about this height.
constexpr double kLaptopHeight = 42;
constexpr double kMostShrinking = 0.9;
constexpr double kRoomyHeight = 46;
constexpr Vec2 kLeastRoom{62, 31};
constexpr double kNarrowWidth = 46;
constexpr double kLeastNarrowWidth = 26;
// A projected screen looks the same at every resolution. A lesson needs its column too.
constexpr Vec2 kPresenterRoom{52, 38};

void drawNotice(Ui& ui, Rect area) {
  const double left = ui.work.messages.noticeEnds - ui.work.now();
  if (left <= 0) return;
  ui.redrawIn(left + 0.01);
  const std::string text = ui.say(ui.work.messages.notice);
  const TextStyle style{Font::text, ui.em * 0.95, ui.palette.card};
  const double width =
      std::min(ui.canvas.widthOf(text, style) + 1, std::max(area.w * 0.6, std::min(area.w - ui.em * 3, ui.em * 24)));
  const Vec2 size = Vec2(width, paragraphHeight(ui.canvas, text, style, width)) + Vec2(2, 1.2) * ui.em;
  const Rect box = Rect::around(
      {area.centre().x, area.bottom() - ui.em * (ui.work.layout.presenting ? 3.2 : 1.5) - size.y / 2}, size);
  ImGui::SetNextWindowPos(native(box.inset(-ui.em).corner()));
  ImGui::SetNextWindowSize(native(box.inset(-ui.em).size()));
  ImGui::Begin("notice", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ui.canvas.fill(box, ui.palette.text, ui.em * 0.5);
  Rect inside = box.inset(ui.em, ui.em * 0.6);
  drawParagraph(ui.canvas, inside, text, style);
  ImGui::End();
}

// The controls, or the lesson or puzzle in their place.
void drawSidebar(Ui& ui, Rect& area, double gap) {
  if (ui.work.course.isOpen()) {
    drawCourseCard(ui, card(ui, area.cutLeft(std::clamp(area.w * 0.29, ui.em * 21, ui.em * 27), gap)));
  } else if (!ui.work.layout.presenting) {
    drawAllControls(ui, card(ui, area.cutLeft(ui.em * (area.w > ui.em * 95 ? 19.5 : 17.5), gap)));
  }
}

void drawBarsAndCards(Ui& ui, PanelStates& states, Rect area) {
  Workspace& work = ui.work;
  Layout& layout = work.layout;
  const Rect whole = area;
  const bool presenting = layout.presenting;  // a button below may change it
  const bool roomy = layout.shape == WindowShape::roomy;
  const double gap = ui.em * (roomy ? 0.65 : 0.42);
  const double topBarHeight = ui.em * (roomy ? 2.9 : 2.3);
  const bool hasOffered = presenting || drawTopBar(ui, area.cutTop(topBarHeight));
  if (presenting) drawPresenterBar(ui, area.cutBottom(ui.em * 2.3));
  area = area.inset(gap);
  if (work.document.awaitsRun() && !work.course.isOpen()) return drawBanner(ui, awaitingRunBanner(ui), area, gap);
  if (work.course.lesson) watchStep(work, *work.course.lesson, !ImGui::IsAnyItemActive());
  if (drawMaximised(ui, states, area)) {
    if (presenting && menuIsOpen(work)) layout.maximised = nullptr;
    return;
  }
  if (layout.shape != WindowShape::narrow) drawSidebar(ui, area, gap);
  if (work.course.offersCourse && !hasOffered && !layout.hasEditor) drawCourseOffer(ui, area, gap);
  if (presenting && menuIsOpen(work)) {
    // In the banner's place, so that the views stay where they are.
    area.cutTop(layout.bannerHeight * ui.em, gap);
    drawTopBar(ui, Rect(whole).cutTop(topBarHeight));
  } else {
    drawBanner(ui, verdictBanner(ui), area, gap);
  }
  drawCards(ui, states, area, gap);
}

}  // namespace

// The interface grows with a large window. In a small one it folds and stacks first, and only then shrinks.
WindowScale scaleOf(const Workspace& work, Vec2 room, double systemScale) {
  const auto inHalves = [](double em) { return std::max(4.0, std::floor(2 * em + 0.01) / 2); };
  const double usual = kBodyTextPixels * std::max(systemScale, std::min(room.x / 1600, room.y / 900));
  const double wanted = std::clamp(room.y / kLaptopHeight, usual * kMostShrinking, usual) * work.settings.scale;
  if (room.x < wanted * (room.y > room.x ? kLeastRoom.x : kNarrowWidth) && room.y > room.x * 0.75)
    return {inHalves(std::min(wanted, room.x / kLeastNarrowWidth)), WindowShape::narrow};
  const double leastWidth = work.layout.presentsCards() ? kPresenterRoom.x * 0.9 : kLeastRoom.x;
  const double projected = std::min(room.x / kPresenterRoom.x, room.y / kPresenterRoom.y) * work.settings.scale;
  const double em =
      inHalves(std::min({work.layout.presenting ? projected : wanted, room.x / leastWidth, room.y / kLeastRoom.y}));
  return {em, room.y < em * kRoomyHeight ? WindowShape::low : WindowShape::roomy};
}

void drawWindow(Ui& ui, PanelStates& states, Rect area) {
  Workspace& work = ui.work;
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
  drawBarsAndCards(ui, states, area);
  if (std::exchange(work.messages.wantsToEdit, false)) editAsProgram(ui);
  drawTopDialog(ui, area);
  ImGui::End();
  drawNotice(ui, area);

  if (!ImGui::IsAnyItemActive()) work.document.history.settle();
  if (programIsRunning(work)) ui.redrawIn(0.1);
  if (work.selection.playing)
    ui.redrawIn(std::max(1.0 / 60, 0.25 / static_cast<double>(work.selection.stepsPerSecond)));
}

}  // namespace gridlens
