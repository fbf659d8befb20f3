#include "app/figure/figure_views.h"

#include "app/base/error.h"
#include "app/view/focus_text.h"
#include "app/view/scene_text.h"

namespace gridlens {
namespace {

using Panels = std::vector<FigurePanel>;

FigureView inPixelSpace(const char* name, const Plot& plot) {
  return {name, plot.title(), [&plot](const Figure& figure, const Stage& stage) {
            return Panels{plotFigurePanel(plot, stage, figure.options.region)};
          }};
}

Panels launchPanels(const Figure& /*figure*/, const Stage& stage) {
  Panels panels{plotFigurePanel(launchPlot(), stage, std::nullopt)};
  if (stage.thread()) panels.push_back(sheetFigurePanel("Flat id"_t, stage, flatIdSheet(stage)));
  return panels;
}

Panels codePanels(const Figure& /*figure*/, const Stage& stage) {
  FigurePanel panel = sheetFigurePanel("Kernel"_t, stage, kernelSheet(stage));
  if (stage.thread()) panel.note = threadSummary(stage.trace(), *stage.thread());
  return {panel};
}

Panels blankPanels(const Figure& figure, const Stage& stage) {
  Stage question = stage;
  question.concealed = true;
  FigurePanel panel = plotFigurePanel(coveragePlot(), question, figure.options.region);
  panel.title = "Fill in the map"_t;
  return {panel};
}

Panels comparePanels(const Figure& figure, const Stage& stage) {
  if (!figure.other) {
    throw BadInput(
        "There is nothing to compare with: this scene has no fix. Name another scene with --against, or pin one in the window."_t);
  }
  const auto side = [&](const Stage& own, const Exhibit& other) {
    FigurePanel panel = plotFigurePanel(coveragePlot(), own, figure.options.region);
    if (const Phrase changed = differences(own.scene(), other.scene()); !changed.empty()) panel.title = changed;
    panel.note = own.concealed ? Phrase() : shortVerdict(own.exhibit);
    return panel;
  };
  Stage second{*figure.other, stage.palette, stage.language, stage.em, stage.labels};
  second.concealed = stage.concealed;
  second.onPaper = true;
  return {side(stage, *figure.other), side(second, stage.exhibit)};
}

}  // namespace

const std::vector<FigureView>& figureViews() {
  static const std::vector<FigureView> table{
      inPixelSpace("coverage", coveragePlot()),
      inPixelSpace("input", inputPlot()),
      inPixelSpace("output", outputPlot()),
      {"memory", memoryPlot().title(),
       [](const Figure&, const Stage& stage) { return Panels{stripFigurePanel(memoryPlot(), stage)}; }},
      {"launch", launchPlot().title(), launchPanels},
      {"code", "Kernel"_t, codePanels},
      {"host", "Host"_t,
       [](const Figure&, const Stage& stage) { return Panels{sheetFigurePanel("Host"_t, stage, hostSheet(stage))}; }},
      {"compare", "Compare"_t, comparePanels},
      {"blank", "Blank map"_t, blankPanels},
      lensView(Lens::warps),
      lensView(Lens::sectors),
      lensView(Lens::occupancy),
      lensView(Lens::schedule),
      lensView(Lens::measure),
  };
  return table;
}

}  // namespace gridlens
