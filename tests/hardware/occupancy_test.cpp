#include <gtest/gtest.h>

#include "app/base/error.h"
#include "app/model/hardware/wording.h"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace gridlens {
namespace {

TEST(Occupancy, AgreesWithThePublishedAnswersForVolta) {
  const Multiprocessor volta = parseMultiprocessor("7.0");
  EXPECT_EQ(summaryOf(occupancyOf(volta, 128, {37})).english(),
            "12 blocks on one SM: 48 warps, 1536 threads, 75% occupancy.");
  EXPECT_EQ(summaryOf(occupancyOf(volta, 320, {37})).english(),
            "4 blocks on one SM: 40 warps, 1280 threads, 63% occupancy.");
  EXPECT_EQ(limitOf(occupancyOf(volta, 320, {37})).english(), "Limited by registers.");
}

TEST(Occupancy, AgreesWithAnH100) {
  for (const auto& [threads, blocks] :
       {std::pair(8, 32), {32, 32}, {64, 32}, {96, 21}, {100, 16}, {256, 8}, {768, 2}, {1024, 2}}) {
    EXPECT_EQ(occupancyOf(defaultArchitecture(), threads, {}).blocks, blocks) << threads;
  }
}

TEST(Occupancy, AMadeUpSmDividesPlainly) {
  const Multiprocessor sm = parseMultiprocessor("threads=1536, blocks=8, registers=16384, shared=16384");
  EXPECT_EQ(occupancyOf(sm, 64, {10}).threads, 512);
  EXPECT_EQ(occupancyOf(sm, 512, {10}).fraction, 1);
  EXPECT_EQ(occupancyOf(sm, 512, {11}).blocks, 2);
  EXPECT_EQ(occupancyOf(sm, 200, {1}).blocks, 7);
  EXPECT_EQ(limitOf(occupancyOf(sm, 64, {1, 5000})).english(), "Limited by shared memory.");
  EXPECT_EQ(occupancyOf(parseMultiprocessor("threads=2048"), 1, {255, 1 << 30}).blocks, 2048);
}

TEST(Occupancy, NothingFitsWhenABlockAsksTooMuch) {
  EXPECT_EQ(occupancyOf(defaultArchitecture(), INT64_MAX, {}).blocks, 0);
  EXPECT_EQ(limitOf(occupancyOf(defaultArchitecture(), 1024, {65})).english(),
            "The launch would fail: it is ruled out by registers.");
}

TEST(Multiprocessor, ParsesWhatPeopleTypeAndRefusesTheRest) {
  for (const char* text : {"8.6", "86", "SM_86", " ８.６ "}) EXPECT_EQ(parseMultiprocessor(text).capability, "8.6");
  for (const char* text : {"10.3", "threads=64,shared=9"}) EXPECT_EQ(textOf(parseMultiprocessor(text)), text);
  for (const char* text : {"", "3.5", "=", "threads=0", "threads=x", "blocks=8", "threads=64,warps=2"}) {
    EXPECT_THROW(parseMultiprocessor(text), BadInput) << text;
  }
}

#if __has_include(<cuda_occupancy.h>)
// Nothing for an architecture that is newer than the toolkit.
std::optional<cudaOccResult> askToolkit(const Multiprocessor& sm, int threads, KernelNeeds needs) {
  cudaOccDeviceProp device;
  device.computeMajor = std::stoi(sm.capability);
  device.computeMinor = sm.capability.back() - '0';
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = static_cast<int>(sm.threads);
  device.regsPerBlock = static_cast<int>(sm.registersPerBlock());
  device.regsPerMultiprocessor = static_cast<int>(sm.registers);
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = kSharedBytesWithoutOptIn;
  device.sharedMemPerMultiprocessor = sm.sharedBytes;
  device.sharedMemPerBlockOptin = sm.sharedBytesPerBlock();
  device.reservedSharedMemPerBlock = sm.reservedSharedBytes;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = static_cast<int>(needs.registers);
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  const cudaOccError status =
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, needs.sharedBytes);
  if (status == CUDA_OCC_ERROR_UNKNOWN_DEVICE) return std::nullopt;
  EXPECT_EQ(status, CUDA_OCC_SUCCESS);
  return result;
}

TEST(Occupancy, AgreesWithTheToolkitOverASweep) {
  int architecturesCompared = 0;
  for (const Multiprocessor& sm : architectures()) {
    if (!askToolkit(sm, 32, {})) continue;
    ++architecturesCompared;
    const Count most = sm.sharedBytes - sm.reservedSharedBytes;
    for (const Count shared : std::vector<Count>{0, 1, 2945, 7000, 20000, 49152, 49153, most, most + 1}) {
      for (Count registers = 0; registers <= kMostRegistersPerThread; registers += 5) {
        for (int threads = 1; threads <= 1024; threads += 11) {
          const Occupancy ours = occupancyOf(sm, threads, {registers, shared});
          const cudaOccResult theirs = askToolkit(sm, threads, {registers, shared}).value_or(cudaOccResult());
          const auto limits = [](int blocks) { return blocks == INT_MAX ? kUnlimited : blocks; };
          const std::array<Count, 4> expected{theirs.blockLimitWarps, theirs.blockLimitBlocks,
                                              limits(theirs.blockLimitRegs), limits(theirs.blockLimitSharedMem)};
          ASSERT_EQ(std::pair(ours.blocks, ours.blocksByResource),
                    std::pair(Count{theirs.activeBlocksPerMultiprocessor}, expected))
              << sm.capability << ": " << threads << " threads, " << registers << " registers, " << shared << " bytes";
        }
      }
    }
  }
  EXPECT_GE(architecturesCompared, 8);
}
#else
TEST(Occupancy, AgreesWithTheToolkitOverASweep) { GTEST_SKIP() << "This build has no cuda_occupancy.h."; }
#endif

}  // namespace
}  // namespace gridlens
