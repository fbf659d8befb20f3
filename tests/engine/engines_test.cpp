#include "app/sources/engines.h"

#include <gtest/gtest.h>

#include <future>

#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

class LostDevice final : public Engine {
 public:
  LostDevice() : Engine({"cuda", "lost", true, {}}, MemoryPool::onHost()) {}

 private:
  Task<Done> record(Trace& /*trace*/, KernelArguments /*arguments*/, const std::stop_token& /*stop*/) const override {
    throw EngineFailure("the device is lost");
  }
};

TEST(Engines, KeepTheInputOnlyWhileItStaysTheSame) {
  const auto engine = whyNoGpu().empty() ? makeCudaEngine() : makeCpuEngine();
  const auto inputOf = [&](const std::string& options) {
    const Trace trace = engine->launch(sceneOf(options));
    const Trace fresh = makeCpuEngine()->launch(trace.scene);
    for (const int buffer : {0, 1}) {
      const std::uint8_t* values = trace.buffers[buffer].values.get();
      EXPECT_TRUE(std::equal(values, values + trace.scene.elements(), fresh.buffers[buffer].values.get())) << options;
    }
    return trace.buffers[0].values;
  };
  const auto first = inputOf("size 8x6");
  EXPECT_EQ(inputOf("size 8x6 block 3x3 threshold 7"), first);
  for (const char* other : {"size 6x8", "size 8x3x2", "size 8x6 pitch 9", "size 8x6 input rings"}) {
    const auto before = inputOf("size 8x6");
    EXPECT_NE(inputOf(other), before);
  }
}

TEST(Engines, AutoFallsBackWhenThereIsNoGpuAndAsksOnlyOnce) {
  int asked = 0;
  Engines engines([&]() -> std::unique_ptr<Engine> {
    ++asked;
    throw EngineFailure("no driver");
  });
  EXPECT_TRUE(engines.launch(sceneOf("engine cpu")).provenance.whyNotGpu.empty());
  EXPECT_THROW(engines.launch(sceneOf("pitch 3")), BadInput);
  EXPECT_EQ(asked, 0);
  const Trace trace = engines.launch({});
  EXPECT_EQ(trace.provenance.engine, "cpu");
  EXPECT_EQ(trace.provenance.whyNotGpu.english(), "no driver");
  EXPECT_THROW(engines.launch(sceneOf("engine cuda")), EngineFailure);
  EXPECT_EQ(asked, 1);
}

TEST(Engines, AutoFallsBackWhenALaunchFails) {
  Engines engines([] { return std::make_unique<LostDevice>(); });
  EXPECT_THROW(engines.launch(sceneOf("engine cuda")), EngineFailure);
  const Trace trace = engines.launch({});
  EXPECT_FALSE(trace.provenance.onGpu);
  EXPECT_EQ(trace.provenance.whyNotGpu.english(), "the device is lost");
  EXPECT_TRUE(analyse(trace).clean());
}

TEST(Engines, ATraceOutlivesItsEngineAndLaterLaunches) {
  Trace first;
  {
    Engines engines;
    first = engines.launch(sceneOf("grid floor"));
    for (int i = 0; i < 3; ++i) engines.launch(sceneOf("guard none"));
  }
  EXPECT_EQ(analyse(first).coverage.missed.count, 13);
  EXPECT_EQ(first.record(31).index, 34);
}

TEST(Engines, ServeSeveralThreadsAtOnce) {
  Engines engines;
  const auto missed = [&](int width) {
    const Scene scene = sceneOf("size " + std::to_string(width) + "x512 block 16x16 grid floor");
    return analyse(engines.launch(scene)).coverage.missed.count;
  };
  std::vector<std::future<Count>> results;
  results.reserve(4);
  for (int extra = 0; extra < 4; ++extra) results.push_back(std::async(std::launch::async, missed, 640 + extra));
  for (int extra = 0; extra < 4; ++extra) EXPECT_EQ(results[extra].get(), extra * 512);
}

TEST(Engines, ALaunchCanBeCancelled) {
  std::stop_source stop;
  stop.request_stop();
  Engines engines;
  EXPECT_THROW(engines.launch({}, stop.get_token()), Cancelled);
  EXPECT_EQ(engines.launch({}).threads, 72);
}

}  // namespace
}  // namespace gridlens::test
