#include "tests/program/support.h"

namespace gridlens::test {
namespace {

constexpr const char* kTwice = R"(#include <cstdio>
#include "factor.h"
__global__ void scale(int* cell) { cell[threadIdx.x] *= FACTOR; }
int scaled(int value, int threads) {
  int* cell;
  cudaMallocManaged(&cell, sizeof value);
  *cell = value;
  scale<<<1, threads>>>(cell);
  cudaDeviceSynchronize();
  return *cell;
}
)";
constexpr const char* kMain = R"(#include <cstdio>
int scaled(int value, int threads);
int main(int argc, char**) { std::printf("%d\n", scaled(START, argc)); return argc == 3 ? 9 : 0; }
)";

TEST_F(Programs, InputArgumentsAndStatusAreThePrograms) {
  EXPECT_EQ(runScript("echo x | \"$0\" run " + shellQuoted(file("scenarios.cu")) + " -- echo --json").out,
            "--json x\n");
  const Ran ran = run(file("scenarios.cu"), {"--", "status"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.json["exit_code"], 7);
}

TEST_F(Programs, RepeatsShareAnEntry) {
  const auto launches = run(file("scenarios.cu"), {"--", "repeats", "300"}).json["launches"];
  ASSERT_EQ(launches.size(), 1U);
  EXPECT_EQ(launches[0]["times"], 300);
}

TEST_F(Programs, TheTimeLimitEndsAKernelOrTheHost) {
  for (const char* endless : {"count-for-ever", "loop"}) {
    const Ran ran = run(file("scenarios.cu"), {"--time-limit", "0.5", "--", endless});
    EXPECT_EQ(ran.codes(), "fault time_limit") << ran.err;
    EXPECT_TRUE(ran.json["exit_code"].is_null());
  }
}

TEST_F(Programs, AKernelThatWaitsForAWaitingHostSaysSo) {
  const Ran ran = run(file("scenarios.cu"), {"--", "spin"});
  EXPECT_EQ(ran.codes(), "fault deadlock") << ran.err;
  EXPECT_HOLDS(ran.err, "Its threads poll managed, which nothing changes.");
}

TEST_F(Programs, TheViewsOfAWholeRunNeedNoLaunch) {
  const std::string figure = utf8(folder / "run.svg");
  const auto draw = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"-o", figure, "--", "short-grid"});
    return run(file("scenarios.cu"), words);
  };
  EXPECT_HOLDS(draw({"--view", "timeline,counts"}).err, "Give both");
  EXPECT_HOLDS(draw({"--launch", "1", "--against", "2"}).err, "another launch for the view counts");
  EXPECT_HOLDS(draw({"--launch", "1", "--against", "2", "--view", "counts"}).err,
               "--against: the program has 1 launch.");
  EXPECT_FALSE(exists(folder / "run.svg"));
  EXPECT_EQ(draw({"--view", "timeline,roofline"}).status, 1);
  EXPECT_HOLDS(readTextFile(folder / "run.svg"), "<svg");
}

TEST_F(Programs, ALaunchCanBeDrawn) {
  const std::string figure = utf8(folder / "figure.svg");
  EXPECT_EQ(run(file("scenarios.cu"), {"--launch", "1", "-o", figure, "--", "short-grid"}).status, 1);
  EXPECT_HOLDS(readTextFile(figure), "<svg");
  const Ran beyond = run(file("scenarios.cu"), {"--launch", "2", "-o", figure, "--", "short-grid"});
  EXPECT_EQ(beyond.status, 2);
  EXPECT_HOLDS(beyond.err, "the program has 1 launch.");
}

TEST_F(Programs, AnOptionThatNobodyKnowsIsNamed) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--tim-limit=3"}, R"(the option "--tim-limit". Did you mean "--time-limit"?)"},
      {{"--lanch", "1", "-o", "figure.svg"}, R"(the option "--lanch". Did you mean "--launch"?)"},
      {{"-O2", "--use-fast-math"}, R"(the option "--use-fast-math". Did you mean "--use_fast_math"?)"},
      {{"-fopenmp"}, "after -Xcompiler"}};
  for (const auto& [words, message] : cases) {
    const Ran ran = run(file("scenarios.cu"), words);
    EXPECT_EQ(ran.status, 2);
    EXPECT_HOLDS(ran.err, message);
  }
  const Path empty = folder.write("empty.cu", "int main() {}\n");
  const Ran forwarded = run(empty, {"--use_fast_math", "--forward-unknown-to-host-compiler", "-Wall", "--", "--lanch"});
  EXPECT_EQ(forwarded.status, 0) << forwarded.err;
}

TEST_F(Programs, OnlyAChangeCompilesAgainAndNoNameReachesAShell) {
  const std::string name = "a $(touch made) 核.cu";
  folder.write(name, kTwice);
  folder.write("main.cpp", kMain);
  folder.write("factor.h", "#define FACTOR 2\n#pragma message \"compiled at \" __TIME__\n");
  const std::string command = "\"$0\" run " + shellQuoted(name) + " main.cpp -D START=21 -std=c++17";
  const Outcome first = script(command);
  EXPECT_EQ(first.out, "42\n");
  EXPECT_HOLDS(first.err, "compiled");
  const Outcome again = script(command + " -- two");
  EXPECT_HOLDS(again.err, first.err.substr(first.err.find("compiled at"), 20));
  EXPECT_HOLDS(again.err, "at " + name + ":3 it reads cell[1]");
  folder.write("factor.h", "#define FACTOR 3\n");
  EXPECT_EQ(script(command).out, "63\n");
  EXPECT_FALSE(exists(folder / "made"));
}

TEST_F(Programs, MarksForAProfilerDoNoHarm) {
  folder.write("marked.cu", R"(#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
__global__ void idle() {}
int main() {
  const int started = cudaProfilerStart();
  nvtxRangePushA("idle");
  idle<<<1, 1>>>();
  nvtxRangePop();
  return started + cudaProfilerStop();
}
)");
  const Ran ran = run(folder / "marked.cu");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(ran.json["launches"].size(), 1U);
}

TEST_F(Programs, ItStandsInForNvcc) {
  folder.write("twice.cu", kTwice);
  folder.write("main.cpp", kMain);
  folder.write("factor.h", "#define FACTOR 2\n");
  const Outcome built = script(
      "\"$0\" nvcc -gencode arch=compute_80,code=sm_80 -O2 -c twice.cu && \"$0\" nvcc -DSTART=4 -o app main.cpp "
      "twice.o -lcudart");
  ASSERT_EQ(built.status, 0) << built.err;
  const Outcome clean = script("./app");
  EXPECT_EQ(clean.out, "8\n");
  EXPECT_EQ(clean.status, 0) << clean.err;
  const Outcome faulty = script("./app two");
  EXPECT_EQ(faulty.status, 1);
  EXPECT_HOLDS(faulty.err, "at twice.cu:3 it reads cell[1]");
  EXPECT_EQ(script("./app two three").status, 9);
  EXPECT_HOLDS(script("\"$0\" nvcc --version").out, "release");
}

TEST_F(Programs, WhatCannotRunIsRefusedByNameBeforeTheProgramStarts) {
  const std::array<std::array<std::string, 2>, 7> refusals{{
      {"__global__ void k() {}\nint start() { return cudaOccupancyMaxActiveClusters(nullptr, k, nullptr); }",
       "a.cu:3: gridlens cannot run cudaOccupancyMaxActiveClusters."},
      {"__global__ void k() {}\n__global__ void parent() { k<<<1, 1>>>(); }\nint start() { return 0; }",
       "a.cu:3: Launches in a kernel, and device code from another file, need a whole program and -rdc=true."},
      {"extern __device__ int far;\n__global__ void k(int* out) { *out = far; }\nint start() { return 0; }",
       "a.cu:2: Launches in a kernel, and device code from another file, need"},
      {"extern __device__ int f(); __global__ void k(int* out) {\n*out = f(); }\nint start() { return 0; }",
       "a.cu:3: ptxas error: Unresolved extern"},
      {"__global__ void grow(char* out, int n) {\nchar* a = (char*)alloca(n); a[*out] = 1; *out = a[1]; }\nint start() "
       "{ return 0; }",
       "gridlens does not support allocating"},
      {"int start() { return missing; }", "a.cu(2): error"},
      {"extern \"C\" int cublasCgemm_v2(void*);\nint start() { return cublasCgemm_v2(0); }",
       "a.cu:3: gridlens cannot run cublasCgemm."},
  }};
  for (const auto& [code, words] : refusals) {
    const Ran ran =
        run(folder.write("a.cu", "#include <cstdio>\n" + code + "\nint main() { std::puts(\"ran\"); return start(); }"),
            {"-lcublas"});
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.out, "");
    EXPECT_HOLDS(ran.err, words);
  }
}

TEST_F(Programs, BadCommandsAreRefused) {
  folder.write("a.cu", "int main() {}\n");
  const std::map<std::string, std::string> complaints{{"", "Name the program's files"},
                                                      {"b.cu", "b.cu"},
                                                      {"/bin/sh", "neither a source file nor a program"},
                                                      {"--json a.cu", "--json takes the name"},
                                                      {"a.cu -o a.pdf", "Give both"},
                                                      {"a.cu --launch 0 -o a.pdf", "from 1 up"},
                                                      {"a.cu -c", "use gridlens nvcc"}};
  for (const auto& [words, complaint] : complaints) {
    const Outcome outcome = script("\"$0\" run " + words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_HOLDS(outcome.err, complaint);
  }
  EXPECT_EQ(script("GRIDLENS_NVCC=/bin/false \"$0\" run a.cu").status, 3);
}

}  // namespace
}  // namespace gridlens::test
