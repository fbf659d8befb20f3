#include "app/figure/figure_views.h"

#include "app/base/error.h"
#include "app/view/block/block_view.h"
#include "app/view/focus_text.h"
#include "app/view/scene_text.h"

namespace gridlens {
namespace {

using Panels = std::vector<FigurePanel>;

FigureView inPixelSpace(const char* name, const Plot& plot) {
  return {name, plot.title(), [&plot](const Figure& figure, const DrawContext& context) {
            return Panels{plotFigurePanel(plot, context, figure.options.region)};
          }};
}

Panels launchPanels(const Figure& /*figure*/, const DrawContext& context) {
  Panels panels{plotFigurePanel(launchPlot(), context, std::nullopt)};
  if (context.thread()) panels.push_back(sheetFigurePanel("Flat id"_t, context, flatIdSheet(context)));
  return panels;
}

Panels codePanels(const Figure& /*figure*/, const DrawContext& context) {
  FigurePanel panel = sheetFigurePanel("Kernel"_t, context, kernelSheet(context));
  if (context.thread()) panel.note = threadSummary(context.trace(), *context.thread());
  return {panel};
}

Panels blankPanels(const Figure& figure, const DrawContext& context) {
  DrawContext question = context;
  question.concealed = true;
  FigurePanel panel = plotFigurePanel(coveragePlot(), question, figure.options.region);
  panel.title = "Fill in the map"_t;
  return {panel};
}

Panels comparePanels(const Figure& figure, const DrawContext& context) {
  if (!figure.other) {
    throw BadInput(
        "There is nothing to compare with: this scene has no fix. Name another scene with --against, or pin one in the window."_t);
  }
  const auto side = [&](const DrawContext& own, const LaunchResult& other) {
    FigurePanel panel = plotFigurePanel(coveragePlot(), own, figure.options.region, &other);
    if (const Phrase changed = differences(own.trace(), other.trace, own.hidesGrid); !changed.empty())
      panel.title = changed;
    panel.judged = &own.result;
    return panel;
  };
  const DrawContext second = contextFor(*figure.other, context);
  return {side(context, *figure.other), side(second, context.result)};
}

std::vector<FigureView> withBlockViews(std::vector<FigureView> views) {
  for (const BlockView* view : blockViews()) views.push_back(blockFigureView(*view));
  return views;
}

}  // namespace

DrawContext contextFor(const LaunchResult& other, const DrawContext& first) {
  return {other,   first.palette,   first.language, first.em,        first.labels,         {},
          nullptr, first.concealed, first.onPaper,  first.hidesGrid, first.secondLanguage, first.inside};
}

const std::vector<FigureView>& figureViews() {
  static const std::vector<FigureView> table = withBlockViews({
      inPixelSpace("coverage", coveragePlot()),
      inPixelSpace("input", inputPlot()),
      inPixelSpace("output", outputPlot()),
      {"memory", memoryPlot().title(),
       [](const Figure&, const DrawContext& context) { return Panels{stripFigurePanel(memoryLine(), context)}; }},
      {"launch", launchPlot().title(), launchPanels},
      {"code", "Kernel"_t, codePanels},
      {"host", "Host"_t,
       [](const Figure&, const DrawContext& context) {
         return Panels{sheetFigurePanel("Host"_t, context, hostSheet(context))};
       }},
      {"compare", "Compare"_t, comparePanels},
      {"blank", "Blank map"_t, blankPanels},
      lensView(Lens::warps),
      lensView(Lens::sectors),
      lensView(Lens::occupancy),
      lensView(Lens::schedule),
      lensView(Lens::measure),
  });
  return table;
}

}  // namespace gridlens
