#include "app/base/parallel.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <map>
#include <mutex>
#include <thread>

namespace gridlens::test {
namespace {

TEST(ParallelFor, VisitsEachElementOnceFromNestedAndSimultaneousCalls) {
  constexpr std::int64_t kSide = 40;
  constexpr int kRounds = 20;
  const auto countVisits = [&] {
    std::vector<int> visits(kSide * kSide);
    for (int round = 0; round < kRounds; ++round) {
      parallelFor(kSide, 1, [&](std::int64_t y, std::int64_t) {
        parallelFor(kSide, 7, [&](std::int64_t begin, std::int64_t end) {
          for (std::int64_t x = begin; x < end; ++x) ++visits[y * kSide + x];
        });
      });
    }
    EXPECT_EQ(std::ranges::count(visits, kRounds), kSide * kSide);
  };
  const std::jthread others[] = {std::jthread(countVisits), std::jthread(countVisits)};
  countVisits();
}

TEST(ParallelFor, GivesEachThreadItsPiecesInRisingOrder) {
  std::mutex mutex;
  std::map<std::thread::id, std::vector<std::int64_t>> pieces;
  parallelFor(5000, 1, [&](std::int64_t piece, std::int64_t) {
    const std::scoped_lock lock(mutex);
    pieces[std::this_thread::get_id()].push_back(piece);
  });
  ASSERT_FALSE(pieces.empty());
  for (const auto& [thread, taken] : pieces) EXPECT_TRUE(std::ranges::is_sorted(taken));
}

TEST(ParallelFor, DoesNotWaitForTheLongJobOfAnother) {
  std::latch allCoresBusy(coreCount());
  std::latch shortJobDone(1);
  const std::jthread longJob([&] {
    parallelFor(coreCount(), 1, [&](std::int64_t, std::int64_t) {
      allCoresBusy.count_down();
      shortJobDone.wait();
    });
  });
  allCoresBusy.wait();
  std::atomic<std::int64_t> sum = 0;
  parallelFor(100, 1, [&](std::int64_t piece, std::int64_t) { sum += piece; });
  shortJobDone.count_down();
  EXPECT_EQ(sum, 4950);
}

TEST(ParallelFor, PassesOnFailuresAndStops) {
  const auto failing = [](std::int64_t piece, std::int64_t) {
    if (piece == 77) throw BadInput("77");
  };
  EXPECT_THROW(parallelFor(100, 1, failing), BadInput);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(parallelFor(100, 1, failing, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace gridlens::test
