#include "app/model/cost/gpu_file.h"
#include "tests/program/support.h"

namespace gridlens::test {
namespace {

class CostReport : public Programs {
 protected:
  // Of a program with one launch of `kernel`, which gets two arrays of floats.
  Ran launch(const std::string& body, const std::string& shape, std::vector<std::string> options = {}) const {
    folder.write("main.cu",
                 "__global__ void kernel(const float* in, float* out) {\n"
                 "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
                     body +
                     "\n}\n"
                     "int main() {\n  float *in, *out;\n  cudaMalloc(&in, 1 << 26);\n  cudaMalloc(&out, 1 << 26);\n"
                     "  cudaMemset(in, 0, 1 << 26);\n  kernel<<<" +
                     shape + ">>>(in, out);\n  cudaDeviceSynchronize();\n}\n");
    return run(folder / "main.cu", std::move(options));
  }
  static nlohmann::json costOf(const Ran& ran) { return ran.json["launches"][0]["cost"]; }
};

TEST_F(CostReport, CountsOperationsOfActiveLanesAndEachByteOnce) {
  const Ran ran = launch("if (i < 1000000)\n out[i] = in[i] * in[i + 8] + 1;", "3907, 256");
  const nlohmann::json cost = costOf(ran);
  EXPECT_EQ(cost["gpu"], "h100");
  EXPECT_EQ(cost["flops"], 2000000);
  EXPECT_EQ(cost["dram_bytes"], 8000032);
  EXPECT_NEAR(cost["intensity"].get<double>(), 0.25, 1e-5);
  EXPECT_EQ(cost["bound"], "memory");
  EXPECT_FALSE(cost.contains("measured_ms"));
  EXPECT_HOLDS(ran.err, "It is bound by the bandwidth of global memory, and main.cu:4 costs most");
}

TEST_F(CostReport, NamesEachBound) {
  const std::string chain = "float x = in[i]; for (int k = 0; k < 500; ++k) x = x * x + 1; out[i] = x;";
  EXPECT_EQ(costOf(launch(chain, "2048, 256"))["bound"], "compute");
  EXPECT_EQ(costOf(launch("for (int k = i; k < 65536; k += 32) out[k] = in[k];", "1, 32"))["bound"], "latency");
  EXPECT_EQ(costOf(launch("atomicAdd(out, in[i]);", "256, 256", {"--check", "none"}))["bound"], "atomics");
  EXPECT_EQ(costOf(launch("out[i] = in[i];", "1, 32"))["bound"], "launch");
}

TEST_F(CostReport, ASecondPassOverMoreThanTheCacheHoldsCountsAgain) {
  const auto bytesOn = [&](const std::string& gpu) {
    return costOf(launch("if (in[i % (1 << 21)] > 0) out[i] = 1;", "16384, 256", {"--gpu", gpu}))["dram_bytes"];
  };
  EXPECT_EQ(bytesOn("h100"), 1 << 23);
  EXPECT_EQ(bytesOn("t4"), 1 << 24);
}

TEST_F(CostReport, AHintSaysItsGainAndIsLeftOutWithoutOne) {
  const auto withConflicts = [&](int turns) {
    return launch(
        "__shared__ float s[8192]; s[threadIdx.x * 32] = in[i]; __syncthreads();\n"
        "float x = s[0]; for (int k = 0; k < " +
            std::to_string(turns) + "; ++k) x = x * x + 1; out[i] = x;",
        "4096, 256");
  };
  const Ran bound = withConflicts(0);
  EXPECT_EQ(costOf(bound)["bound"], "shared");
  EXPECT_EQ(bound.json["hints"][0]["code"], "bank_conflict");
  EXPECT_HOLDS(bound.err, "that would make the kernel an estimated");
  EXPECT_EQ(withConflicts(1000).json["hints"].size(), 0U);
}

TEST_F(CostReport, ABranchIsSeenAmongTheLoopsOfItsLine) {
  const Ran ran = launch(
      "float x = in[i]; const int n = 200 + (i % 32 == 0);\n"
      "if (threadIdx.x % 4 < 2) for (int k = 0; k < n; ++k) x = x * x + 1; else for (int k = 0; k < n; ++k) x = x * 3 "
      "- 1;\n"
      "out[i] = x;",
      "2048, 256");
  ASSERT_EQ(ran.json["hints"].size(), 1U);
  EXPECT_EQ(ran.json["hints"][0]["code"], "divergent_branch");
  EXPECT_EQ(ran.json["hints"][0]["lines"][0], 4);
}

TEST_F(CostReport, IsTheSameWithoutChecksAndOnOneCore) {
  const nlohmann::json cost = costOf(launch("out[i] = in[i * 37 % 100003];", "1000, 192"));
  ASSERT_EQ(script("GRIDLENS_THREADS=1 \"$0\" run main.cu --check none --json one.json").status, 0);
  EXPECT_EQ(nlohmann::json::parse(readTextFile(folder / "one.json"))["launches"][0]["cost"], cost);
}

TEST_F(CostReport, AGpuThatWasNotMeasuredSaysSoHoweverItIsChosen) {
  folder.write("mine.json", replaceAll(gpuFileText(*loadGpu("t4")), "\"T4\"", "\"Mine\""));
  const Ran ran = launch("out[i] = in[i];", "64, 256", {"--gpu", utf8(folder / "mine.json")});
  EXPECT_EQ(costOf(ran)["gpu"], "mine");
  EXPECT_EQ(costOf(ran)["figures"], "published");
  EXPECT_HOLDS(ran.err, "on the Mine (published figures, not measured)");
  EXPECT_HOLDS(script("\"$0\" nvcc main.cu -o built && GRIDLENS_GPU=a100 ./built").err, "on the A100 (published");
  EXPECT_HOLDS(script("\"$0\" env --gpu t4 ./built").err, "on the T4 (published");
  EXPECT_HOLDS(script("\"$0\" report --example blur --gpu t4").out, "on the T4 (published");
}

TEST_F(CostReport, OnTheGpuTheMeasuredTimeStandsBesideTheEstimate) {
  if (runGridlens({"report", "--engine", "cuda"}).status != 0) GTEST_SKIP() << "There is no GPU";
  const Outcome outcome =
      runGridlens({"report", "--example", "blur", "--size", "1024x1024", "--engine", "cuda", "--json"});
  const nlohmann::json cost = nlohmann::json::parse(outcome.out)["cost"];
  EXPECT_GT(cost.at("measured_ms"), 0);
  EXPECT_GT(cost.at("estimate_ms"), 0);
}

}  // namespace
}  // namespace gridlens::test
