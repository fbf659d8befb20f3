#include "app/ui/card_arrangements.h"

#include "app/ui/card_sizes.h"
#include "app/ui/controls/controls.h"
#include "app/ui/course/course.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/state/exercise_run.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kPresenterRow = 10.6;
constexpr double kPresenterControls = 17;

Views joined(Views first, const Views& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// A card for each view: side by side in a wide area, and else one below the other.
void drawEach(Ui& ui, PanelStates& states, const Views& views, Rect area, double gap) {
  const auto count = static_cast<double>(views.size());
  const bool across = area.w > area.h * 1.6;
  const double length = ((across ? area.w : area.h) - gap * (count - 1)) / count;
  for (const View* view : views) {
    std::string only = view->name;
    drawCard(ui, states, across ? area.cutLeft(length, gap) : area.cutTop(length, gap), {view}, only);
  }
}

// In Compare, every picture is a tab of the main card.
Views mainTabs(const Workspace& work, const Views& usual) {
  if (!work.document.compared) return usual;
  Views pictures = offeredIn(work, {Slot::main, Slot::side, Slot::strip});
  std::erase_if(pictures, [](const View* view) { return !view->plot && !view->blockView && !view->costView; });
  return pictures;
}

// Cuts its card off the right of `area`. In Compare, or with no picture beside it, that takes all of it.
void drawLensCard(Ui& ui, PanelStates& states, const Cards& cards, Rect& area, double gap) {
  const bool isAlone = ui.work.document.compared || (cards.main.empty() && cards.side.empty());
  if (!cards.lens.empty())
    drawEach(ui, states, cards.lens, area.cutRight(area.w * (isAlone ? 1 : kLensShare), gap), gap);
}

void drawGrip(Ui& ui, Rect grip, Rect whole) {
  const ButtonState state = invisibleButton(ui, "lower.grip", grip);
  tooltip(ui, "Drag to make the code taller or shorter."_t);
  if (state.hovered || state.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (state.held && ImGui::IsMouseDragging(0) && whole.h > 0)
    ui.work.layout.lowerCardShare = (whole.bottom() - ImGui::GetMousePos().y - grip.h / 2) / whole.h;
  ui.canvas.fill(Rect::around(grip.centre(), Vec2(3, 0.22) * ui.em),
                 state.hovered || state.held ? ui.palette.accent : ui.palette.muted.faded(0.45), ui.em * 0.11);
}

// Cards stay where they are while a slider is held.
bool isDragging() { return ImGui::IsAnyItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left); }

// Cuts it off the bottom of `area`, with a grip above it. Its height is the same for all its tabs.
void drawLowerCard(Ui& ui, PanelStates& states, const Views& tabs, Rect& area, double gap) {
  Layout& layout = ui.work.layout;
  const Rect whole = area;
  const double least = ui.em * kLeastLowerCard;
  if (layout.lowerCardShare)
    layout.cards.lower = std::max(least, std::min(*layout.lowerCardShare * area.h, area.h - least));
  const bool isFolded = layout.cards.lower == 0;
  const Rect lower = area.cutBottom(isFolded ? ui.em * kFoldedCard : layout.cards.lower, gap);
  drawGrip(ui, {lower.x, lower.y - gap, lower.w, gap}, whole);
  isFolded ? drawFoldedCard(ui, lower, tabs) : drawCard(ui, states, lower, tabs, layout.lowerTab);
}

void drawOnDesk(Ui& ui, PanelStates& states, const Cards& cards, Rect area, double gap) {
  Layout& layout = ui.work.layout;
  if (!isDragging()) layout.cards = cardSizes(ui, cards, area.size(), gap);
  const CardSizes sizes = layout.cards;
  if (!cards.lower.empty())
    drawLowerCard(ui, states, sizes.strip > 0 ? cards.lower : joined(cards.lower, cards.strip), area, gap);
  if (sizes.strip > 0 && !cards.strip.empty()) drawEach(ui, states, cards.strip, area.cutBottom(sizes.strip, gap), gap);
  drawLensCard(ui, states, cards, area, gap);
  if (cards.main.empty()) return drawEach(ui, states, cards.side, area, gap);
  if (sizes.side > 0 && !cards.side.empty()) {
    const Rect side = area.cutRight(sizes.side, gap);
    sizes.sideIsStacked ? drawEach(ui, states, cards.side, side, gap)
                        : drawCard(ui, states, side, cards.side, layout.sideTab);
  }
  drawCard(ui, states, area, mainTabs(ui.work, sizes.side > 0 ? cards.main : joined(cards.main, cards.side)),
           layout.mainTab);
}

// The cause stands below its effect: the control in use beside the line that it changes.
void drawCauseRow(Ui& ui, PanelStates& states, const Cards& cards, Rect& area, double gap) {
  Layout& layout = ui.work.layout;
  const bool controls = layout.presenterCards.controls && !openBlockView(ui.work);
  const bool code = layout.presenterCards.code && (!controls || area.w > ui.em * (kPresenterControls + 22));
  if (!controls && !code) return;
  Rect row = area.cutBottom(ui.em * (controls ? kPresenterRow : kLeastLowerCard + 1.5), gap);
  layout.cards.lower = row.h + ui.em * 2.3;
  if (controls)
    drawControlsInUse(ui,
                      card(ui, row.cutLeft(code ? std::max(ui.em * kPresenterControls, row.w * 0.31) : row.w, gap)));
  if (code) drawCard(ui, states, row, cards.lower, layout.lowerTab);
}

void drawForClass(Ui& ui, PanelStates& states, const Cards& cards, Rect area, double gap) {
  Workspace& work = ui.work;
  Layout& layout = work.layout;
  const bool comparing = work.document.compared != nullptr;
  layout.cards = {};
  if (!comparing) drawLensCard(ui, states, cards, area, gap);
  const View& subject = openTabOf(cards.main, layout.mainTab);
  if ((!comparing || cards.lens.empty()) && !subject.costView) drawCauseRow(ui, states, cards, area, gap);
  if (comparing) drawLensCard(ui, states, cards, area, gap);
  if (layout.presenterCards.memory && !area.empty())
    drawEach(ui, states, cards.strip, area.cutBottom(std::min(stripHeight(ui), area.h * 0.35), gap), gap);
  if (layout.presenterCards.images && !comparing && cards.lens.empty() &&
      (subject.name == "coverage" || subject.name == "launch")) {
    layout.cards.side = area.w * 0.33;
    drawCard(ui, states, area.cutRight(layout.cards.side, gap), cards.side, layout.sideTab);
  }
  drawCard(ui, states, area, mainTabs(work, cards.main), layout.mainTab);
}

// The picture above, and one card for the controls and all else below it, so that a slider and its map show together.
void drawStacked(Ui& ui, PanelStates& states, Cards cards, Rect area, double gap) {
  Layout& layout = ui.work.layout;
  layout.cards = {.lower = layout.cards.lower};
  if (cards.main.empty()) cards.main.swap(cards.side.empty() ? cards.lens : cards.side);
  if (!isDragging() && !cards.main.empty()) {
    const bool hasWords = openBlockView(ui.work) || openTabOf(cards.main, layout.mainTab).costView;
    const double most =
        ui.work.document.compared ? 0.76 : (ui.work.course.isOpen() ? 0.48 : 0.58) + (hasWords ? 0.12 : 0);
    const double good =
        ui.work.document.compared ? area.h : goodHeight(ui, openTabOf(cards.main, layout.mainTab), area.w);
    layout.cards.lower = area.h - std::clamp(good, area.h * 0.3, area.h * most);
  }
  Views rest{findView("controls")};
  for (const Views* more : {&cards.lens, &cards.side, &cards.lower, &cards.strip}) rest = joined(rest, *more);
  const Rect lower = area.cutBottom(layout.cards.lower, gap);
  drawCard(ui, states, area, mainTabs(ui.work, cards.main), layout.mainTab);
  drawCard(ui, states, lower, rest, layout.narrowTab);
}

// Not before the banner and the controls are drawn: their buttons zoom the plots of the last frame.
void forgetPlots(Layout& layout) {
  for (auto& [id, state] : layout.plots) state.visible = false;
}

// A stored run, an exercise's code, or a file that does not compile, takes the place of the views.
bool showsViews(const Workspace& work) {
  return !shownRun(work) && !exerciseAwaitsCheck(work) && kernelProblem(work).empty() && showsResult(work);
}

}  // namespace

void drawCards(Ui& ui, PanelStates& states, Rect area, double gap) {
  Workspace& work = ui.work;
  const bool narrow = work.layout.shape == WindowShape::narrow;
  forgetPlots(work.layout);
  if (showsViews(work)) {
    work.lenses.refresh(work);
    const Cards cards = offeredCards(work);
    if (narrow) return drawStacked(ui, states, cards, area, gap);
    return (work.layout.presentsCards() ? drawForClass : drawOnDesk)(ui, states, cards, area, gap);
  }
  if (narrow)
    drawEach(ui, states, {findView("controls")},
             area.cutBottom(area.h * (exerciseAwaitsCheck(work) && work.page ? 1 : 0.45), gap), gap);
  if (exerciseAwaitsCheck(work)) return drawUncheckedExercise(ui, area);
  if (!showsViews(work) && !drawStoredRun(ui, area, gap) && !drawKernelProblem(ui, area) && work.document.program)
    drawEach(ui, states, {findView("program")}, area, gap);
}

bool drawMaximised(Ui& ui, PanelStates& states, Rect area) {
  Workspace& work = ui.work;
  const View* view = work.layout.maximised;
  if (view && view->name != "controls" && (!showsViews(work) || !isOffered(work, *view)))
    view = work.layout.maximised = nullptr;
  if (!view) return false;
  forgetPlots(work.layout);
  if (showsViews(work)) work.lenses.refresh(work);
  const bool isLower = view->slot == Slot::lower || view->slot == Slot::strip;
  Views tabs = isLower ? offeredIn(work, {Slot::lower, Slot::strip}) : offeredIn(work, {view->slot});
  if (view->slot == Slot::main) tabs = mainTabs(work, tabs);
  std::string open = view->name;
  drawCard(ui, states, area, tabs.empty() ? Views{view} : tabs, open);
  return true;
}

}  // namespace gridlens
