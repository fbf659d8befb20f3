#include "app/ui/panels/panels.h"
#include "app/view/scene_text.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

void drawSide(Ui& ui, const Panel& panel, const LaunchResult& own, const LaunchResult& other, Rect area,
              bool isPinned) {
  Rect title = area.cutTop(ui.em * 1.5);
  const Phrase name = isPinned ? "Pinned"_t : "Current"_t;
  label(ui, title.cutLeft(ui.canvas.widthOf(ui.say(name), ui.heading()) + 1, ui.em * 0.7), name, ui.heading());
  const Phrase changed = differences(own.trace, other.trace);
  const Phrase same = isPinned ? Phrase() : "Change anything to see both."_t;
  const TextStyle style = changed.empty() ? ui.aside() : TextStyle{Font::codeBold, ui.em * 0.88, ui.palette.accent};
  label(ui, title, changed.empty() ? same : changed, shrunkToFit(ui.canvas, ui.say(changed), style, title.w));
  const Rect verdict = area.cutTop(ui.em * 1.4, ui.em * 0.2);
  if (!ui.work.concealed) {
    label(ui, verdict, shortVerdict(own), {Font::text, ui.em * 0.9, toneOf(ui.palette, own.analysis)});
  }
  const DrawContext context = ui.work.contextOf(own, ui.em);
  drawPlotPanel(ui, isPinned ? "pinned." + panel.id : panel.id, *panel.plot, context, {}, area);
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
  const Rect left = body.cutLeft(body.w / 2 - ui.em, ui.em * 2);
  ui.canvas.fill({body.x - ui.em, body.y, 1, body.h}, ui.palette.border);
  drawSide(ui, panel, *pinned, *ui.work.result(), left, true);
  drawSide(ui, panel, *ui.work.result(), *pinned, body, false);
}

}  // namespace gridlens
