#include "app/ui/panels/panels.h"
#include "app/view/block/block_view.h"
#include "app/view/scene_text.h"

namespace gridlens {
namespace {

// Cuts its two lines off `area`.
void drawHeading(const PanelScope& scope, const LaunchResult& other, Rect& area) {
  UiKit& ui = scope.ui;
  const LaunchResult& own = scope.context.result;
  const bool isPinned = scope.isPinned;
  Rect title = area.cutTop(ui.em * 1.5);
  leadingLabel(ui, title, isPinned ? "Pinned"_t : "Current"_t, ui.heading(), ui.em * 0.7);
  const Phrase changed = differences(own.trace, other.trace);
  const Phrase same = isPinned || title.w < ui.em * 9 ? Phrase() : "Change anything to see both."_t;
  const TextStyle style = changed.empty() ? ui.aside() : TextStyle{Font::codeBold, ui.em * 0.88, ui.palette.accent};
  fittedLabel(ui, title, changed.empty() ? same : changed, style);
  const Rect verdict = area.cutTop(ui.em * 1.4, ui.em * 0.2);
  if (!scope.context.concealed) {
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

void drawComparison(const PanelScope& pinned, const PanelScope& current, const View& view, Rect body) {
  UiKit& ui = current.ui;
  if (view.blockView) drawBlockSteps(current, *view.blockView, body.cutTop(ui.em * 1.85));
  const bool across = body.w > body.h;
  Rect first =
      across ? body.cutLeft(body.w / 2 - ui.em, ui.em * 2) : body.cutTop(body.h / 2 - ui.em * 0.3, ui.em * 0.6);
  if (across) ui.canvas.fill({body.x - ui.em, body.y, 1, body.h}, ui.palette.border);
  drawHeading(pinned, current.context.result, first);
  drawHeading(current, pinned.context.result, body);
  if (view.blockView) {
    for (auto [side, area] : {std::pair{&pinned, first}, {&current, body}}) {
      // The first block would pass for the one that has the selected place.
      const bool lacksPlace = current.context.focus && !(side->context.focus && side->context.focus->thread);
      lacksPlace ? drawBlockWords(ui.canvas, side->context, {{}, "No thread is here"_t}, area)
                 : drawBlockView(*side, *view.blockView, area);
    }
    return;
  }
  const Plot& plot = view.plot->arrangedFor(current.context, body.size());
  Framing pinnedFraming = framingOf(pinned, plot, first);
  Framing framing = framingOf(current, plot, body);
  // Beside a much larger image, a small one would vanish.
  const double ratio = Camera().project(framing).smallerSide() / Camera().project(pinnedFraming).smallerSide();
  const bool oneScale = across && ratio < 8 && ratio > 1.0 / 8;
  if (oneScale) matchScales(pinnedFraming, framing);
  Camera& pinnedCamera = current.layout.plots["pinned." + view.name].camera;
  Camera& camera = current.layout.plots[view.name].camera;
  if (oneScale) pinnedCamera = camera;
  drawPlotPanel(pinned, "pinned." + view.name, plot, {}, first, pinnedFraming);
  if (oneScale) camera = pinnedCamera;
  drawPlotPanel(current, view.name, plot, {}, body, framing);
}

}  // namespace gridlens
