#include "app/view/backdrop.h"
#include "app/view/focus_text.h"
#include "app/view/legend.h"
#include "app/view/mapping.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

constexpr std::string_view kIdleKernels = R"(
#define XY int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
__global__ void image(float* out, int width, int height) { XY if (x < width && y < height) out[y * width + x] = 1; }
__global__ void crossed(float* out, int width, int height) { XY if (y < width && x < height) out[x * width + y] = 1; }
__global__ void inner(float* out, int width, int height) {
  XY if (x > 0 && y > 0 && x < width - 1 && y < height - 1) out[y * width + x] = 1;
}
__global__ void stride(float* out, int width, int height) { XY if (x < width && y < height) out[y * height + x] = 1; }
__global__ void tiled(const float* in, float* out, int width, int height) {
  __shared__ float tile[2][4];
  XY tile[threadIdx.y][threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (x < width && y < height) out[y * width + x] = tile[0][3 - threadIdx.x];
}
__global__ void flat(float* out, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width * height) out[i] = 1;
}
__global__ void scattered(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i * 3 % n] = 1;
}
__global__ void tally(int* out, int n) { atomicAdd(&out[threadIdx.x % n], 1); }
__global__ void unguarded(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void reversed(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i];
})";

class IdleThreads : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_NVCC(); }

  // The map, with # for covered, m for missed, . for idle and i for a missed element at which an idle thread stands.
  std::string mapOf(const std::string& flags) {
    result.emplace(launch(file, flags));
    const Maps& maps = result->maps;
    std::string text;
    for (Count y = 0; y < maps.layout.size().y; ++y) {
      for (Count x = 0; x < maps.layout.size().x; ++x) {
        const char look = " _.#sDwmO"[maps.coverage().looks.at(0, x, y)];
        text += look == 'm' && maps.firstOwner({x, y}) ? 'i' : look;
      }
      text += '/';
    }
    return text;
  }
  DrawContext context() const { return {*result, paletteOf(Theme::light), Language::english(), 10}; }
  std::string legend() const {
    std::string text;
    for (const LegendEntry& entry : coverageLegend(context())) text += entry.text.english() + "; ";
    return text;
  }

  Scratch scratch;
  Path file = scratch.write("idle.cu", std::string(kIdleKernels));
  std::optional<LaunchResult> result;
};

TEST_F(IdleThreads, StandWhereTheActiveOnesShowThatTheyWould) {
  EXPECT_EQ(mapOf("--entry image --size 5x3 --block 4x2"), "#####.../#####.../#####.../......../");
  EXPECT_EQ(legend(), "15 valid threads; 17 idle threads; ");
  const Focus focus = resolve(*result, Target::cell({6, 3})).value_or(Focus());
  EXPECT_EQ(focus.thread.value_or(Visitor()).id, 3 * 8 + 6);
  EXPECT_EQ(focus.thread.value_or(Visitor()).record.index, 3 * 5 + 6);
  EXPECT_EQ(mapOf("--entry crossed --size 3x5 --block 4x2 --grid 2x2"), "###./###./###./###./###./..../..../..../");
  EXPECT_EQ(mapOf("--entry inner --size 7x5 --block 4x3"), "iiiiiii./i#####i./i#####i./i#####i./iiiiiii./......../");
  EXPECT_EQ(mapOf("--entry flat --size 5x3 --block 8 --grid 3"), "#####/#####/#####/...../.... /");
}

TEST_F(IdleThreads, WhatAtomicsUpdateIsNotCalledWrittenOnce) {
  mapOf("--entry tally --size 4x1 --block 16 --buffer out=4");
  EXPECT_TRUE(legend().starts_with("4 elements updated; ")) << legend();
}

TEST_F(IdleThreads, WithoutAGuardStandPastTheEndOfAnArray) {
  EXPECT_EQ(mapOf("--entry unguarded --size 6x1 --block 4"), "######OO/");
}

TEST_F(IdleThreads, HelpersOfATileStandPastTheEdgeLikeThem) {
  EXPECT_EQ(mapOf("--entry tiled --size 5x3 --block 4x2"), "#####.../#####.../#####.../......../");
  EXPECT_EQ(legend(), "15 elements written once; 17 threads past the edge; ");
  const Focus focus = resolve(*result, Target::cell({6, 3})).value_or(Focus());
  EXPECT_EQ(threadSummary(result->trace, focus.thread.value_or(Visitor())).english(),
            "block (1, 1) · thread (2, 1) · flat id 30 · only helps its block");
}

TEST_F(IdleThreads, StayOffTheMapWhereNothingShowsTheirPlaces) {
  EXPECT_EQ(mapOf("--entry scattered --size 10x1 --block 4"), "##########/");
  EXPECT_EQ(legend(), "10 valid threads; 2 idle threads, not on this map; ");
  EXPECT_EQ(mapOf("--entry tiled --size 3x1 --block 4x2 --grid 0"), "mmm/");
  mapOf("--entry stride --size 5x3 --block 4x2");
  EXPECT_TRUE(holds(legend(), "17 idle threads, not on this map"));
}

TEST_F(IdleThreads, OfATransposeLieOnItsOutput) {
  const Path copies = scratch.write("copies.cu", R"(
#define XY int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
__global__ void straight(const unsigned char* in, unsigned char* out, int width, int height) {
  XY out[y * width + x] = in[y * width + x];
}
__global__ void turned(const unsigned char* in, unsigned char* out, int width, int height) {
  XY out[x * height + y] = in[y * width + x];
})");
  result.emplace(launch(copies, "--entry straight --size 32x32 --block 8x8 --input sunrise"));
  EXPECT_EQ(usualBackdrop(context()), Backdrop::input);
  result.emplace(launch(copies, "--entry turned --size 32x32 --block 8x8 --input sunrise"));
  EXPECT_EQ(usualBackdrop(context()), Backdrop::output);
}

TEST_F(IdleThreads, HaveNoLineInTheMappingOfReads) {
  mapOf("--entry reversed --size 6x1 --block 4 --reads in");
  const std::shared_ptr<const Mapping> mapping = mappingOf(context());
  std::string lines;
  for (const auto& [thread, element] : mapping->lines)
    lines += std::to_string(mapping->threads[thread].id) + ">" + std::to_string(mapping->elements[element].index) + " ";
  EXPECT_EQ(lines, "0>5 1>4 2>3 3>2 4>1 5>0 ");
  EXPECT_EQ(mapping->threads.size(), 8U);
}

}  // namespace
}  // namespace gridlens::test
