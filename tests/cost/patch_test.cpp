#include "app/ptx/cost/patch.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace gridlens::ptx {
namespace {

void addSectors(std::set<std::int64_t>& sectors, std::int64_t start, std::int64_t bytes) {
  for (std::int64_t sector = start / kSectorBytes; sector * kSectorBytes < start + bytes; ++sector)
    sectors.insert(sector);
}

TEST(Patches, HoldTheVerySectorsOfTheirAccesses) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto oneOf = [&](std::initializer_list<int> values) { return values.begin()[random() % values.size()]; };
  const Instruction load;
  int joined = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const int inRow = oneOf({1, 5, 8, 32});
    const std::int64_t step = oneOf({0, 4, 4, 8, 36, -4});
    const std::int64_t pitch = oneOf({0, 36, 128, 1000, -1000});
    AddressPattern::Offsets offsets{};
    for (int lane = 0; lane < kLanes; ++lane) offsets[lane] = lane % inRow * step + lane / inRow * pitch;
    AddressPattern pattern;
    pattern.set(random() % 4 == 0 ? 0xFFFF00 : kAllLanes, offsets, 4);
    AccessEvent event{load, pattern, 1 << 20, 0, 0, pattern.lanes(), 0};
    event.warps = oneOf({1, 4});
    event.stride = random() % 2 == 0 ? kLanes / inRow * pitch : oneOf({0, 4, 128, 160, 5000});
    std::optional<Patch> patch = Patch::of(event);
    if (!patch) continue;
    std::set<std::int64_t> accessed;
    const auto addRuns = [&] {
      event.forEachRun([&](const AccessEvent::Run& run) { addSectors(accessed, run.offset, run.bytes); });
    };
    addRuns();
    event.base += random() % 2 == 0 ? oneOf({-40, -4, 4, 32, 200}) : oneOf({-1, 1, 4, 16, 17}) * pitch;
    if (patch->join(Patch::of(event).value())) {
      addRuns();
      ++joined;
    }
    std::set<std::int64_t> held;
    for (std::int64_t row = 0; row < patch->rows; ++row)
      addSectors(held, patch->start + row * patch->pitch, patch->width);
    ASSERT_EQ(held, accessed) << trial;
  }
  EXPECT_GT(joined, 300);
}

}  // namespace
}  // namespace gridlens::ptx
