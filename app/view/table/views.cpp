#include "app/view/table/views.h"

#include "app/view/block/block_view.h"
#include "app/view/cost/cost_view.h"
#include "app/view/lenses/lens_page.h"

namespace gridlens {
namespace {

View plotView(const char* name, Slot slot, const Plot& plot, int digitKey = 0) {
  return {.name = name, .title = plot.title(), .slot = slot, .plot = &plot, .digitKey = digitKey};
}

View besideCode(const char* name, const Phrase& title, int digitKey = 0) {
  return {.name = name,
          .title = title,
          .slot = Slot::lower,
          .digitKey = digitKey,
          .comesWith = "code",
          .inFigures = false,
          .inLessons = false};
}

std::vector<View> makeViews() {
  std::vector<View> table{plotView("coverage", Slot::main, coveragePlot(), 1),
                          plotView("launch", Slot::main, launchPlot(), 2)};
  for (const BlockView* view : blockViews())
    table.push_back({.name = view->name(), .title = view->title(), .slot = Slot::main, .blockView = view});
  for (const CostView* view : costViews())
    table.push_back({.name = view->name,
                     .title = view->title,
                     .slot = Slot::main,
                     .costView = view,
                     .inLessons = view != &countsView()});
  table.insert(table.end(),
               {
                   plotView("mapping", Slot::main, mappingPlot()),
                   plotView("hierarchy", Slot::main, hierarchyPlot()),
                   {.name = "records", .title = "Records"_t, .slot = Slot::main, .digitKey = 3},
                   {.name = "sizes", .title = "Sizes"_t, .slot = Slot::main, .inFigures = false},
                   plotView("input", Slot::side, inputPlot()),
                   plotView("output", Slot::side, outputPlot()),
                   {.name = "controls", .title = "Controls"_t, .inFigures = false, .inLessons = false},
                   besideCode("program", "Program"_t),
                   {.name = "code", .title = "Kernel"_t, .slot = Slot::lower, .digitKey = 4},
                   {.name = "host", .title = "Host"_t, .slot = Slot::lower, .digitKey = 5, .comesWith = "code"},
                   {.name = "flat-id",
                    .title = "Flat id"_t,
                    .slot = Slot::lower,
                    .digitKey = 6,
                    .comesWith = "launch",
                    .inFigures = false},
                   besideCode("selection", "Selection"_t, 7),
                   plotView("memory", Slot::strip, memoryPlot(), 8),
                   besideCode("printed", "printf"),
                   {.name = "compare", .title = "Compare"_t, .inLessons = false},
                   {.name = "blank", .title = "Blank map"_t, .inLessons = false},
               });
  for (const Lens lens : allOf<Lens>())
    table.push_back({.name = nameOf(lens), .title = titleOf(lens), .slot = Slot::lens, .lens = lens});
  return table;
}

}  // namespace

const std::vector<View>& views() {
  static const std::vector<View> table = makeViews();
  return table;
}

const View* findView(std::string_view name) {
  const auto found = std::ranges::find(views(), name, &View::name);
  return found == views().end() ? nullptr : &*found;
}

std::vector<std::string> viewNames(bool View::* flag) {
  std::vector<std::string> names;
  for (const View& view : views()) {
    if (view.*flag) names.push_back(view.name);
  }
  return names;
}

}  // namespace gridlens
