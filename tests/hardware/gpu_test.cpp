#include <gtest/gtest.h>

#include "app/base/error.h"
#include "app/engine/probe.h"
#include "tests/hardware/scenes.h"

namespace gridlens {
namespace {

class ProbeOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    try {
      askGpu(Scene());
    } catch (const EngineFailure& failure) {
      GTEST_SKIP() << "There is no GPU: " << failure.what();
    }
  }
};

TEST_F(ProbeOnGpu, OccupancyAgreesWithTheRuntime) {
  for (const Coords coords : {Coords::xy, Coords::flat, Coords::stride}) {
    for (const unsigned threads : {8, 32, 64, 96, 100, 256, 320, 512, 768, 1024}) {
      for (const Count shared : {0, 7000, 20000, 49152, 60000}) {
        const Scene scene{.block = {threads}, .coords = coords};
        const GpuFacts gpu = askGpu(scene);
        EXPECT_EQ(occupancyOf(gpu.sm, threads, {gpu.needs.registers, shared}).blocks,
                  blocksPerSmByRuntime(scene, shared))
            << threads << " threads, " << shared << " bytes";
      }
    }
  }
}

TEST_F(ProbeOnGpu, TheTableOfArchitecturesAgreesWithTheDevice) {
  const Multiprocessor device = askGpu(Scene()).sm;
  for (Multiprocessor sm : architectures()) {
    if (sm.capability != device.capability) continue;
    sm.name = device.name;
    EXPECT_EQ(sm, device);
    return;
  }
  GTEST_SKIP() << "Needs a GPU that the table has, not " << device.capability;
}

TEST_F(ProbeOnGpu, AGridIsNotWhatRunsAtOnce) {
  const Scene scene = sceneOf(4001, 2001, {32, 32}, Index::rowMajor, Guard::none);
  const Schedule schedule = recordSchedule(scene);
  const GpuFacts gpu = askGpu(scene);
  ASSERT_EQ(std::ssize(schedule.runs), volume(scene.grid()));
  for (const BlockRun& run : schedule.runs) ASSERT_LE(run.start, run.end);
  EXPECT_GT(schedule.nanoseconds, 0);
  EXPECT_LE(schedule.usedMultiprocessors, gpu.multiprocessors);
  EXPECT_LE(schedule.mostOnOneSm, occupancyOf(gpu.sm, 1024, gpu.needs).blocks);
}

TEST_F(ProbeOnGpu, EveryKernelIsTimedOnlyIfItStaysInBounds) {
  Scene scene = sceneOf(37, 21, {8, 4});
  const auto probe = makeCudaProbe(scene);
  for (const Coords coords : allOf<Coords>()) {
    for (const Guard guard : allOf<Guard>()) {
      for (const Index index : allOf<Index>()) {
        scene = {.width = 37, .height = 21, .block = {8, 4}, .coords = coords, .guard = guard, .index = index};
        const Tally tally = onCpu(scene).tally;
        const std::optional<Count> writes = probe->writesInBounds(scene);
        ASSERT_EQ(writes.has_value(), tally.outOfBounds.count == 0);
        if (!writes) continue;
        EXPECT_EQ(*writes, tally.valid.count + tally.stray.count);
        EXPECT_GT(probe->timeKernel(scene), 0);
      }
    }
  }
}

TEST_F(ProbeOnGpu, MeasuresEveryShapeOfARightKernel) {
  const Measurement measurement = measure(sceneOf(300, 200, {16, 16})).finish();
  EXPECT_GT(measurement.copy.gigabytesPerSecond(), 0);
  for (const ShapeTiming& shape : measurement.shapes) {
    EXPECT_EQ(shape.xy.value_or(Timing()).bytes, 120000);
    EXPECT_EQ(shape.flat.value_or(Timing()).bytes, 120000);
  }
}

}  // namespace
}  // namespace gridlens
