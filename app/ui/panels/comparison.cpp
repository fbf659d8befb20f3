#include "app/ui/block/block_ui.h"
#include "app/ui/panels/panels.h"
#include "app/view/scene_text.h"

namespace gridlens {
namespace {

// Cuts its two lines off `area`.
void drawHeading(Ui& ui, const LaunchResult& own, const LaunchResult& other, Rect& area, bool isPinned) {
  Rect title = area.cutTop(ui.em * 1.5);
  const Phrase name = isPinned ? "Pinned"_t : "Current"_t;
  label(ui, title.cutLeft(ui.canvas.widthOf(ui.say(name), ui.heading()) + 1, ui.em * 0.7), name, ui.heading());
  const Phrase changed = differences(own.trace, other.trace);
  const Phrase same = isPinned ? Phrase() : "Change anything to see both."_t;
  const TextStyle style = changed.empty() ? ui.aside() : TextStyle{Font::codeBold, ui.em * 0.88, ui.palette.accent};
  fittedLabel(ui, title, changed.empty() ? same : changed, style);
  const Rect verdict = area.cutTop(ui.em * 1.4, ui.em * 0.2);
  if (!ui.work.concealed) {
    fittedLabel(ui, verdict, shortVerdict(own), {Font::text, ui.em * 0.9, toneOf(ui.palette, own.analysis)});
  }
}

// Crops both areas so that cells have one size, and rows one place.
void matchScales(Framing& one, Framing& other) {
  const auto cellOf = [](const Framing& framing) { return Camera().project(framing).cell; };
  const Vec2 cell{std::min(cellOf(one).x, cellOf(other).x), std::min(cellOf(one).y, cellOf(other).y)};
  const double top = std::max(one.area.y, other.area.y);
  const double spare =
      std::min(one.area.bottom() - one.extent.y * cell.y, other.area.bottom() - other.extent.y * cell.y) - top;
  for (Framing* framing : {&one, &other}) {
    Rect area = Rect::around(framing->area.centre(), framing->extent * cell);
    area.y = spare >= 0 ? top + spare / 2 : area.y;
    const Rect& was = framing->area;
    framing->outer = framing->outer.inset(
        {area.x - was.x, area.y - was.y, was.right() - area.right(), was.bottom() - area.bottom()});
    framing->area = area;
  }
}

}  // namespace

void drawComparison(Ui& ui, Rect area, const std::vector<const Panel*>& tabs) {
  if (tabs.empty()) return;
  const std::shared_ptr<const LaunchResult> pinned = ui.work.compared;
  Rect body = card(ui, area);
  Rect header = body.cutTop(ui.em * 1.85, ui.em * 0.3);
  const Panel& panel = drawTabs(ui, header, tabs, ui.work.mainTab);
  if (button(ui, "restore", header.cutRight(buttonWidth(ui, "Back to the pinned scene"_t)),
             "Back to the pinned scene"_t, Emphasis::quiet, pinned->scene() != ui.work.scene())) {
    ui.work.edit(pinned->scene());
  }
  if (panel.blockView) drawBlockSteps(ui, *panel.blockView, body.cutTop(ui.em * 1.85));
  Rect left = body.cutLeft(body.w / 2 - ui.em, ui.em * 2);
  ui.canvas.fill({body.x - ui.em, body.y, 1, body.h}, ui.palette.border);
  drawHeading(ui, *pinned, *ui.work.result(), left, true);
  drawHeading(ui, *ui.work.result(), *pinned, body, false);

  const DrawContext before = ui.work.contextOf(*pinned, ui.em);
  const DrawContext now = ui.context();
  if (panel.blockView) {
    drawBlockView(ui, *panel.blockView, before, left);
    return drawBlockView(ui, *panel.blockView, now, body);
  }
  Framing pinnedFraming = framingOf(ui, *panel.plot, before, left);
  Framing framing = framingOf(ui, *panel.plot, now, body);
  // Beside a much larger image, a small one would vanish.
  const double ratio = Camera().project(framing).smallerSide() / Camera().project(pinnedFraming).smallerSide();
  const bool oneScale = ratio < 8 && ratio > 1.0 / 8;
  if (oneScale) matchScales(pinnedFraming, framing);
  Camera& pinnedCamera = ui.work.plots["pinned." + panel.id].camera;
  Camera& camera = ui.work.plots[panel.id].camera;
  if (oneScale) pinnedCamera = camera;
  drawPlotPanel(ui, "pinned." + panel.id, *panel.plot, before, {}, left, pinnedFraming);
  if (oneScale) camera = pinnedCamera;
  drawPlotPanel(ui, panel.id, *panel.plot, now, {}, body, framing);
}

}  // namespace gridlens
