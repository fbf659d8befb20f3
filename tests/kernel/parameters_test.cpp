#include "app/base/text.h"
#include "app/io/kernel_options.h"
#include "app/io/scene_file.h"
#include "app/io/scene_options.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

Path assorted() { return sourceFolder() / "tests/kernel/cases/assorted.cu"; }
Trace run(const std::string& flags) { return launch(assorted(), "--entry " + flags); }

std::string guesses(const std::string& flags) {
  const Trace trace = run(flags);
  EXPECT_EQ(messagesOf(trace), "") << flags;
  return join(inferredFlags(trace.scene, *trace.kernel->signature, trace.kernel->binding), " ");
}

TEST(KernelParameters, AreInferredFromNamesTypesAndUse) {
  REQUIRE_NVCC();
  EXPECT_EQ(guesses("add"),
            "--block 8x1 --buffer a=45 --buffer total=45 --buffer b=45 --arg howMany=45 --output total");
  EXPECT_TRUE(holds(guesses("add --arg howMany=1000"), "--block 256x1 --buffer a=1000"));
  EXPECT_TRUE(holds(guesses("byValue --size 7x3"), "--arg to.width=7 --arg to.height=3 --buffer to.elements=21"));
  EXPECT_EQ(valueOf(run("byValue --arg gain=0.5f"), "to.elements", 1), 23.5);
  EXPECT_TRUE(holds(guesses("square"), "--buffer m=81 --arg N=9"));
  EXPECT_TRUE(holds(guesses("cube --size 5x4x3"), "--buffer cells=60 --arg nx=5 --arg ny=4 --arg nz=3"));
  EXPECT_TRUE(holds(guesses("invert"), "--arg numCols=9 --arg numRows=5"));
  EXPECT_EQ(valueOf(run("invert"), "image", 1), 255 - 47);
  EXPECT_TRUE(holds(guesses("histogram --allow missed"), "--buffer hist=256"));
  EXPECT_TRUE(holds(guesses("spills"), "--shared 128"));
  EXPECT_EQ(valueOf(run("fillTable --grid 2"), "table", 15), 15);
  EXPECT_EQ(run("hello --grid 1 --block 2").kernel->result.printed, "hello from 0\nhello from 1\n");

  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --arg n=3"), "It has: a, total, b, howMany"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --arg a=3"), "a is a pointer"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --buffer howMany=3"), "is not a pointer"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --arg howMany=1.5"), "no value for int howMany"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --buffer a=0"), "from 1 to"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry cube --size 2000000000x2000000000x9"), "With --size"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --output c"), "no buffer \"c\""));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry add --grid 999999999"), "too large"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry jagged"), "points to pointers"));
  EXPECT_TRUE(holds(complaintOf(assorted(), "--entry textured"), "44"));
}

TEST(KernelParameters, AKernelThatGoesByItsRankInTheGridGetsAFlatLaunch) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("rank.cu", R"(#include <cooperative_groups.h>
  __global__ void inBlock(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + cooperative_groups::this_thread_block().thread_rank();
    if (i < n) out[i] = i;
  }
  __global__ void number(int* out, int n) {
    const int i = cooperative_groups::this_grid().thread_rank();
    if (i < n) out[i] = i;
  })");
  for (const std::string entry : {"number", "inBlock"}) {
    const Trace trace = launch(file, "--entry " + entry);
    EXPECT_EQ(codesOf(trace), "");
    EXPECT_EQ(trace.kernel->binding.buffers[0].count(), 45);
    EXPECT_EQ(valueOf(trace, "out", 44), 44);
  }
}

TEST(KernelParameters, RowsOfADeclaredLengthGiveTheSizeAndOtherConstantsAreAskedFor) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write(
      "fixed.cu", R"(#define XY int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y
  __global__ void whole(float a[20][20]) { XY; if (x < 20 && y < 20) a[y][x] = 1; }
  __global__ void part(float a[][20], int n) { XY; if (x < n && y < n) a[y][x] = 1; }
  __global__ void flat(float* a) { XY; if (x < 20 && y < 20) a[y * 20 + x] = 1; }
  __global__ void swapped(float* a, int w, int h) { XY; if (x < h && y < h) a[y * w + x] = 1; }
  __global__ void tight(float* a, int w, int h) { XY; if (x < w - 1 && y < h) a[y * w + x] = 1; })");
  EXPECT_EQ(codesOf(launch(file, "--entry whole")), "");
  EXPECT_EQ(launch(file, "--entry whole").kernel->binding.buffers[0].count(), 400);
  EXPECT_EQ(codesOf(launch(file, "--entry part")), "");
  EXPECT_TRUE(holds(messagesOf(launch(file, "--entry flat")), "The kernel takes no size, so gridlens assumes 9x5"));
  EXPECT_EQ(codesOf(launch(file, "--entry flat --size 20x20")), "");
  EXPECT_TRUE(holds(messagesOf(launch(file, "--entry swapped")), "width and height swapped"));
  EXPECT_TRUE(holds(messagesOf(launch(file, "--entry tight")), "Only 8x5 of 9x5 is written"));
}

TEST(KernelParameters, TheSizesOfAMatrixProductAreToldApartByTheirUse) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("product.cu", R"(#define PRODUCT(name, rows, inner, columns) \
  __global__ void name(const float* a, const float* b, float* c, int m, int n, int k) { \
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; \
    if (x >= columns || y >= rows) return; \
    float sum = 0; \
    for (int j = 0; j < inner; ++j) sum += a[y * inner + j] * b[j * columns + x]; \
    c[y * columns + x] = sum; \
  }
  PRODUCT(mkn, m, k, n) PRODUCT(mnk, m, n, k) PRODUCT(nmk, n, m, k))");
  for (const std::string entry : {"mkn", "mnk", "nmk"}) {
    EXPECT_EQ(messagesOf(launch(file, "--size 70x5 --entry " + entry)), "") << entry;
  }
}

TEST(KernelParameters, AColourImageIsRecognisedByItsAccessesUnlessItsSizeIsGiven) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("grey.cu", R"(__global__ void grey(char* Pout, char* Pin, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * width + x;
    if (x < width && y < height) Pout[i] = Pin[3 * i] + Pin[3 * i + 1] + Pin[3 * i + 2];
  })");
  EXPECT_EQ(codesOf(launch(file)), "");
  EXPECT_EQ(launch(file).kernel->binding.buffers[1].count(), 135);
  EXPECT_EQ(codesOf(launch(file, "--grid floor")), "missed");
  EXPECT_EQ(codesOf(launch(file, "--buffer Pin=45")), "out_of_bounds");
}

TEST(KernelFindings, FollowBytesThreadsAndFaults) {
  REQUIRE_NVCC();
  EXPECT_EQ(codesOf(run("histogram")), "");
  EXPECT_EQ(codesOf(run("accelerate")), "");
  EXPECT_EQ(codesOf(run("accelerate --grid 1")), "missed");
  EXPECT_TRUE(holds(messagesOf(run("racySum")), "Use an atomic"));
  EXPECT_EQ(codesOf(run("racySum --allow duplicate")), "");
  EXPECT_TRUE(holds(messagesOf(run("halves")), "In 45 of them, only some of the 8 bytes"));
  EXPECT_EQ(codesOf(run("sharesElements --grid 12")), "");
  EXPECT_EQ(codesOf(run("twice")), "");
  EXPECT_EQ(codesOf(run("wide --size 44x1")), "");
  EXPECT_TRUE(holds(messagesOf(run("wide --size 45x1")), "writes out[44…47], but out has 45 elements"));
  EXPECT_TRUE(holds(messagesOf(run("add --block 4x2")), "never reads that axis"));
  EXPECT_TRUE(holds(messagesOf(run("add --grid floor")), "The grid is short"));
  EXPECT_EQ(codesOf(run("endless --grid 1 --block 1")), "step_limit");
  EXPECT_EQ(codesOf(run("askew --grid 1 --allow missed")), "misaligned");
  EXPECT_TRUE(holds(messagesOf(run("spills --shared 0")), "assorted.cu:39"));
  EXPECT_TRUE(holds(messagesOf(run("asserts --size 8x1")), "thread (3, 0) of block (0, 0), at assorted.cu:43"));

  const Trace wide = run("wide --size 44x1 --grid 2");
  EXPECT_EQ(wide.record(10).index, 40);
  EXPECT_EQ(wide.accessesOf(10).at(0).bytes, 16);
  EXPECT_EQ(wide.recording->placesOfBlock(wide, 1, 4096).size(), 44 - 32);
  EXPECT_FALSE(wide.record(11).placed());
  EXPECT_EQ(wide.record(11).state(), ThreadState::idle);

  const Trace reads = run("add --reads 0 --grid 1");
  EXPECT_EQ(analyse(reads).coverage.covered, 8);
  EXPECT_TRUE(holds(messagesOf(reads), "37 elements of"));
}

constexpr const char* kCopyPtx = R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry copy(.param .u64 from, .param .u64 to, .param .u32 count)
{
  .reg .pred %p;
  .reg .b32 %r<6>;
  .reg .b64 %rd<6>;
  ld.param.u64 %rd1, [from];
  ld.param.u64 %rd2, [to];
  ld.param.u32 %r1, [count];
  mov.u32 %r2, %ctaid.x;
  mov.u32 %r3, %ntid.x;
  mov.u32 %r4, %tid.x;
  mad.lo.s32 %r2, %r2, %r3, %r4;
  setp.ge.s32 %p, %r2, %r1;
  @%p ret;
  mul.wide.s32 %rd3, %r2, 4;
  add.s64 %rd4, %rd1, %rd3;
  add.s64 %rd5, %rd2, %rd3;
  ld.global.u32 %r5, [%rd4];
  st.global.u32 [%rd5], %r5;
  ret;
}
)";

TEST(PtxFiles, TakeParametersByPositionAndSizesInBytes) {
  const Scratch folder;
  const Path file = folder.write("copy.ptx", kCopyPtx);
  EXPECT_EQ(codesOf(launch(file)), "");
  EXPECT_EQ(valueOf(launch(file), "1", 1), 47);
  const Trace trace = launch(file, "--size 10x1 --buffer 0=36 --buffer 1=40 --arg 2=10 --output 1");
  EXPECT_EQ(analyse(trace).coverage.covered, 10);
  EXPECT_TRUE(holds(messagesOf(trace), "at copy.ptx:21 it reads 0[9]"));
}

TEST(PtxFiles, GradeAndTraceFromTheCommandLine) {
  const Scratch folder;
  const std::string file = utf8(folder.write("copy.ptx", kCopyPtx));
  const auto command = [&](const char* line) {
    Flags flags = flagsOf(line);
    flags.insert(flags.end(), {"--engine", "cpu", "--kernel", file});
    return runGridlens(flags);
  };
  EXPECT_EQ(command("report").status, 0);
  EXPECT_EQ(command("report --grid floor").status, 1);
  EXPECT_EQ(command("report --grid floor --allow missed").status, 0);
  EXPECT_EQ(command("report --arg 7=1").status, 2);
  EXPECT_TRUE(holds(command("report --json").out, "\"result\":null"));
  EXPECT_TRUE(command("trace --size 1x1 --block 2")
                  .out.ends_with("0,0,0,0,0,0,0,0,0,0,valid,0,load,4,21,1\n0,0,0,0,0,0,0,0,0,0,valid,1,store,4,22,1\n0,"
                                 "0,0,1,0,0,1,,,,idle,,,,,\n"));
}

TEST(KernelScenes, SurviveAFileAndACommandLine) {
  const Scratch folder;
  const Path file = folder.write("my \"copy\".ptx", kCopyPtx);
  for (const char* flags : {"", "--block 4x2",
                            "--size 4x3x2 --entry k<int,2> --buffer a=3*n --buffer b=4 --arg s=0.5 "
                            "--output a --reads b --shared 64 --allow missed,duplicate"}) {
    const Scene scene = sceneOf(file, flagsOf(flags));
    saveScene(scene, folder / "scene.toml");
    EXPECT_TRUE(loadScene(folder / "scene.toml") == scene) << flags;
    EXPECT_TRUE(applyOptions({}, optionsOf(scene)) == scene) << flags;
  }
  saveScene(exampleScene("transpose"), folder / "scene.toml");
  EXPECT_TRUE(loadScene(folder / "scene.toml") == exampleScene("transpose"));
}

}  // namespace
}  // namespace gridlens::test
