#include "app/ptx/byte_set.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace gridlens::ptx {
namespace {

TEST(ByteSet, AgreesWithAFlagForEachByte) {
  EXPECT_TRUE(rc::check([] {
    constexpr int kSize = 300;
    const auto below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
    ByteSet set(kSize);
    std::vector<char> flags(kSize);
    for (int round = 0; round < 12; ++round) {
      const int bytes = below(kSize);
      const int first = below(kSize - bytes + 1);
      const int other = below(kSize - bytes + 1);
      if (const int change = below(3); change == 2) {
        set.copy(first, set, other, bytes);
        std::copy_n(std::vector(flags).begin() + other, bytes, flags.begin() + first);
      } else {
        change == 1 ? set.add(first, bytes) : set.remove(first, bytes);
        std::fill_n(flags.begin() + first, bytes, change);
      }
      const auto from = flags.begin() + other;
      RC_ASSERT(set.count(other, bytes) == std::count(from, from + bytes, 1));
      RC_ASSERT(set.firstMissing(other, bytes) == std::find(from, from + bytes, 0) - flags.begin());
      RC_ASSERT(set.firstPresent(other, bytes) == std::find(from, from + bytes, 1) - flags.begin());
    }
  }));
}

}  // namespace
}  // namespace gridlens::ptx
