#include <cmath>

#include "app/model/lesson/arithmetic.h"
#include "app/ui/commands.h"
#include "app/ui/panels/panels.h"
#include "app/view/focus_text.h"
#include "app/view/launch_part.h"
#include "app/view/legend.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr Count kThreadsInTooltip = 5;

// A strip has its legend in the header.
bool isStrip(const Ui& ui, Rect body) { return body.h < ui.em * 5; }

// Beside the pointer, but over this plot only: the panels next to it show the same thread.
Vec2 tooltipCorner(const Ui& ui, Vec2 size, Rect plot) {
  const Vec2 pointer = vec(ImGui::GetMousePos());
  const Vec2 screen = vec(ImGui::GetIO().DisplaySize);
  const double below = pointer.y + ui.em * 1.6;
  const double above = pointer.y - ui.em - size.y;
  const bool fitsBelow = below + size.y <= (above >= plot.y ? plot.bottom() : screen.y);
  return {std::max(0.0, std::min(pointer.x + ui.em, plot.right() - size.x)), std::max(0.0, fitsBelow ? below : above)};
}

void drawFocusTooltip(Ui& ui, const LaunchResult& result, const Focus& focus, Rect plot) {
  std::vector<std::pair<std::string, TextStyle>> lines{{ui.say(placeName(result, focus)), ui.heading()}};
  if (ui.work.concealed && focus.cell) lines[0].first = positionText(result.trace.shape(), *focus.cell);
  if (ui.work.concealed && focus.thread && focus.target.kind == Target::Kind::thread)
    lines[0].first = ui.say(threadName(result.trace, focus.thread->id));
  for (const FocusLine& line : ui.work.concealed || !ui.work.restriction.explains
                                   ? std::vector<FocusLine>()
                                   : explain(result, focus, kThreadsInTooltip)) {
    TextStyle style = ui.body();
    if (!line.choice) style.color = ui.palette.muted;
    lines.emplace_back(ui.say(line.text), style);
  }
  Vec2 size;
  for (const auto& [text, style] : lines)
    size.x = std::max(size.x, std::min(ui.canvas.widthOf(text, style) + 1, ui.em * 29));
  for (const auto& [text, style] : lines) size.y += paragraphHeight(ui.canvas, text, style, size.x);
  ImGui::SetNextWindowPos(native(tooltipCorner(ui, size + vec(ImGui::GetStyle().WindowPadding) * 2, plot)));
  if (!ImGui::BeginTooltip()) return;
  Rect area = Rect::at(vec(ImGui::GetCursorScreenPos()), size);
  ImGui::Dummy(native(size));
  for (const auto& [text, style] : lines) drawParagraph(ui.canvas, area, text, style);
  ImGui::EndTooltip();
}

// A second click on a place moves on to its next thread, and after the last lets go.
void click(Workspace& work, const std::optional<Target>& target) {
  std::optional<Target>& pinned = work.selection.pinned.target;
  const Focus* focus = work.selection.pinned.in(*work.result());
  if (!target || !pinned || !focus || pinned->kind != target->kind || pinned->at != target->at) {
    pinned = target;
  } else if (++pinned->which >= focus->choices()) {
    pinned.reset();
  }
}

void handlePointer(Ui& ui, const std::string& id, PlotState& state, const DrawContext& context) {
  const Rect area = ui.widgetRects["plot." + id] = state.framing.area;
  ImGui::SetCursorScreenPos(native(area.corner()));
  const bool released =
      ImGui::InvisibleButton(("plot." + id).c_str(), native(Vec2{std::max(area.w, 1.0), std::max(area.h, 1.0)}));
  const ImGuiIO& io = ImGui::GetIO();
  const bool dragged = io.MouseDragMaxDistanceSqr[0] > io.MouseDragThreshold * io.MouseDragThreshold;
  if (ImGui::IsItemActive() && dragged) return state.camera.pan(state.framing, vec(io.MouseDelta));
  if (!ImGui::IsItemHovered()) return;
  if (io.MouseWheel != 0) {
    state.camera.zoomAbout(state.framing, vec(io.MousePos), std::exp2(io.MouseWheel * (io.KeyCtrl ? 1.0 : 0.25)));
  }
  Workspace& work = ui.work;
  if (&context.result != work.result()) return;
  const std::optional<Target> target =
      state.plot->pick(context, state.camera.project(state.framing).toCells(vec(io.MousePos)));
  if (!work.selection.pointerRests) work.selection.hoveredThisFrame = target;
  if (released && !dragged) {
    work.activePlot = id;
    click(work, target);
  }
  const WindowCommand& typePixels = command("type-pixels");
  if (target && state.plot == &inputPlot() && ImGui::IsMouseDoubleClicked(0) && typePixels.isEnabled(work)) {
    work.selection.pinned.target = target;
    typePixels.run(work);
  }
}

void drawZoomButtons(Ui& ui, const std::string& id, PlotState& state, Rect& header) {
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

Framing framingOf(Ui& ui, const Plot& plot, const DrawContext& context, Rect body) {
  const double legend = isStrip(ui, body) ? 0 : legendSize(ui.canvas, context, plot.legend(context), body.w).y;
  if (legend > 0) body.cutBottom(legend, ui.em * 0.25);
  return plot.framing(context, body);
}

void drawPlotPanel(Ui& ui, const std::string& id, const Plot& anyForm, const DrawContext& context, Rect header,
                   Rect body, const std::optional<Framing>& framing) {
  const Plot& plot = framing ? anyForm : anyForm.arrangedFor(context, body.size() - Vec2(0, ui.em * 2));
  PlotState& state = ui.work.plots[id];
  state.plot = &plot;
  state.visible = &context.result == ui.work.result();
  state.framing = framing ? *framing : framingOf(ui, plot, context, body);
  const bool strip = isStrip(ui, body);
  const DrawContext drawn = plot.asDrawn(context, state.camera.project(state.framing).cell);
  const std::vector<LegendEntry> legend = plot.legend(drawn);
  const Vec2 legendRoom = legendSize(ui.canvas, context, legend, body.w);
  Rect footer = legend.empty() || strip ? Rect() : body.cutBottom(legendRoom.y, ui.em * 0.25);
  if (!header.empty() && (header.w > ui.em * 22 || state.camera.zoom > 1 || !legend.empty()))
    drawZoomButtons(ui, id, state, header);
  if (strip && !legend.empty()) footer = Rect::around(header.cutLeft(legendRoom.x, ui.em).centre(), legendRoom);
  drawLegend(ui.canvas, context, legend, footer);

  // The note goes wherever it fits whole.
  const std::string note = ui.say(plot.note(drawn));
  const double noteWidth = ui.canvas.widthOf(note, ui.aside());
  const bool inFooter = !strip && footer.w - legendRoom.x > noteWidth + ui.em;
  if (inFooter || noteWidth < header.w)
    ui.canvas.text((inFooter ? footer : header).rightMiddle(), note, ui.aside().aligned(Align::right));

  handlePointer(ui, id, state, context);
  const bool pointedAt = ImGui::IsItemHovered() && !ImGui::IsItemActive() && state.visible;
  plot.draw(ui.canvas, context, state.camera.project(state.framing));
  if (const Focus* hovered = pointedAt ? ui.work.selection.hovered.in(context.result) : nullptr) {
    drawFocusTooltip(ui, context.result, *hovered, state.framing.outer);
  }
}

void drawMappingPanel(Ui& ui, Rect header, Rect body) {
  Workspace& work = ui.work;
  const std::vector<Choice> spans{{"auto"_t, {}}, {"one row"_t, {}}, {"one block"_t, {}}, {"one warp"_t, {}}};
  const Rect box = header.cutRight(ui.em * 6.5, ui.em * 0.4).inset(0, ui.em * 0.12);
  if (const auto chosen =
          dropdown(ui, "span", box, spans, static_cast<std::size_t>(chosenSpan(ui.context())), Font::text)) {
    work.span = static_cast<Span>(*chosen);
    if (work.selection.pinned.target) work.selection.pinned.target->span = Span::automatic;
  }
  drawPlotPanel(ui, "mapping", mappingPlot(), ui.context(), header, body);
}

}  // namespace gridlens
