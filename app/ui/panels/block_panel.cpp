#include <cmath>

#include "app/ui/panels/panels.h"
#include "app/view/block/block_view.h"
#include "app/view/legend.h"

namespace gridlens {
namespace {

constexpr double kMostZoom = 8;
// In ems.
constexpr double kStepsRow = 1.85;
constexpr double kRoomForStepsInHeader = 76;

// The words keep their room from step to step, so that the picture stays where it is. A low window cannot spare that.
double wordsRoom(const PanelScope& scope, const BlockWords& words, double width) {
  UiKit& ui = scope.ui;
  const double usual = ui.em * (width > ui.em * 68 || scope.layout.shape != WindowShape::roomy ? 2.6 : 3.8);
  return std::max(usual, blockWordsHeight(ui.canvas, scope.context, words, width));
}

// The wheel zooms the shared view and scrolls the lanes. Returns whether the picture was clicked.
bool handleBlockPointer(const PanelScope& scope, const BlockView& view, BlockStage& stage, const Framing& framing,
                        Camera& camera) {
  const Rect area = framing.area;
  ImGui::SetCursorScreenPos(native(area.corner()));
  const bool released =
      ImGui::InvisibleButton("inside.picture", native(Vec2{std::max(area.w, 1.0), std::max(area.h, 1.0)}));
  const ImGuiIO& io = ImGui::GetIO();
  const bool dragged = pointerWasDragged();
  if (ImGui::IsItemActive() && dragged) camera.pan(framing, vec(io.MouseDelta));
  if (!ImGui::IsItemHovered()) return false;
  stage.pointer = vec(io.MousePos);
  if (io.MouseWheel != 0 && &view == &lanesView())
    scope.selection.inside.firstRow = firstLaneRow(stage.context, area.h) - std::lround(io.MouseWheel * 3);
  if (io.MouseWheel != 0 && &view == &sharedView())
    camera.zoomAbout(framing, vec(io.MousePos), std::exp2(io.MouseWheel * 0.25));
  return released && !dragged;
}

}  // namespace

double blockPanelTrim(const PanelScope& scope, const BlockView& view, double width) {
  UiKit& ui = scope.ui;
  const double steps = width > ui.em * kRoomForStepsInHeader ? 0 : ui.em * kStepsRow;
  return steps + wordsRoom(scope, view.words(scope.context), width) +
         legendSize(ui.canvas, scope.context, view.legend(scope.context), width).y + ui.em * 0.6;
}

void drawBlockPanel(const PanelScope& scope, const BlockView& view, Rect header, Rect body) {
  drawBlockSteps(scope, view, header.w > scope.ui.em * 38 ? header : body.cutTop(scope.ui.em * kStepsRow));
  drawBlockView(scope, view, body);
}

void drawBlockView(const PanelScope& scope, const BlockView& view, Rect body) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  if (const Phrase why = view.whyEmpty(context.result); !why.empty())
    return drawBlockWords(ui.canvas, context, {{}, why}, body);
  const BlockWords words = view.words(context);
  Rect above = body.cutTop(wordsRoom(scope, words, body.w), ui.em * 0.3);
  drawBlockWords(ui.canvas, context, words, above);
  const std::vector<LegendEntry> legend = view.legend(context);
  const Vec2 legendRoom = legendSize(ui.canvas, context, legend, body.w);
  if (legendRoom.x <= body.w + 1 && body.h - legendRoom.y > ui.em * 6)  // the picture comes first
    drawLegend(ui.canvas, context, legend, body.cutBottom(legendRoom.y, ui.em * 0.3));
  if (body.h < ui.em * 3) return;

  const bool isCurrent = !scope.isPinned;
  const Framing framing{body, body, body.size(), kMostZoom / 2, 0};
  Camera& camera = scope.layout.plots["inside." + view.name()].camera;
  BlockStage stage{ui.canvas, context};
  const bool clicked = isCurrent && handleBlockPointer(scope, view, stage, framing, camera);
  if (isCurrent) ui.widgetRects["plot." + view.name()] = body;
  stage.viewport = camera.project(framing);
  {
    const ClipScope clip(ui.canvas, body.inset(-ui.em * 0.3));
    view.draw(stage);
  }
  if (!stage.hit) return;
  if (!stage.hit->text.empty() && !context.concealed) tooltip(ui, stage.hit->text);
  if (clicked && stage.hit->goesTo) scope.selection.inside = *stage.hit->goesTo;
  if (clicked && stage.hit->selects) scope.selection.pinned.target = stage.hit->selects;
}

}  // namespace gridlens
