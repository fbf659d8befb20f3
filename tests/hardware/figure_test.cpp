#include "app/figure/figure.h"

#include <gtest/gtest.h>

#include "app/view/lenses/lens_colors.h"
#include "tests/hardware/scenes.h"

namespace gridlens {
namespace {

Count countOf(Color color, const Figure& figure) {
  return std::ranges::count(previewFigure(figure, {900, 900}).pixels, color);
}

TEST(LensFigures, EachDrawsItsChartAndABlankOneDoesNot) {
  const LaunchResult result(onCpu(sceneOf(20, 6, {8, 5})));
  const Palette& palette = paletteOf(Theme::light);
  LensData data;
  data.schedule = std::make_shared<Schedule>(makeSchedule(
      {"some GPU"}, result.scene(), 2, {{0, 0, 9}, {1, 0, 9}, {0, 9, 20}, {1, 9, 20}, {0, 20, 30}, {1, 20, 30}}));
  data.measurement = std::make_shared<Measurement>(
      Measurement{{"some GPU"}, result.scene(), {}, {{{8, 4}, Timing{1, 240}, Timing{2, 240}}}, {1, 240}});
  for (const auto& [lens, color] : {std::pair(Lens::warps, secondColor(palette)),
                                    {Lens::sectors, palette.accent},
                                    {Lens::occupancy, palette.accent},
                                    {Lens::schedule, rampColor(palette, 1)},
                                    {Lens::measure, secondColor(palette)}}) {
    Figure figure{result, nullptr, Language::english(), {.views = {nameOf(lens)}}, data};
    EXPECT_GT(countOf(color, figure), 1000) << nameOf(lens);
    figure.options.blank = true;
    EXPECT_EQ(countOf(color, figure), 0) << nameOf(lens);
  }
}

}  // namespace
}  // namespace gridlens
