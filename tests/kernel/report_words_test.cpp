#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

constexpr const char* kWordedKernel = R"(__global__ void k(int* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) sums[i] = i;
}
)";

std::string reportOn(const std::string& source, std::string_view flags) {
  const Scratch folder;
  Flags arguments = flagsOf(flags);
  arguments.insert(arguments.begin(), {"report", utf8(folder.write("k.cu", source))});
  return runGridlens(arguments).out;
}

TEST(ReportWords, OfferABlockThatAPersonWouldChoose) {
  REQUIRE_NVCC();
  const std::string report = reportOn(kWordedKernel, "--size 1536x1 --block 1536 --grid 1");
  EXPECT_TRUE(holds(report, "--grid ceil --block 256x1"));
  EXPECT_FALSE(holds(report, "pixel"));
}

TEST(ReportWords, SayWhatWasGuessed) {
  REQUIRE_NVCC();
  const std::string guessed = reportOn(kWordedKernel + std::string("int main() {}"), "--size 10x1 --block 4");
  EXPECT_TRUE(holds(guessed, "its own launch was not used"));
  EXPECT_TRUE(holds(guessed, "This rests on a guess: sums has 10 elements, n = 10, grid 3x1."));
  const std::string given = reportOn(kWordedKernel, "--block 4 --grid 3 --arg n=10 --buffer sums=10");
  EXPECT_TRUE(holds(given, "outside a buffer"));
  EXPECT_FALSE(holds(given, "guess"));
}

TEST(ReportWords, EndACleanReportWithItsVerdict) {
  EXPECT_TRUE(runGridlens({"report"}).out.ends_with("\nEvery pixel is written exactly once.\n"));
}

}  // namespace
}  // namespace gridlens::test
