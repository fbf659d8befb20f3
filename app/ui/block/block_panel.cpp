#include <cmath>

#include "app/ui/block/block_ui.h"
#include "app/ui/panels/panels.h"
#include "app/view/legend.h"

namespace gridlens {
namespace {

constexpr double kMostZoom = 8;

// A kernel with no branch runs each line once with all lanes.
bool isWorthATab(const BlockView& view, const LaunchResult& result) {
  const std::optional<WarpCosts>& costs = result.analysis.costs;
  return view.whyEmpty(result).empty() && (&view != &lanesView() || !costs || costs->branches > 0);
}

// The wheel zooms the shared view and scrolls the lanes. Returns whether the picture was clicked.
bool handleBlockPointer(Ui& ui, const BlockView& view, BlockStage& stage, const Framing& framing, Camera& camera) {
  const Rect area = framing.area;
  ImGui::SetCursorScreenPos(native(area.corner()));
  const bool released =
      ImGui::InvisibleButton("inside.picture", native(Vec2{std::max(area.w, 1.0), std::max(area.h, 1.0)}));
  const ImGuiIO& io = ImGui::GetIO();
  const bool dragged = io.MouseDragMaxDistanceSqr[0] > io.MouseDragThreshold * io.MouseDragThreshold;
  if (ImGui::IsItemActive() && dragged) camera.pan(framing, vec(io.MouseDelta));
  if (!ImGui::IsItemHovered()) return false;
  stage.pointer = vec(io.MousePos);
  if (io.MouseWheel != 0 && &view == &lanesView())
    ui.work.inside.firstRow = firstLaneRow(stage.context, area.h) - std::lround(io.MouseWheel * 3);
  if (io.MouseWheel != 0 && &view == &sharedView())
    camera.zoomAbout(framing, vec(io.MousePos), std::exp2(io.MouseWheel * 0.25));
  return released && !dragged;
}

}  // namespace

Panel blockPanel(const BlockView& view) {
  const auto draw = [&view](Ui& ui, Rect header, Rect body) {
    drawBlockSteps(ui, view, header.w > ui.em * 38 ? header : body.cutTop(ui.em * 1.85));
    drawBlockView(ui, view, ui.context(), body);
  };
  return {.id = view.name(),
          .view = view.name(),
          .title = view.title(),
          .slot = Slot::main,
          .draw = draw,
          .offered = [&view](Workspace& work) { return work.result() && isWorthATab(view, *work.result()); },
          .blockView = &view};
}

void showInsideBlock(Workspace& work, const Finding& finding) {
  const bool isInShared = finding.code == FindingCode::race && sharedView().whyEmpty(*work.result()).empty() &&
                          sharedView().words({*work.result(), paletteOf(Theme::light), work.language(), 1}).isAlarm;
  const BlockView* view =
      finding.code == FindingCode::bankConflict                                                        ? &banksView()
      : finding.code == FindingCode::divergentBranch || finding.code == FindingCode::barrierDivergence ? &lanesView()
      : isInShared                                                                                     ? &sharedView()
                                                                                                       : nullptr;
  if (!view || !isOffered(work, *work.panel(view->name()))) return;
  work.mainTab = view->name();
  work.inside = {.line = isInShared ? 0 : finding.line()};
}

const BlockView* openBlockView(Workspace& work) {
  const Panel* open = work.panel(work.mainTab);
  if (!open || !isOffered(work, *open)) {
    const auto first = std::ranges::find_if(
        work.panels, [&](const Panel& panel) { return panel.slot == Slot::main && isOffered(work, panel); });
    open = first == work.panels.end() ? nullptr : &*first;
  }
  return open ? open->blockView : nullptr;
}

void drawBlockView(Ui& ui, const BlockView& view, const DrawContext& context, Rect body) {
  if (const Phrase why = view.whyEmpty(context.result); !why.empty())
    return drawBlockWords(ui.canvas, context, {{}, why}, body);
  // Side by side, the first block would pass for the one that has the selected place.
  if (ui.work.compared && ui.work.focus() && !(context.focus && context.focus->thread))
    return drawBlockWords(ui.canvas, context, {{}, "No thread is here"_t}, body);
  // The words keep their room from step to step, so that the picture stays where it is.
  const BlockWords words = view.words(context);
  const double usual = ui.em * (body.w > ui.em * 68 ? 2.6 : 3.8);
  Rect above = body.cutTop(std::max(usual, blockWordsHeight(ui.canvas, context, words, body.w)), ui.em * 0.3);
  drawBlockWords(ui.canvas, context, words, above);
  const std::vector<LegendEntry> legend = view.legend(context);
  drawLegend(ui.canvas, context, legend, body.cutBottom(legendSize(ui.canvas, context, legend, body.w).y, ui.em * 0.3));
  if (body.h < ui.em * 3) return;

  const bool isCurrent = &context.result == ui.work.result();
  const Framing framing{body, body, body.size(), kMostZoom / 2, 0};
  Camera& camera = ui.work.plots["inside." + view.name()].camera;
  BlockStage stage{ui.canvas, context};
  const bool clicked = isCurrent && handleBlockPointer(ui, view, stage, framing, camera);
  if (isCurrent) ui.widgetRects["plot." + view.name()] = body;
  stage.viewport = camera.project(framing);
  {
    const ClipScope clip(ui.canvas, body.inset(-ui.em * 0.3));
    view.draw(stage);
  }
  if (!stage.hit) return;
  if (!stage.hit->text.empty() && !context.concealed) tooltip(ui, stage.hit->text);
  if (clicked && stage.hit->goesTo) ui.work.inside = *stage.hit->goesTo;
  if (clicked && stage.hit->selects) ui.work.selection.pinned.target = stage.hit->selects;
}

}  // namespace gridlens
