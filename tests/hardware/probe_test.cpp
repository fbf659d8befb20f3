#include "app/engine/probe.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/error.h"
#include "app/model/hardware/recordings.h"
#include "tests/hardware/scenes.h"

namespace gridlens {
namespace {

// Knows bounds from the CPU engine. Its clock gives slow warm-ups, then 1, 2, 3 ... with one wild run.
class FakeProbe final : public Probe {
 public:
  static std::unique_ptr<Probe> make(const Scene& /*scene*/) { return std::make_unique<FakeProbe>(); }

  GpuFacts facts() const override { return {{.name = "fake"}, 2}; }
  std::optional<Count> writesInBounds(const Scene& launch) override {
    const Tally tally = onCpu(launch).tally;
    inBounds_ = tally.outOfBounds.count == 0;
    return inBounds_ ? std::optional<Count>(tally.valid.count + tally.stray.count) : std::nullopt;
  }
  std::vector<BlockRun> runBlocks(const Scene& /*launch*/) override {
    return {{1, 1010, 1050}, {0, 1000, 1030}, {1, 1020, 1040}, {1, 1040, 1090}};
  }
  double timeKernel(const Scene& /*launch*/) override {
    EXPECT_TRUE(inBounds_);
    return timeCopy();
  }
  double timeCopy() override {
    const int run = runs_++ % (kWarmUpRuns + kTimedRuns) - kWarmUpRuns + 1;
    return run <= 0 || run == kTimedRuns ? 1e6 : run;
  }

 private:
  bool inBounds_ = false;
  int runs_ = 0;
};

TEST(Schedule, CountsWhatRunsAtOnce) {
  const Schedule schedule = recordSchedule(sceneOf(8, 4, {4, 2}), FakeProbe::make);
  EXPECT_EQ(schedule.runs.front(), (BlockRun{1, 10, 50}));
  EXPECT_EQ(schedule.startOrder, (std::vector<std::uint32_t>{1, 0, 2, 3}));
  EXPECT_EQ(schedule.slots, (std::vector<std::uint16_t>{0, 0, 1, 1}));
  EXPECT_EQ(schedule.mostAtOnce, 3);
  EXPECT_EQ(schedule.mostOnOneSm, 2);
  EXPECT_EQ(schedule.nanoseconds, 90);
  EXPECT_FALSE(schedule.origin.shipped);
}

TEST(Schedule, IsNeverInvented) {
  EXPECT_THROW(recordSchedule({.engine = EngineChoice::cpu}, FakeProbe::make), EngineFailure);
  EXPECT_THROW(recordSchedule(sceneOf(9, 5, {64, 64}), FakeProbe::make), BadInput);
  EXPECT_THROW(recordSchedule(sceneOf(2048, 2048, {1, 1}), FakeProbe::make), BadInput);
}

TEST(Measure, TakesTheMedianAfterWarmingUpAndReportsProgress) {
  std::vector<double> progress;
  const auto note = [&](const TaskProgress& now) { progress.push_back(now.done.value_or(-1)); };
  const Measurement measurement = measure(Scene(), FakeProbe::make).finish(note);
  EXPECT_EQ(measurement.own.value_or(Timing()).microseconds, 11);
  EXPECT_EQ(measurement.own.value_or(Timing()).bytes, 90);
  EXPECT_EQ(measurement.copy.microseconds, 11);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(progress.front(), 0);
  EXPECT_GT(progress.back(), 0.9);
}

TEST(Measure, TimesOnlyLaunchesThatRunAndStayInBounds) {
  const Measurement unguarded = measure(sceneOf(9, 5, {4, 2}, Index::rowMajor, Guard::none), FakeProbe::make).finish();
  EXPECT_FALSE(unguarded.own);
  EXPECT_TRUE(unguarded.shapes.front().xy);
  EXPECT_FALSE(measure(sceneOf(9, 5, {64, 64}), FakeProbe::make).finish().own);
  const Measurement wide = measure(sceneOf(9, 5, {4, 2}, Index::blockWidth), FakeProbe::make).finish();
  EXPECT_TRUE(wide.shapes.front().xy);
  EXPECT_FALSE(wide.shapes.back().xy);
}

TEST(Recordings, ComeBackFromJsonMarkedAsRecorded) {
  Scene scene = sceneOf(8, 4, {4, 2}, Index::blockWidth);
  scene.chosenPitch = 10;
  const auto expectSame = [](nlohmann::ordered_json live, const nlohmann::ordered_json& again) {
    EXPECT_EQ(live["source"], "measured");
    live["source"] = "recorded";
    EXPECT_EQ(live, again);
  };
  const auto schedule = jsonOf(recordSchedule(scene, FakeProbe::make));
  expectSame(schedule, jsonOf(scheduleFrom(schedule)));
  const auto measurement = jsonOf(measure(scene, FakeProbe::make).finish());
  expectSame(measurement, jsonOf(measurementFrom(measurement)));
}

}  // namespace
}  // namespace gridlens
