#include <gtest/gtest.h>

#include "app/checks/analysis.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

struct Limit {
  const char* at;
  const char* past;
  const char* words;
};

TEST(Limits, CudaRefusesOnePastEachOfItsOwn) {
  for (const Limit& limit : {Limit{"block 1024", "block 1025", "1024"},
                             {"block 32x32", "block 32x32x2", "2048"},
                             {"block 1x1x64", "block 1x1x65", "blockDim.z = 65"},
                             {"grid 2147483647", "grid 2147483648", "gridDim.x = 2147483648"},
                             {"grid 1x65535", "grid 1x65536", "gridDim.y = 65536"},
                             {"grid 1x1x65535", "grid 1x1x65536", "gridDim.z = 65536"},
                             {"grid 1x1", "grid 0x1", "gridDim.x = 0"},
                             {"grid 1x1", "grid 1x0", "gridDim.y = 0"},
                             {"grid 1x1x1", "grid 1x1x0", "gridDim.z = 0"}}) {
    EXPECT_FALSE(refusalOf(sceneOf(limit.at))) << limit.at;
    const Trace trace = onCpu(sceneOf(limit.past));
    const Analysis analysis = analyse(trace);
    EXPECT_EQ(trace.threads, 0);
    EXPECT_EQ(analysis.coverage.missed.count, 45);
    ASSERT_EQ(analysis.findings.size(), 1U);
    EXPECT_EQ(analysis.findings[0].code, FindingCode::launchRefused);
    EXPECT_CONTAINS(analysis.findings[0].why.english(), limit.words);
  }
}

TEST(Limits, OnePastEachOfOursIsBadInput) {
  for (const Limit& limit :
       {Limit{"pitch 9", "pitch 8", "below the width"},
        {"size 8192x8192", "size 8193x8192", "67,108,864"},
        {"size 1x1 pitch 67108864", "size 1x1 pitch 67108865", "67,108,864"},
        {"block 1 grid 134217728", "block 1 grid 134217729", "134,217,728 threads"},
        {"size 8192x8192 coords stride grid 1x1x2", "size 8192x8192 coords stride grid 1x1x3", "writes"},
        {"block 1 coords grid-dim grid 46341", "block 1 coords grid-dim grid 46342", "x could reach"},
        {"size 1x1 block 1 coords grid-dim grid 1x46341", "size 1x1 block 1 coords grid-dim grid 1x46342", "y could"},
        {"size 67108864x1 block 1 grid 67108864x1", "size 67108864x1 block 1 grid 1x33", "index could reach"},
        {"size 67108864x1 block 1 grid 1x32", "size 67108864x1 block 1 grid 1x33", "2,147,483,648"}}) {
    EXPECT_NO_THROW(validate(sceneOf(limit.at))) << limit.at;
    EXPECT_CONTAINS(complaintOf([&] { onCpu(sceneOf(limit.past)); }), limit.words);
  }
}

TEST(Limits, ZeroSizesAreBadInput) {
  Scene empty;
  empty.height = 0;
  EXPECT_THROW(onCpu(empty), BadInput);
  Scene threadless;
  threadless.block.y = 0;
  EXPECT_THROW(onCpu(threadless), BadInput);
}

TEST(Limits, ARefusedLaunchOfAnySizeIsAResult) {
  for (const char* coords : {"xy", "flat"}) {
    const Trace trace = onCpu(
        sceneOf(std::string("size 2147483647x2147483647 block 4294967295x4294967295x4294967295 coords ") + coords));
    EXPECT_EQ(trace.buffers[kOutputBuffer].values, nullptr);
    EXPECT_EQ(analyse(trace).coverage.missed.count, Count{INT32_MAX} * INT32_MAX);
  }
}

TEST(Limits, RecordsHoldTheLastThreadOfEachAxis) {
  for (const char* options : {"block 1024 grid 1", "block 1x1024 grid 1", "block 1x1x64 grid 1", "block 1 grid 1x65535",
                              "block 1 grid 1x1x65535"}) {
    const Trace trace = onCpu(sceneOf(options));
    const Record last = trace.record(trace.records - 1);
    EXPECT_EQ(flatten(last.block(), trace.grid), volume(trace.grid) - 1) << options;
    EXPECT_EQ(flatten(last.thread(), trace.block), trace.threadsPerBlock() - 1) << options;
  }
}

}  // namespace
}  // namespace gridlens::test
