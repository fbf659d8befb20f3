#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace {

// CI has every tool and file, so a test that skips there for anything but a GPU has quietly stopped checking.
class OnlyGpuTestsMaySkip : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      if (part.skipped() && std::string_view(part.message()).find("GPU") == std::string_view::npos) {
        FAIL() << "In CI a test may skip only for want of a GPU, and its reason must say so.";
      }
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (std::getenv("CI") != nullptr) testing::UnitTest::GetInstance()->listeners().Append(new OnlyGpuTestsMaySkip);
  return RUN_ALL_TESTS();
}
