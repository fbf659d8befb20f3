#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

Trace launchSource(std::string_view source, std::string_view flags) {
  const Scratch folder;
  return launch(folder.write("k.cu", source), flags);
}

TEST(CourseFeatures, TilesOfMoreThanAWarp) {
  REQUIRE_NVCC();
  const Trace trace = launchSource(R"(#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void k(int* out) {
  __shared__ int mirrored[256];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  mirrored[threadIdx.x ^ 63] = i;
  tile.sync();
  out[i] = cg::reduce(tile, mirrored[threadIdx.x], cg::plus<int>()) + 100000 * tile.shfl(i, 40);
})",
                                   "--size 512x1 --block 256");
  EXPECT_EQ(codesOf(trace), "");
  EXPECT_EQ(valueOf(trace, "out", 0), 2016 + 100000 * 40);
  EXPECT_EQ(valueOf(trace, "out", 330), 2016 + 64 * 320 + 100000 * 360);
}

TEST(CourseFeatures, VectorAtomics) {
  REQUIRE_NVCC();
  const Trace trace = launchSource(R"(__global__ void k(float* out) {
  atomicAdd(reinterpret_cast<float4*>(out), make_float4(1, 2, 3, 4));
  const float2 old = atomicAdd(reinterpret_cast<float2*>(out + 4), make_float2(1, 10));
  atomicAdd(out + 6, old.y);
})",
                                   "--size 7x1 --block 4 --grid 1 --buffer out=7");
  EXPECT_EQ(codesOf(trace), "");
  for (Count i = 0; const double wanted : {4, 8, 12, 16, 4, 40, 60}) EXPECT_EQ(valueOf(trace, "out", i++), wanted);
}

TEST(CourseFeatures, CurandsDeviceFunctions) {
  REQUIRE_NVCC();
  const Trace trace = launch(sourceFolder() / "tests/kernel/cases/random.cu", "--size 256x1 --block 128");
  EXPECT_EQ(codesOf(trace), "");
  double sum = 0;
  for (Count i = 0; i < 256; ++i) sum += valueOf(trace, "out", i);
  EXPECT_NEAR(sum / 256, 0.5, 0.06);
  EXPECT_NE(valueOf(trace, "out", 0), valueOf(trace, "out", 1));
}

TEST(CourseFeatures, AFileWhoseMainAloneUsesCublas) {
  REQUIRE_NVCC();
  const Trace trace = launchSource(R"(#include <cublas_v2.h>
static cublasHandle_t handle;
__global__ void k(float* out) { out[threadIdx.x] = 2; }
int main() { return cublasCreate(&handle); })",
                                   "--size 8x1");
  EXPECT_EQ(valueOf(trace, "out", 7), 2);
}

TEST(CourseFeatures, PrintfsResultAndSpecialRegisters) {
  REQUIRE_NVCC();
  const Trace trace = launchSource(R"(#include <cstdio>
__global__ void k(unsigned* out) {
  out[0] = printf("%d%% of %5.1f, %s\n", 1, 2.0, "x");
  out[1] = printf("none\n");
  unsigned before, after;
  unsigned long long grid;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(before));
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(after));
  asm("mov.u64 %0, %%gridid;" : "=l"(grid));
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(out[2]));
  out[3] = after > before;
  out[4] = grid;
})",
                                   "--size 5x1 --block 1 --grid 1 --buffer out=5 --shared 300");
  EXPECT_EQ(trace.kernel->result.printed, "1% of   2.0, x\nnone\n");
  for (Count i = 0; const double wanted : {3, 0, 384, 1, 1}) EXPECT_EQ(valueOf(trace, "out", i++), wanted);
}

TEST(CourseFeatures, NewerGpusInstructionsGiveWhatOlderOnesDid) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("k.cu", R"(#include <cuda_pipeline.h>
__global__ void k(const uint4* in, uint4* out) {
  __shared__ uint4 staged[32];
  const int i = threadIdx.x;
  __pipeline_memcpy_async(staged + i, in + i, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  const unsigned a = staged[i].x * 77777777, b = staged[i].z * 99999989, c = staged[i].y * 123456789 + staged[i].w;
  out[i] = {__vadd2(a, b) ^ __vsub2(a, c), __vmaxs2(a, b) ^ __vminu2(a, c), __vimax_s16x2_relu(a, b), __viaddmin_s16x2_relu(a, b, c)};
})");
  const auto outputFor = [&](const std::string& arch) {
    const Buffer out = launch(file, "--size 32x1 --block 32 --arch " + arch).buffers.at(1);
    return std::vector(out.values.get(), out.values.get() + out.bytes());
  };
  EXPECT_EQ(outputFor("9.0"), outputFor("7.5"));
  EXPECT_LT(std::ranges::count(outputFor("9.0"), 0), 256);
}

TEST(CourseFeatures, ConstantDataIsFilledOrWarnedOf) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("k.cu", R"(__constant__ float mask[2][2], unused[4];
__constant__ int zeros[4] = {0}, ones[4] = {1, 1, 1, 1};
__global__ void k(float* out, int n) {
  const int i = threadIdx.x;
  out[i] = mask[i / 2][i % 2] + zeros[i] + ones[i];
})");
  const Trace unfilled = launch(file, "--size 4x1 --block 4");
  EXPECT_EQ(codesOf(unfilled), "unfilled_constant");
  EXPECT_TRUE(holds(messagesOf(unfilled), "data mask. The kernel reads it at k.cu:5"));
  const Trace listed = launch(file, "--size 4x1 --block 4 --arg mask=0.5f,-2,3,n=4");
  EXPECT_EQ(codesOf(listed), "");
  for (Count i = 0; const double wanted : {1.5, -1.0, 4.0, 1.0}) EXPECT_EQ(valueOf(listed, "out", i++), wanted);
  EXPECT_EQ(valueOf(launch(file, "--size 4x1 --block 4 --arg mask=7"), "out", 3), 8);
  EXPECT_TRUE(holds(complaintOf(file, "--arg mask=1,2,3,4,5"), "holds 4 numbers, not 5"));
  EXPECT_TRUE(holds(complaintOf(file, "--arg zeros=0.5"), "no value for int zeros"));
}

}  // namespace
}  // namespace gridlens::test
