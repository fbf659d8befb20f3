#include <gtest/gtest.h>

#include <algorithm>

#include "app/sources/engines.h"
#include "tests/support/scenes.h"

#ifdef GRIDLENS_HAS_CUDA
#include "app/engine/cuda_memory.h"
#endif

namespace gridlens::test {
namespace {

void expectSameOnBoth(const Engine& gpu, const Scene& scene) {
  SCOPED_TRACE(commandLineOf(scene));
  const Trace actual = gpu.launch(scene);
  const Trace expected = onCpu(scene);
  EXPECT_TRUE(actual.provenance.onGpu);
  ASSERT_EQ(actual.threads, expected.threads);
  ASSERT_EQ(actual.records, expected.records);
  EXPECT_EQ(actual.tally, expected.tally);
  for (const auto& [plane, wanted] : {std::pair(actual.buffers[0].values, expected.buffers[0].values),
                                      {actual.buffers[1].values, expected.buffers[1].values},
                                      {actual.marks(), expected.marks()}}) {
    const std::uint8_t* first = plane.get();
    const Count differs = std::mismatch(first, first + scene.elements(), wanted.get()).first - first;
    EXPECT_EQ(differs, scene.elements()) << "a plane differs at this element";
  }
  for (Count id = 0; expected.recordStarts && id < expected.threads; ++id) {
    ASSERT_EQ(actual.firstRecordOf(id), expected.firstRecordOf(id));
  }
  std::vector<Record> scratch;
  forEachRecordRun(actual, [&](Count first, std::span<const Record> run) {
    const auto differs =
        std::ranges::mismatch(run, expected.recording->records(expected, first, std::ssize(run), scratch)).in1;
    EXPECT_TRUE(differs == run.end()) << "record " << first + (differs - run.begin());
  });
}

TEST(Gpu, AgreesWithTheCpuOnSmallLaunches) {
  GRIDLENS_NEEDS_GPU();
  const auto gpu = makeCudaEngine();
  RandomScenes scenes(4);
  for (int i = 0; i < 2000 && !HasFailure(); ++i) expectSameOnBoth(*gpu, scenes.next());
  for (int i = 0; i < 1000 && !HasFailure(); ++i) expectSameOnBoth(*gpu, scenes.nextVolume());
}

TEST(Gpu, AgreesWithTheCpuOnLargeLaunchesAndAtTheLimits) {
  GRIDLENS_NEEDS_GPU();
  const auto gpu = makeCudaEngine();
  for (const char* options :
       {"size 3840x2160 block 16x16", "size 1921x1081 block 32x32 guard none index block-width",
        "size 1921x1081 block 8x8x2 grid 7x9 coords stride pitch 1925", "size 1999x999 block 1024 coords flat guard x",
        "size 999x999 block 16x16 coords no-block", "block 1x1024", "block 4x4x64", "block 1 grid 1x65535",
        "block 1 grid 1x1x65535", "block 33x32", "size 255x254x99 block 8x8x4 guard none",
        "size 255x254x99 block 8x8x4 grid 3x2x5 coords stride pitch 256 index pitched",
        "size 99x98x97 block 256 coords flat"}) {
    expectSameOnBoth(*gpu, sceneOf(options));
  }
}

#ifdef GRIDLENS_HAS_CUDA
TEST(Gpu, RunningOutOfMemoryLeavesTheEngineUsable) {
  GRIDLENS_NEEDS_GPU();
  Engines engines;
  ASSERT_TRUE(engines.launch({}).provenance.onGpu);
  const std::string large = "size 8192x4096 block 16x16";  // 800 MB of records
  {
    std::size_t free = 0;
    std::size_t total = 0;
    CUdeviceptr memory = 0;
    GRIDLENS_CUDA(cuMemGetInfo, &free, &total);
    GRIDLENS_CUDA(cuMemAlloc, &memory, free - std::min<std::size_t>(free / 2, 400 << 20));
    const std::shared_ptr<void> hog(nullptr, [memory](void*) { GRIDLENS_TRY_CUDA(cuMemFree, memory); });
    EXPECT_THROW(engines.launch(sceneOf(large + " engine cuda")), EngineFailure);
    const Trace fallback = engines.launch(sceneOf(large));
    EXPECT_CONTAINS(fallback.provenance.whyNotGpu.english(), "too little free memory");
    EXPECT_TRUE(analyse(fallback).clean());
    EXPECT_TRUE(engines.launch({}).provenance.onGpu);
  }
  EXPECT_TRUE(analyse(engines.launch(sceneOf(large + " engine cuda"))).clean());
}
#endif

}  // namespace
}  // namespace gridlens::test
