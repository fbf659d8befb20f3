#include "tests/program/support.h"

namespace gridlens::test {
namespace {

class Features : public Programs {
 protected:
  Ran scenario(const std::string& name) const { return run(file("features/graphs.cu"), {"--", name}); }
};

TEST_F(Features, AStreamIsCapturedWithItsBranches) {
  const Ran simple = run(file("features/graph-from-a-stream.cu"), {"--default-stream", "per-thread"});
  EXPECT_EQ(simple.out + simple.codes(), "63\n") << simple.err;
  const Ran forked = scenario("captured");
  EXPECT_EQ(forked.out + forked.codes(), "5 2: 11 32 162 ") << forked.err;
}

TEST_F(Features, AGraphIsBuiltByHandAndAMissingEdgeIsARace) {
  const Ran right = scenario("by-hand");
  EXPECT_EQ(right.out + right.codes(), "7 35 5 7 ") << right.err;
  const Ran wrong = scenario("no-edge");
  EXPECT_HOLDS(wrong.codes(), "fault stream_race");
  EXPECT_HOLDS(wrong.err, "the copy at graphs.cu:79 reads it");
}

TEST_F(Features, MistakesInACaptureGetCudasErrors) {
  const Ran ran = scenario("mistakes");
  EXPECT_EQ(replaceAll(replaceAll(ran.out, "cudaErrorStreamCapture", ""), "cudaError", ""),
            "Unsupported Unsupported Invalidated Implicit Unjoined InvalidValue ");
  EXPECT_HOLDS(ran.err, "capturing stream has unjoined work");
}

TEST_F(Features, APoolCountsItsMemoryWhichIsCheckedAsAnyOther) {
  const Ran ran = scenario("pools");
  EXPECT_EQ(ran.out, "512 1536 ");
  EXPECT_HOLDS(ran.codes(), "fault invalid_pointer");
}

TEST_F(Features, AKernelPrintsAllItsLinesAndStringsFromAnyMemory) {
  const Ran many = scenario("count");
  EXPECT_EQ(std::ranges::count(many.out, '\n'), 100000);
  EXPECT_TRUE(many.out.ends_with("line 99999\n"));
  EXPECT_EQ(scenario("words").out, "l s g\n");
}

TEST_F(Features, TensorCoresMultiplyInEachShapeAndLayoutAndAreChecked) {
  const Ran simple = run(file("features/tensor-cores.cu"));
  EXPECT_EQ(simple.out + simple.codes(), "74 100 102 102\n") << simple.err;
  EXPECT_TRUE(simple.json["hints"].empty()) << simple.err;
  const auto fragments = [&](const char* name) {
    return run(file("features/fragments.cu"), {"-arch=sm_80", "--", name});
  };
  const Ran all = fragments("values");
  EXPECT_EQ(all.out + all.codes(), "0 0 0 0 0 0 0 ") << all.err;
  EXPECT_HOLDS(fragments("short").err, "it reads a[600…601], but a has 600 elements");
  EXPECT_EQ(fragments("half-a-warp").codes(), "fault inactive_lane");
}

TEST_F(Features, AKernelAllocatesFromAHeapThatIsChecked) {
  const std::vector<std::array<std::string, 4>> cases{
      {"lists", "320", "", ""},
      {"scratch", "8192", "warning invalid_pointer", "ask for 33,554,432 bytes, and the heap has 8,388,608"},
      {"turns", "2048", "", ""},
      {"full", "7", "", ""},
      {"larger", "15", "", ""},
      {"overrun", "0", "fault invalid_pointer", "reaches outside what malloc or new gave it"},
      {"freed", "14", "fault invalid_pointer", "uses memory that it has freed"},
      {"twice", "0", "fault invalid_pointer", "frees memory twice"},
      {"unwritten", "0", "fault uninitialized", "heap.cu:42"},
      {"copy", "7", "fault invalid_copy", "Only kernels can use that"},
  };
  const auto heap = [&](const std::string& name) { return run(file("features/heap.cu"), {"--", name}); };
  for (const auto& [name, out, codes, words] : cases) {
    const Ran ran = heap(name);
    EXPECT_EQ(ran.out, out) << name;
    EXPECT_EQ(ran.codes(), codes) << ran.err;
    EXPECT_HOLDS(ran.err, words);
  }
  EXPECT_HOLDS(heap("race").codes(), "fault race");
}

TEST_F(Features, AKernelLaunchesOthersInTheOrderThatCudaPromises) {
  const Ran simple = run(file("features/child-launch.cu"), {"-rdc=true"});
  EXPECT_EQ(simple.out + simple.codes(), "252\n") << simple.err;
  const std::vector<std::array<std::string, 4>> cases{
      {"in-order", "2208 4 66", "", ""},
      {"sort", "0 1 63", "", ""},
      {"apart", "0 38 28", "", ""},
      {"other-half", "0 38 28", "", ""},
      {"chain", "3000 37 27", "", ""},
      {"heap", "9 37 27", "", ""},
      {"loop", "3000 37 27", "", ""},
      {"raised", "4096 37 27", "", ""},
      {"many", "4096 37 27", "fault launch_refused", "one grid makes 4096 launches, and 2048 may be pending"},
      {"no-barrier", "2208 4 66", "fault stream_race, fault stream_race",
       "element 1: fillThenAdd at children.cu:12 writes it"},
      {"reads-early", "47 42 32", "fault stream_race", "element 3: readsEarly at children.cu:38 reads it"},
      {"overlap", "0 38 27", "fault stream_race", "element 31: add at children.cu:41 writes it"},
      {"same-value", "0 -1 27", "warning stream_race", "Both write the same values"},
      {"too-large", "invalid configuration argument 0 0 37 27", "fault launch_refused", "At children.cu:51"},
      {"overrun", "0 38 28", "fault out_of_bounds", "add is launched at children.cu:56"},
      {"shared", "0 37 27", "fault invalid_pointer", "points to a local or __shared__ variable"},
      {"endless", "0 37 27", "fault launch_refused", "nested 2048 deep"},
      {"no-wait", "0 38 28", "fault missing_sync", "add from children.cu:41 may still be writing it"},
  };
  for (const auto& [name, out, codes, words] : cases) {
    const Ran ran = run(file("features/children.cu"), {"-rdc=true", "--", name});
    EXPECT_EQ(ran.out, out) << name;
    EXPECT_EQ(ran.codes(), codes) << name << ran.err;
    EXPECT_HOLDS(ran.err, words);
  }
}

TEST_F(Features, DeviceCodeIsLinkedAcrossFiles) {
  const Path main = file("features/linked/main.cu");
  const std::string shapes = utf8(file("features/linked/shapes.cu"));
  const Ran right = run(main, {shapes, "-rdc=true"});
  EXPECT_EQ(right.out + right.codes(), "there here 1204 1110 4") << right.err;
  const Ran wrong = run(main, {shapes, "-rdc=true", "--", "too-far"});
  EXPECT_EQ(wrong.codes(), "fault out_of_bounds");
  EXPECT_HOLDS(wrong.err, "at shapes.cu:11 it reads in[4]");
  const Ran alone =
      run(folder.write("a.cu", "__device__ int far(int);\n__global__ void k(int* a) {\n*a = far(1); }\nint main() {}"),
          {"-rdc=true"});
  EXPECT_EQ(alone.status, 2);
  EXPECT_HOLDS(alone.err, "Line 3: far is declared, but no linked file defines it.");
}

TEST_F(Features, TheDeviceHasTheChosenGpusSmsAndRunsAGridThatFillsThem) {
  for (const auto& [gpu, printed] : {std::pair{"h100", "132 2\n"}, {"t4", "40 1\n"}}) {
    const Ran ran = run(file("features/full-grid.cu"), {"--gpu", gpu});
    EXPECT_EQ(ran.out + ran.codes(), printed) << ran.err;
  }
}

TEST_F(Features, AGridTooLargeToDrawRunsWithItsChecks) {
  const auto grid = [&](const char* name) { return run(file("features/large-grid.cu"), {"--", name}); };
  const Ran right = grid("right");
  EXPECT_EQ(right.out + right.codes(), "16") << right.err;
  const Ran wrong = grid("wrong");
  EXPECT_HOLDS(wrong.codes(), "fault race");
  EXPECT_HOLDS(wrong.codes(), "fault out_of_bounds");
  EXPECT_HOLDS(wrong.err, "262144");
  EXPECT_HOLDS(grid("beyond").err, "large-grid.cu:19: This grid is too large");
}

TEST_F(Features, CodeForANewerGpuRunsUnlessAnOlderOneIsNamed) {
  const auto programWith = [&](const std::string& body) {
    return folder.write("a.cu", "#include <cstdio>\n__global__ void k(unsigned* out) {\n" + body + R"( }
int main() {
  unsigned* out;
  cudaMallocManaged(&out, 128);
  k<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  printf("%u", *out);
})");
  };
  EXPECT_EQ(run(programWith("out[threadIdx.x] = __reduce_add_sync(~0U, 2U);")).out, "64");
  const Path inlined = programWith(R"(asm("redux.sync.add.u32 %0, 1, -1;" : "=r"(out[threadIdx.x]));)");
  EXPECT_EQ(run(inlined).out, "32");
  EXPECT_HOLDS(run(inlined, {"-arch=sm_75"}).err, "a.cu:3: ptxas error: Feature 'redux' requires");
}

}  // namespace
}  // namespace gridlens::test
