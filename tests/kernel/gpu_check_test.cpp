// A user's kernel under --engine cuda: the CPU checks it, and only then does the GPU run it.

#include "app/sources/gpu_check.h"

#include <nlohmann/json.hpp>

#include "app/checks/analysis.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

constexpr const char* kGpuCheckSource = R"(#include <cstdio>
__device__ int launches;
__constant__ float factor;
struct View { int n; float* data; };
__global__ void halve(const float* in, float* out, int n) { if (threadIdx.x < n) out[threadIdx.x] = in[threadIdx.x] / 2; }
__global__ void overrun(float* out) { out[threadIdx.x + 1] = 1; }
__global__ void evens(float* out) { if (threadIdx.x % 2 == 0) out[threadIdx.x] = 1; }
__global__ void sine(float* out) { out[threadIdx.x] = __sinf(threadIdx.x * 0.37f); }
__global__ void chatty(View out) {
  printf("thread %d\n", threadIdx.x);
  out.data[threadIdx.x] = factor * threadIdx.x;
  atomicAdd(&launches, 1);
}
__global__ void sleepy(float* out) {
  for (int i = 0; i < 8000; ++i) __nanosleep(1000000);
  out[threadIdx.x] = 1;
}
)";

class GpuCheck : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_NVCC(); }

  Trace launched(const std::string& flags) const { return launch(file, "--size 32x1 --block 32 --entry " + flags); }

  Outcome reportOnGpu(const std::string& flags) const {
    return runScript("\"$0\" report --engine cuda --size 32x1 --block 32 --kernel " + shellQuoted(utf8(file)) +
                     " --entry " + flags);
  }

  // As if a GPU had left the same memory, but for one element of the output.
  static Trace withOneElementTimes(const Trace& trace, double factor) {
    const auto result = std::make_shared<ptx::GpuResult>();
    ptx::Device* const memory = &result->memory;
    for (const ptx::Allocation& each : trace.kernel->result.accesses->output().allocations)
      std::ranges::copy(each.bytes(), memory->allocate(each.size).data.get());
    const Buffer& out = trace.buffers[trace.output];
    out.type.components[0].write(memory->allocations[trace.output].data.get() + 7 * out.type.bytes,
                                 valueOf(trace, out.name, 7) * factor);
    return withGpuValues(trace, result, {"cuda", "a GPU", true});
  }

  Scratch folder;
  Path file = folder.write("k.cu", kGpuCheckSource);
};

TEST_F(GpuCheck, AFaultKeepsALaunchFromTheGpu) {
  const auto why = [&](const std::string& flags) { return whyKeptFromGpu(launched(flags)).english(); };
  EXPECT_EQ(why("halve"), "");
  EXPECT_TRUE(holds(why("evens"), "The GPU was not used, because the launch has the fault missed."));
  EXPECT_EQ(why("evens --allow missed"), "");
  EXPECT_TRUE(holds(why("overrun --allow out_of_bounds,missed"), "out_of_bounds"));
  EXPECT_TRUE(holds(why("overrun --check none"), "out_of_bounds"));
  EXPECT_TRUE(holds(why("halve --block 2048 --allow launch_refused"), "launch_refused"));
}

TEST_F(GpuCheck, ValuesBeyondTheToleranceAreAWarning) {
  const Trace checked = launched("halve");
  EXPECT_EQ(codesOf(withOneElementTimes(checked, 1.00001)), "");
  const Trace differing = withOneElementTimes(checked, 2);
  EXPECT_EQ(codesOf(differing), "gpu_differs");
  EXPECT_TRUE(analyse(differing).clean());
  EXPECT_TRUE(
      holds(messagesOf(differing), "1 element of out differs between the GPU and the CPU. The first is out[7]"));
  EXPECT_TRUE(holds(messagesOf(differing), "the order of atomics"));
  EXPECT_EQ(valueOf(differing, "out", 7), 2 * valueOf(checked, "out", 7));
  EXPECT_EQ(codesOf(withOneElementTimes(launched("halve --tolerance 0"), 1.00001)), "gpu_differs");
  EXPECT_EQ(codesOf(withOneElementTimes(launched("halve --check none"), 2)), "gpu_differs");
  EXPECT_EQ(codesOf(withOneElementTimes(launched("halve --allow gpu_differs"), 2)), "");
}

TEST_F(GpuCheck, OnTheGpuAnApproximateInstructionDiffers) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU";
  EXPECT_EQ(codesOf(launched("sine --engine cuda")), "");
  const Trace strict = launched("sine --engine cuda --tolerance 0");
  EXPECT_TRUE(strict.provenance.onGpu);
  EXPECT_EQ(codesOf(strict), "gpu_differs");
}

TEST_F(GpuCheck, OnTheGpuAFaultyLaunchIsTheCpus) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU";
  const Outcome outcome = reportOnGpu("overrun");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(holds(outcome.out, "Engine:  cpu"));
  EXPECT_TRUE(holds(outcome.out, "The GPU was not used"));
}

TEST_F(GpuCheck, OnTheGpuPrintfStaysOutOfTheReport) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU";
  const Outcome outcome = reportOnGpu("chatty --arg factor=3 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["engine"], "cuda");
  EXPECT_EQ(json["findings"].dump(), "[]");
  EXPECT_TRUE(holds(json["kernel"]["printed"].get<std::string>(), "thread 31\n"));
}

// The CPU does not sleep.
TEST_F(GpuCheck, OnTheGpuTheTimeLimitHoldsToo) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU";
  const Outcome outcome = reportOnGpu("sleepy --time-limit 1");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_TRUE(holds(outcome.err, "more than 1 s on the GPU"));
}

}  // namespace
}  // namespace gridlens::test
