#include <cmath>

#include "app/ui/panels/panels.h"
#include "app/view/launch_part.h"
#include "app/view/legend.h"

namespace gridlens {
namespace {

// A strip has its legend in the header.
bool isStrip(const UiKit& ui, Rect body) { return body.h < ui.em * 5; }

// A legend that is wider than the card, or would leave the picture too little of it, is left out.
std::vector<LegendEntry> legendThatFits(const PanelScope& scope, const Plot& plot, const DrawContext& drawn,
                                        Rect body) {
  std::vector<LegendEntry> legend = plot.legend(drawn);
  const Vec2 size = legendSize(scope.ui.canvas, drawn, legend, body.w);
  const bool crowds = size.y > scope.ui.em * 2 && body.h - size.y < scope.ui.em * 8;
  if (!isStrip(scope.ui, body) && (size.x > body.w + 1 || crowds)) legend.clear();
  return legend;
}

// A second click on a place moves on to its next thread, and after the last lets go.
void click(const PanelScope& scope, const std::optional<Target>& target) {
  std::optional<Target>& pinned = scope.selection.pinned.target;
  const Focus* focus = scope.selection.pinned.in(scope.context.result);
  if (!target || !pinned || !focus || pinned->kind != target->kind || pinned->at != target->at) {
    pinned = target;
  } else if (++pinned->which >= focus->choices()) {
    pinned.reset();
  }
}

void handlePointer(const PanelScope& scope, const std::string& id, PlotState& state) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  const Rect area = ui.widgetRects["plot." + id] = state.framing.area;
  ImGui::SetCursorScreenPos(native(area.corner()));
  const bool released =
      ImGui::InvisibleButton(("plot." + id).c_str(), native(Vec2{std::max(area.w, 1.0), std::max(area.h, 1.0)}));
  const ImGuiIO& io = ImGui::GetIO();
  const bool dragged = pointerWasDragged();
  if (ImGui::IsItemActive() && dragged) return state.camera.pan(state.framing, vec(io.MouseDelta));
  if (!ImGui::IsItemHovered()) return;
  if (io.MouseWheel != 0) {
    state.camera.zoomAbout(state.framing, vec(io.MousePos), std::exp2(io.MouseWheel * (io.KeyCtrl ? 1.0 : 0.25)));
  }
  if (scope.isPinned) return;
  const std::optional<Target> target =
      state.plot->pick(context, state.camera.project(state.framing).toCells(vec(io.MousePos)));
  if (!scope.selection.pointerRests) scope.selection.hoveredThisFrame = target;
  if (released && !dragged) {
    scope.layout.activePlot = id;
    click(scope, target);
  }
  if (target && state.plot == &inputPlot() && ImGui::IsMouseDoubleClicked(0) && ui.window.isEnabled("type-pixels")) {
    scope.selection.pinned.target = target;
    ui.window.run("type-pixels");
  }
}

void drawZoomButtons(UiKit& ui, const std::string& id, PlotState& state, Rect& header) {
  const auto small = [&](const char* name, const Phrase& text, double width) {
    return button(ui, id + name, header.cutRight(width).inset(0, ui.em * 0.15), text, Emphasis::quiet);
  };
  const Vec2 centre = state.framing.area.centre();
  if (small(".zoom-out", "−", ui.em * 1.5)) state.camera.zoomAbout(state.framing, centre, 0.5);
  if (small(".zoom-in", "+", ui.em * 1.5)) state.camera.zoomAbout(state.framing, centre, 2);
  if (small(".fit", "fit"_t, buttonWidth(ui, "fit"_t) - ui.em * 0.4)) state.camera = {};
  header.cutRight(ui.em * 0.6);
}

}  // namespace

Framing framingOf(const PanelScope& scope, const Plot& plot, Rect body) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  const double legend =
      isStrip(ui, body) ? 0 : legendSize(ui.canvas, context, legendThatFits(scope, plot, context, body), body.w).y;
  if (legend > 0) body.cutBottom(legend, ui.em * 0.25);
  return plot.framing(context, body);
}

void drawPlotPanel(const PanelScope& scope, const std::string& id, const Plot& anyForm, Rect header, Rect body,
                   const std::optional<Framing>& framing) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  const Plot& plot = framing ? anyForm : anyForm.arrangedFor(context, body.size() - Vec2(0, ui.em * 2));
  PlotState& state = scope.layout.plots[id];
  state.plot = &plot;
  state.visible = !scope.isPinned;
  state.framing = framing ? *framing : framingOf(scope, plot, body);
  const bool strip = isStrip(ui, body);
  const DrawContext drawn = plot.asDrawn(context, state.camera.project(state.framing).cell);
  const std::vector<LegendEntry> legend = legendThatFits(scope, plot, drawn, body);
  const Vec2 legendRoom = legendSize(ui.canvas, context, legend, body.w);
  Rect footer = legend.empty() || strip ? Rect() : body.cutBottom(legendRoom.y, ui.em * 0.25);
  if (header.w > ui.em * 5.6 && (header.w > ui.em * 22 || state.camera.zoom > 1 || !legend.empty()))
    drawZoomButtons(ui, id, state, header);
  if (strip && !legend.empty()) footer = Rect::around(header.cutLeft(legendRoom.x, ui.em).centre(), legendRoom);
  drawLegend(ui.canvas, context, legend, footer);

  // The note goes wherever it fits whole.
  const std::string note = ui.say(plot.note(drawn));
  const double noteWidth = ui.canvas.widthOf(note, ui.aside());
  const bool inFooter = !strip && footer.w - legendRoom.x > noteWidth + ui.em;
  if (inFooter || noteWidth < header.w)
    ui.canvas.text((inFooter ? footer : header).rightMiddle(), note, ui.aside().aligned(Align::right));

  handlePointer(scope, id, state);
  const bool pointedAt = ImGui::IsItemHovered() && !ImGui::IsItemActive() && state.visible;
  plot.draw(ui.canvas, context, state.camera.project(state.framing));
  if (const Focus* hovered = pointedAt ? scope.selection.hovered.in(context.result) : nullptr) {
    drawFocusTooltip(scope, *hovered, state);
  }
}

void drawMappingPanel(const PanelScope& scope, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  const std::vector<Choice> spans{{"auto"_t, {}}, {"one row"_t, {}}, {"one block"_t, {}}, {"one warp"_t, {}}};
  const Rect box = header.cutRight(std::min(header.w, ui.em * 7), ui.em * 0.4).inset(0, ui.em * 0.12);
  if (const auto chosen =
          dropdown(ui, "span", box, spans, static_cast<std::size_t>(chosenSpan(scope.context)), Font::text)) {
    scope.selection.span = static_cast<Span>(*chosen);
    if (scope.selection.pinned.target) scope.selection.pinned.target->span = Span::automatic;
  }
  drawPlotPanel(scope, "mapping", mappingPlot(), header, body);
}

}  // namespace gridlens
