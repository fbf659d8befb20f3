#pragma once

// The contents of cards. `header` is what the card's tabs leave free.

#include "app/course/sweep.h"
#include "app/ui/state/document.h"
#include "app/ui/state/selection.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {

// All that a panel is handed: what to show, and where the user is in it.
struct PanelScope {
  UiKit& ui;
  const DrawContext context;
  Selection& selection;
  Layout& layout;
  bool isPinned = false;  // the other side of Compare, at which the user cannot point

  void select(const Target& target) const { selection.select(target, false, context, layout); }
};

// A plot with its legend and note, which the user can zoom, pan and point at. Compare gives it a framing.
void drawPlotPanel(const PanelScope& scope, const std::string& id, const Plot& anyForm, Rect header, Rect body,
                   const std::optional<Framing>& framing = {});
// How it would be fitted into `body`, above its legend.
Framing framingOf(const PanelScope& scope, const Plot& plot, Rect body);
void drawMappingPanel(const PanelScope& scope, Rect header, Rect body);
// What happened at the place under the pointer, where that covers least of the plots.
void drawFocusTooltip(const PanelScope& scope, const Focus& focus, const PlotState& under);
void drawComparison(const PanelScope& pinned, const PanelScope& current, const View& view, Rect body);

void drawBlockPanel(const PanelScope& scope, const BlockView& view, Rect header, Rect body);
// Its words, picture and legend.
void drawBlockView(const PanelScope& scope, const BlockView& view, Rect body);
void drawBlockSteps(const PanelScope& scope, const BlockView& view, Rect row);
// The height of its steps, words and legend.
double blockPanelTrim(const PanelScope& scope, const BlockView& view, double width);

void drawKernelPanel(const PanelScope& scope, Rect header, Rect body);
void drawHostPanel(const PanelScope& scope, Rect header, Rect body);
void drawFlatIdPanel(const PanelScope& scope, Rect header, Rect body);
void drawSelectionPanel(const PanelScope& scope, Rect header, Rect body);
void drawPrintedPanel(const PanelScope& scope, Rect header, Rect body);

// The table pages through its rows itself: a scroll bar's floats cannot tell 100 million of them apart.
struct RecordsView {
  std::optional<ThreadState> filter;
  Count top = 0;
};
void drawRecordsPanel(const PanelScope& scope, RecordsView& view, Rect header, Rect body);

struct SizesView {
  std::size_t range = 0;
  std::optional<std::pair<Scene, Point>> requested;
  BackgroundTask<Sweep> task;
  std::optional<Sweep> sweep;  // the last that was finished
  std::size_t serial = 0;      // of that sweep
  Phrase failure;
};
// It launches other sizes of the document's scene, and a click edits that.
void drawSizesPanel(const PanelScope& scope, Document& document, SizesView& view, Rect header, Rect body);

}  // namespace gridlens
