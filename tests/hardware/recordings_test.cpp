// The lessons make these claims, so a new recording must bear them out.

#include "app/model/hardware/recordings.h"

#include <gtest/gtest.h>

#include "app/course/lesson_file.h"

namespace gridlens {
namespace {

double rateOf(Dim3 block, std::optional<Timing> ShapeTiming::* indexing) {
  const ShapeTiming& shape = *std::ranges::find(shippedMeasurement()->shapes, block, &ShapeTiming::block);
  return (shape.*indexing).value_or(Timing()).gigabytesPerSecond();
}

TEST(Recordings, TheScheduleIsTheLessonsLaunchAndDoesNotFitAtOnce) {
  ASSERT_TRUE(shippedSchedule());
  const Schedule& schedule = *shippedSchedule();
  EXPECT_TRUE(schedule.origin.shipped);
  for (const LessonStep& step : findLesson("schedule").steps) EXPECT_TRUE(sameLaunch(step.scene, schedule.scene));
  EXPECT_EQ(std::ssize(schedule.runs), volume(schedule.scene.grid()));
  EXPECT_EQ(schedule.multiprocessors, 132);
  EXPECT_LE(schedule.mostAtOnce, 264);
}

TEST(Recordings, ShapeMattersAndTwoDimensionsDoNot) {
  ASSERT_TRUE(shippedMeasurement());
  const double wide = rateOf({256, 1}, &ShapeTiming::xy);
  EXPECT_NEAR(rateOf({256, 1}, &ShapeTiming::flat) / wide, 1, 0.25);
  EXPECT_LT(rateOf({1, 256}, &ShapeTiming::xy), wide / 2);
  EXPECT_LT(rateOf({4, 2}, &ShapeTiming::xy), wide / 2);
  EXPECT_GT(shippedMeasurement()->copy.gigabytesPerSecond(), wide);
}

}  // namespace
}  // namespace gridlens
