#include "app/base/text.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

Path splits() { return sourceFolder() / "tests/kernel/cases/splits.cu"; }
Trace launchSplit(const std::string& flags) { return launch(splits(), "--entry " + flags); }

// "grid, block: buffer sizes" of a launch that must be clean, and that its listed guesses must give again.
std::string guessed(const std::string& flags) {
  const auto describe = [](const Binding& binding) {
    std::string text = sizeText(binding.grid) + ", " + sizeText(binding.block) + ":";
    for (const Buffer& buffer : binding.buffers) text += " " + std::to_string(buffer.count());
    return text;
  };
  const Trace trace = launchSplit(flags);
  const KernelLaunch& first = *trace.kernel;
  EXPECT_EQ(messagesOf(trace), "") << flags;
  const Trace again = launchSplit(flags + " " + join(inferredFlags(trace.scene, *first.signature, first.binding), " "));
  EXPECT_EQ(describe(again.kernel->binding), describe(first.binding)) << flags;
  return describe(first.binding);
}

TEST(WorkSplits, TheLaunchFitsTheIndicesThatAKernelReads) {
  REQUIRE_NVCC();
  EXPECT_EQ(guessed("addOnce"), "1x1, 1x1: 1 1 1");
  EXPECT_EQ(guessed("serial"), "1x1, 1x1: 45");
  EXPECT_EQ(guessed("byThread"), "1x1, 45x1: 45");
  EXPECT_EQ(guessed("byThread --grid 1"), "1x1, 45x1: 45");
  EXPECT_EQ(guessed("byThread2D"), "1x1, 9x9: 81");
  EXPECT_EQ(guessed("byThreadStrided --size 5000x1"), "1x1, 256x1: 5000");
  EXPECT_EQ(guessed("byBlock"), "45x1, 1x1: 45");
  EXPECT_EQ(guessed("rowIsBlockY"), "3x9, 4x1: 81");
  EXPECT_EQ(guessed("count"), "6x1, 8x1: 1");
  EXPECT_EQ(guessed("indexInCall"), "6x1, 8x1: 45");
  EXPECT_EQ(guessed("blockInCall"), "6x1, 8x1: 45");
  EXPECT_EQ(guessed("byThreadAloud"), "1x1, 45x1: 45");
}

TEST(WorkSplits, RowsAndColumnsSizeTheGridAndTheVectors) {
  REQUIRE_NVCC();
  EXPECT_EQ(guessed("blockPerRow --size 70x45 --block 32"), "45x1, 32x1: 3150 70");
  EXPECT_EQ(guessed("blockIsRow"), "5x1, 9x1: 45");
  EXPECT_EQ(guessed("rowSums --size 70x45 --block 32"), "2x1, 32x1: 3150 45");
  EXPECT_EQ(guessed("columnSums --size 70x45 --block 32"), "3x1, 32x1: 3150 70");
  EXPECT_EQ(guessed("squareRowSums"), "2x1, 8x1: 81 9");
  EXPECT_EQ(guessed("squareColumns"), "2x1, 8x1: 81 81");
  EXPECT_EQ(guessed("mirror"), "6x1, 8x1: 45 45");
  EXPECT_EQ(guessed("lookUp"), "6x1, 8x1: 45 45 256");
  EXPECT_EQ(guessed("product --arg widthA=7"), "3x3, 4x2: 35 63 45");
}

TEST(WorkSplits, HideNoMistake) {
  REQUIRE_NVCC();
  EXPECT_EQ(codesOf(launchSplit("racyCount")), "race duplicate");
  EXPECT_EQ(codesOf(launchSplit("serialOverruns")), "out_of_bounds");
  EXPECT_TRUE(
      holds(messagesOf(launchSplit("noThreadIdxY")), "never reads threadIdx.y, so a block's 2 threads along y"));
  EXPECT_EQ(codesOf(launchSplit("guardIsWidth")), "missed");
  EXPECT_TRUE(holds(messagesOf(launchSplit("rowsUnguarded")), "No guard stops a thread"));
  EXPECT_EQ(codesOf(launchSplit("rowsGuardedByCols")), "out_of_bounds");
  EXPECT_EQ(codesOf(launchSplit("allWriteRowSum")), "race duplicate");
  EXPECT_EQ(codesOf(launchSplit("rowSums --size 70x45 --block 32 --grid floor")), "missed");
}

TEST(WorkSplits, AMissingBlockIdxIsNotedAndFailsAChosenLaunch) {
  REQUIRE_NVCC();
  const auto report = runGridlens({"report", "--engine", "cpu", "--kernel", utf8(splits()), "--entry", "byThread"});
  EXPECT_TRUE(holds(report.out, "never reads blockIdx, so it gets one block"));
  for (const std::string flags : {"--size 1000x1 --block 256", "--size 2000x1", "--grid 2"}) {
    EXPECT_TRUE(holds(messagesOf(launchSplit("byThread " + flags)), "does not depend on blockIdx.x")) << flags;
  }
}

}  // namespace
}  // namespace gridlens::test
