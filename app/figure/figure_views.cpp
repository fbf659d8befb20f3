#include "app/figure/figure_views.h"

#include "app/base/error.h"
#include "app/view/block/block_view.h"
#include "app/view/focus_text.h"
#include "app/view/mapping.h"
#include "app/view/scene_text.h"

namespace gridlens {
using Panels = std::vector<FigurePanel>;

Panels asRivals(Panels two, const DrawContext& first, const LaunchResult& other) {
  for (const auto& [panel, own, rival] :
       {std::tuple{&two.front(), &first.result, &other}, {&two.back(), &other, &first.result}}) {
    if (const Phrase changed = differences(own->trace, rival->trace, first.hidesGrid); !changed.empty())
      panel->title = changed;
    panel->judged = own;
  }
  return two;
}

namespace {

FigureView inPixelSpace(const char* name, const Plot& plot) {
  return {name, plot.title(), [&plot](const Figure& figure, const DrawContext& context) {
            return Panels{plotFigurePanel(plot, context, figure.options.region)};
          }};
}

FigureView asDiagram(const char* name, const Diagram& diagram) {
  return {name, diagram.title(), [&diagram](const Figure& /*figure*/, const DrawContext& context) {
            return Panels{diagramFigurePanel(diagram, context)};
          }};
}

// Beside another scene, each has what differs for its title.
Panels mappingPanels(const Figure& figure, const DrawContext& context) {
  if (!figure.other) return {diagramFigurePanel(mappingPlot(), context)};
  // Both show the part that the first would.
  const LaunchPart part = mappedPart(context);
  const auto anchor = std::make_shared<Focus>(Focus{.cell = part.place, .thread = Visitor{.id = part.thread}});
  anchor->target.span = part.span;
  DrawContext second = contextFor(*figure.other, context);
  if (figure.other->maps.onMap(part.place) && part.thread < figure.other->trace.threads) second.anchor = anchor.get();
  Panels panels{diagramFigurePanel(mappingPlot(), context), diagramFigurePanel(mappingPlot(), second)};
  panels.back().keeps = anchor;
  return asRivals(std::move(panels), context, *figure.other);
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
  return asRivals(
      {plotFigurePanel(coveragePlot(), context, figure.options.region, figure.other),
       plotFigurePanel(coveragePlot(), contextFor(*figure.other, context), figure.options.region, &context.result)},
      context, *figure.other);
}

std::vector<FigureView> withBlockViews(std::vector<FigureView> views) {
  for (const BlockView* view : blockViews()) views.push_back(blockFigureView(*view));
  return views;
}

}  // namespace

DrawContext contextFor(const LaunchResult& other, const DrawContext& first) {
  DrawContext context{other,   first.palette,   first.language, first.em,        first.labels,         {},
                      nullptr, first.concealed, first.onPaper,  first.hidesGrid, first.secondLanguage, first.inside};
  context.backdrop = first.backdrop;
  context.smallestLabel = first.smallestLabel;
  return context;
}

const std::vector<FigureView>& figureViews() {
  static const std::vector<FigureView> table = withBlockViews({
      inPixelSpace("coverage", coveragePlot()),
      inPixelSpace("input", inputPlot()),
      inPixelSpace("output", outputPlot()),
      {"memory", memoryPlot().title(),
       [](const Figure&, const DrawContext& context) { return Panels{stripFigurePanel(memoryLine(), context)}; }},
      {"launch", launchPlot().title(), launchPanels},
      {"mapping", mappingPlot().title(), mappingPanels},
      asDiagram("hierarchy", hierarchyPlot()),
      {"records", "Records"_t,
       [](const Figure& figure, const DrawContext& context) {
         return Panels{recordsFigurePanel(context, figure.options.region)};
       }},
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
