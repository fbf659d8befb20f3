#include "tests/device/listed_host.h"

namespace gridlens::test {
namespace {

using Kind = TimeSpan::Kind;

class Clock : public testing::Test, protected ListedHost {
 protected:
  static constexpr Word kInts = 1 << 20;

  const std::vector<TimeSpan>& spans() const { return journal.run.streams.spans; }
  std::vector<TimeSpan> spansOf(Kind kind) const {
    std::vector<TimeSpan> some;
    std::ranges::copy_if(spans(), std::back_inserter(some), [&](const TimeSpan& span) { return span.kind == kind; });
    return some;
  }

  void runPipeline(bool isPinned) {
    for (int i = 0; i < 4; ++i) {
      const Word stream = ask(runtime::CreateStream());
      const Word device = allocate(kInts);
      const Word host = isPinned ? allocate(kInts, runtime::MemoryKind::pinned) : memory.hold(ptx::Bytes(4 * kInts));
      send(runtime::Copy{.to = {device}, .from = {host}, .box = {4 * kInts}, .stream = stream, .isAsync = true});
      send(launchOf(add, device, device, 64, 2, stream));
      send(runtime::Copy{.to = {host}, .from = {device}, .box = {4 * kInts}, .stream = stream, .isAsync = true});
    }
    send(runtime::WaitForDevice());
  }

  float timeOf(const std::function<void()>& work) {
    const Word start = ask(runtime::CreateEvent());
    const Word end = ask(runtime::CreateEvent());
    send(runtime::RecordEvent{start, 0});
    work();
    send(runtime::RecordEvent{end, 0});
    send(runtime::WaitForEvent{end});
    return ask(runtime::TimeBetween{start, end});
  }
};

TEST_F(Clock, PinnedCopiesOverlapInTwoDirections) {
  runPipeline(true);
  const std::vector<TimeSpan> in = spansOf(Kind::copyIn);
  const std::vector<TimeSpan> out = spansOf(Kind::copyOut);
  ASSERT_EQ(in.size(), 4U);
  for (std::size_t i = 1; i < 4; ++i) {
    EXPECT_EQ(in[i].lane, 2 + i);
    EXPECT_GE(in[i].start, in[i - 1].end);
    EXPECT_LT(in[i].start, out[i - 1].end);
  }
  ASSERT_EQ(spansOf(Kind::wait).size(), 1U);
  EXPECT_EQ(spans().back().after, (std::vector<std::size_t>{2, 5, 8, 11}));
  EXPECT_GT(spans().back().end, out.back().end);
}

TEST_F(Clock, PageableCopiesHoldUpTheHost) {
  runPipeline(false);
  const std::vector<TimeSpan> in = spansOf(Kind::copyIn);
  for (std::size_t i = 1; i < 4; ++i) EXPECT_GE(in.at(i).start, spansOf(Kind::copyOut).at(i - 1).end);
  EXPECT_TRUE(in.front().isPageable);
  EXPECT_EQ(spansOf(Kind::wait).size(), 8U);
}

TEST_F(Clock, OnlyAnEventJoinsTwoStreams) {
  const Word values = allocate(64 * kInts);
  const Word first = ask(runtime::CreateStream());
  const Word second = ask(runtime::CreateStream());
  const Word event = ask(runtime::CreateEvent());
  const Word pinned = allocate(kInts, runtime::MemoryKind::pinned);
  send(runtime::Copy{.to = {values}, .from = {pinned}, .box = {4 * kInts}, .stream = first, .isAsync = true});
  send(runtime::RecordEvent{event, first});
  send(launchOf(add, values, values, 64, 2, second));
  send(runtime::FollowEvent{second, event});
  send(launchOf(add, values, values, 64, 2, second));
  ASSERT_EQ(spans().size(), 3U);
  EXPECT_TRUE(spans()[1].after.empty());
  EXPECT_LT(spans()[1].start, spans()[0].end);
  EXPECT_EQ(spans()[2].after, std::vector<std::size_t>{0});
  EXPECT_GE(spans()[2].start, spans()[0].end);
  EXPECT_EQ(journal.run.timeline.at(spans()[2].step.value()).launch, 2U);
}

TEST_F(Clock, AReplayedLaunchTakesAsLongAsTheFirst) {
  const Word from = zeros(kInts);
  const Word to = allocate(kInts);
  send(runtime::WaitForDevice());
  const auto launch = [&] {
    line = 100;
    send(launchOf(add, from, to, kInts, kInts / 32));
  };
  const float once = timeOf(launch);
  const float elevenTimes = timeOf([&] {
    for (int i = 0; i < 11; ++i) launch();
  });
  EXPECT_NEAR((elevenTimes - once) / 10, journal.run.launches().at(0)->cost.value().estimateMs, 1e-6);
}

TEST_F(Clock, ALongRunIsTimedToItsEndButNotListed) {
  const Word values = allocate(1);
  const auto fill = [&](int times) {
    return timeOf([&] {
      for (int i = 0; i < times; ++i) send(runtime::Fill{{values}, {4}});
    });
  };
  const float few = fill(500);
  EXPECT_FALSE(journal.run.streams.isCut);
  EXPECT_NEAR(fill(5000) / few, 10, 0.1);
  EXPECT_TRUE(journal.run.streams.isCut);
  EXPECT_EQ(spans().size(), StreamTimeline::kMostSpans);
}

}  // namespace
}  // namespace gridlens::test
