#include "app/base/error.h"
#include "app/figure/figure_views.h"
#include "app/model/hardware/recordings.h"
#include "app/view/lenses/charts.h"
#include "app/view/lenses/lens_page.h"
#include "app/view/lenses/lens_plots.h"
#include "app/view/scene_text.h"

namespace gridlens {
namespace {

using Panels = std::vector<FigurePanel>;

// In ems.
constexpr double kPageWidth = 27;
constexpr double kLeastPageWidth = 19;

// Panels refer to these, and so hold on to them.
struct Held {
  LensData data;
  WarpMap warpMap{data};
  ScheduleMap scheduleMap{data};
  SectorStrip sectorStrip{data};
};

std::shared_ptr<const Held> gather(Lens lens, const Figure& figure, const DrawContext& context, Count thread) {
  auto held = std::make_shared<Held>();
  LensData& data = held->data = figure.lenses;
  if (lens == Lens::warps || lens == Lens::sectors) {
    data.warps = std::make_shared<WarpAnalysis>(analyseWarps(context.trace()));
    data.warp.reset();
    data.showWarpOf(context.trace(), thread);
  }
  if (lens == Lens::schedule && !data.schedule) data.schedule = shippedSchedule();
  if (lens == Lens::measure && !data.measurement) data.measurement = shippedMeasurement();
  if (!data.serves(lens)) throw BadInput("This build holds no recording."_t);
  return held;
}

FigurePanel holding(const std::shared_ptr<const Held>& held, FigurePanel panel) {
  panel.keeps = held;
  return panel;
}

double chartHeight(const DrawContext& context, Lens lens, const LensData& data) {
  if (lens == Lens::warps) return data.warp ? 13 : 0;
  if (lens != Lens::sectors) return lens == Lens::occupancy ? 15 : 19;
  std::size_t sectors = 0;
  for (const WarpRequest* request : data.warp ? shownRequests(context, *data.warp) : std::vector<const WarpRequest*>())
    sectors = std::max(sectors, request->sectors.size());
  return sectors == 0 ? 0 : (context.trace().kernel ? 4.5 : 2.1) + std::min(16.0, 1.5 * static_cast<double>(sectors));
}

FigurePanel pagePanel(Lens lens, const DrawContext& context, const std::shared_ptr<const Held>& held,
                      const Phrase& title) {
  const auto layOut = [=](Canvas& measure, double room, double zoom) {
    const double width = std::min(room, context.em * std::max(kLeastPageWidth, kPageWidth * std::min(zoom, 1.0)));
    const double chart = context.concealed ? 0 : context.em * chartHeight(context, lens, held->data);
    const Vec2 size{width, lensWordsHeight(measure, context, lens, held->data, width) + chart};
    return PanelBody{size, [=](Canvas& canvas, Vec2 corner) {
                       const Rect rest = drawLensWords(canvas, context, lens, held->data, Rect::at(corner, size));
                       drawLensChart(canvas, context, lens, held->data, rest);
                     }};
  };
  return {title, {}, {}, false, layOut};
}

}  // namespace

Panels lensPanels(Lens lens, const Figure& figure, const DrawContext& context) {
  const Count thread = context.thread() ? context.thread()->id : 0;
  const auto held = gather(lens, figure, context, thread);
  if (figure.other && isModel(lens)) {
    const DrawContext second = contextFor(*figure.other, context);
    const auto side = [&](const DrawContext& own, const DrawContext& other, const std::shared_ptr<const Held>& data) {
      const Phrase changed = differences(own.trace(), other.trace(), own.hidesGrid);
      return pagePanel(lens, own, data, changed.empty() ? titleOf(lens) : changed);
    };
    return {side(context, second, held), side(second, context, gather(lens, figure, second, thread))};
  }
  Panels panels{pagePanel(lens, context, held, titleOf(lens))};
  const auto addMap = [&](const Plot& map) {
    panels.insert(panels.begin(), holding(held, plotFigurePanel(map, context, figure.options.region)));
  };
  if (lens == Lens::warps || lens == Lens::sectors) addMap(held->warpMap);
  if (lens == Lens::sectors) panels.push_back(holding(held, stripFigurePanel(held->sectorStrip, context)));
  if (lens == Lens::schedule && held->data.hasScheduleOf(context.scene())) addMap(held->scheduleMap);
  return panels;
}

}  // namespace gridlens
