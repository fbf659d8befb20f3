#include <gtest/gtest.h>

#include "app/base/files.h"
#include "tests/fuzz/readers.h"
#include "tests/support/mutants.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

constexpr int kMutants = 1500;

// A seed's first byte is the digit of its reader, as libFuzzer's inputs have it.
TEST(Readers, RefuseMutantsOrGiveAWholeResult) {
  std::array<int, kReaders> accepted{};
  std::array<int, kReaders> refused{};
  for (const auto& seed : std::filesystem::directory_iterator(sourceFolder() / "tests/fuzz/seeds")) {
    const std::string bytes = readFile(seed, SIZE_MAX);
    const int number = bytes.at(0) - '0';
    const auto reader = static_cast<Reader>(number);
    ASSERT_TRUE(accepts(reader, bytes.substr(1))) << seed;
    std::mt19937 random(1);
    for (int i = 0; i < kMutants; ++i) {
      const std::string mutant = mutated(bytes.substr(1), random);
      ASSERT_NO_THROW(++(accepts(reader, mutant) ? accepted : refused).at(number)) << mutant;
    }
  }
  for (int reader = 0; reader < kReaders; ++reader) {
    EXPECT_GT(accepted.at(reader), kMutants / 100) << reader;
    EXPECT_GT(refused.at(reader), kMutants / 100) << reader;
  }
}

}  // namespace
}  // namespace gridlens::test
