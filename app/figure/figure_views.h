#pragma once

#include "app/figure/figure.h"
#include "app/view/code_sheet.h"
#include "app/view/table/views.h"

namespace gridlens {

constexpr double kPointsPerCentimetre = 72 / 2.54;
constexpr double kWidestFigure = 100 * kPointsPerCentimetre;

// Its margins grow with the type, and so with the page.
struct WidthNeeded {
  double points = 0;
  double ems = 0;
};

// A panel's drawing at one size. Its title, note and legend are added around it.
struct PanelBody {
  Vec2 size;
  std::function<void(Canvas&, Vec2 corner)> draw;
  double headroom = 0;                                  // above its cells; a row of panels lines their cells up
  Phrase note = {};                                     // one that depends on its size; the panel's own comes first
  std::optional<std::vector<LegendEntry>> legend = {};  // in place of the panel's own
  bool isCentred = false;
  std::optional<WidthNeeded> forLabels = {};  // if they were asked for and do not fit
};

struct FigurePanel {
  Phrase title;
  Phrase note;
  std::vector<LegendEntry> legend;
  bool takesWholeRow = false;
  // The body, at most `width` wide, and at most `zoom` times its natural size.
  std::function<PanelBody(Canvas&, double width, double zoom)> layOut;
  const LaunchResult* judged = nullptr;    // if set, its verdict stands below the title, and not in the caption
  std::shared_ptr<const void> keeps = {};  // what its drawing refers to
};

// Each throws BadInput if the figure lacks what the view needs.
std::vector<FigurePanel> panelsOf(const View& view, const Figure& figure, const DrawContext& context);
std::vector<FigurePanel> lensPanels(Lens lens, const Figure& figure, const DrawContext& context);
std::vector<FigurePanel> blockPanels(const BlockView& view, const Figure& figure, const DrawContext& context);
FigurePanel costFigurePanel(const CostView& view, const Figure& figure, const DrawContext& context);

// The same look for the second scene.
DrawContext contextFor(const LaunchResult& other, const DrawContext& first);

// Gives the panels of two scenes what differs for their titles, and their verdicts.
std::vector<FigurePanel> asRivals(std::vector<FigurePanel> two, const DrawContext& first, const LaunchResult& other);

// `region` is for plots in pixel space. The panel has the scale of the same plot of `beside`.
FigurePanel plotFigurePanel(const Plot& plot, const DrawContext& context, const std::optional<CellRange>& region,
                            const LaunchResult* beside = nullptr);
FigurePanel diagramFigurePanel(const Diagram& diagram, const DrawContext& context);
FigurePanel recordsFigurePanel(const DrawContext& context, const std::optional<CellRange>& region);
FigurePanel stripFigurePanel(const Plot& plot, const DrawContext& context);
FigurePanel sheetFigurePanel(const Phrase& title, const DrawContext& context, const CodeSheet& sheet);

}  // namespace gridlens
