#include "app/figure/figure_views.h"

#include "app/base/error.h"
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

Panels launchPanels(const DrawContext& context) {
  Panels panels{plotFigurePanel(launchPlot(), context, std::nullopt)};
  if (context.thread()) panels.push_back(sheetFigurePanel("Flat id"_t, context, flatIdSheet(context)));
  return panels;
}

Panels codePanels(const DrawContext& context) {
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

}  // namespace

DrawContext contextFor(const LaunchResult& other, const DrawContext& first) {
  DrawContext context{other,   first.palette,   first.language, first.em,        first.labels,         {},
                      nullptr, first.concealed, first.onPaper,  first.hidesGrid, first.secondLanguage, first.inside};
  context.backdrop = first.backdrop;
  context.smallestLabel = first.smallestLabel;
  return context;
}

Panels panelsOf(const View& view, const Figure& figure, const DrawContext& context) {
  if (view.lens) return lensPanels(*view.lens, figure, context);
  if (view.blockView) return blockPanels(*view.blockView, figure, context);
  if (view.costView) return {costFigurePanel(*view.costView, figure, context)};
  if (view.name == "launch") return launchPanels(context);
  if (view.name == "mapping") return mappingPanels(figure, context);
  if (view.name == "records") return {recordsFigurePanel(context, figure.options.region)};
  if (view.name == "memory") return {stripFigurePanel(memoryLine(), context)};
  if (view.name == "code") return codePanels(context);
  if (view.name == "host") return {sheetFigurePanel(view.title, context, hostSheet(context))};
  if (view.name == "compare") return comparePanels(figure, context);
  if (view.name == "blank") return blankPanels(figure, context);
  if (const auto* diagram = dynamic_cast<const Diagram*>(view.plot)) return {diagramFigurePanel(*diagram, context)};
  if (!view.plot) throw std::logic_error("no figure of " + view.name);
  return {plotFigurePanel(*view.plot, context, figure.options.region)};
}

}  // namespace gridlens
