#include <gtest/gtest.h>

#include "app/base/files.h"
#include "tests/fuzz/readers.h"
#include "tests/support/mutants.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

constexpr int kMutants = 1500;

TEST(Readers, RefuseMutantsOrGiveAWholeResult) {
  for (const auto& [name, reader] : readers()) {
    int accepted = 0;
    int refused = 0;
    for (const auto& seed : std::filesystem::directory_iterator(sourceFolder() / "tests/fuzz/seeds" / name)) {
      const std::string bytes = readFile(seed, SIZE_MAX);
      ASSERT_NO_THROW(reader(bytes)) << seed;
      std::mt19937 random(1);
      for (int i = 0; i < kMutants; ++i) {
        const std::string mutant = mutated(bytes, random);
        ASSERT_NO_THROW(++(accepts(reader, mutant) ? accepted : refused)) << mutant;
      }
    }
    EXPECT_GT(accepted, kMutants / 100) << name;
    EXPECT_GT(refused, kMutants / 100) << name;
  }
}

}  // namespace
}  // namespace gridlens::test
