#include <gtest/gtest.h>

#include <semaphore>

#include "app/ui/state/launch_queue.h"
#include "tests/support/launch_flags.h"

namespace gridlens::test {
namespace {

// Stands in for the frame loop, on a thread and in slices.
class Background : public testing::TestWithParam<bool> {
 protected:
  // Draws a frame whenever one is asked for. False if the requests end before `frame` returns true.
  bool runFrames(const std::function<bool()>& frame) {
    while (!frame()) {
      if (!framesAskedFor.try_acquire_for(std::chrono::seconds(60))) return false;
    }
    return true;
  }

  std::counting_semaphore<> framesAskedFor{0};
  Scheduler scheduler{[this] { framesAskedFor.release(); }, GetParam()};
};
INSTANTIATE_TEST_SUITE_P(InSlices, Background, testing::Bool());

Task<std::thread::id> ownThread() {
  co_yield TaskProgress{"first"};
  co_return std::this_thread::get_id();
}

Task<int> endless(std::shared_ptr<int> held) {
  for (;;) co_yield TaskProgress{"counting", 0.5};
  co_return *held;
}

Task<int> awaiting(Task<int> inner) { co_return co_await inner; }

TEST_P(Background, GivesTheValueOnceAndUsesNoThreadInSlices) {
  BackgroundTask<std::thread::id> task;
  task.start(scheduler, [](const std::stop_token&) { return ownThread(); });
  std::optional<std::thread::id> ranOn;
  ASSERT_TRUE(runFrames([&] { return (ranOn = task.poll()).has_value(); }));
  EXPECT_EQ(ranOn == std::this_thread::get_id(), scheduler.inSlices);
  EXPECT_FALSE(task.running() || task.poll());
}

TEST_P(Background, ShowsAnInnerTasksProgressAndFreesItWhenStopped) {
  const auto held = std::make_shared<int>();
  BackgroundTask<int> task;
  task.start(scheduler, [&](const std::stop_token&) { return awaiting(endless(held)); });
  while (!task.poll() && !task.progress().done) std::this_thread::yield();
  EXPECT_EQ(task.progress().what.english(), "counting");
  task.stop();
  ASSERT_TRUE(runFrames([&] {
    EXPECT_FALSE(task.poll());
    return !task.running();
  }));
  EXPECT_EQ(held.use_count(), 1);
}

TEST_P(Background, ThrowsWhatAnInnerTaskThrew) {
  BackgroundTask<int> task;
  task.start(scheduler,
             [](const std::stop_token&) { return awaiting(inOneSlice<int>([]() -> int { throw BadInput("no"); })); });
  EXPECT_THROW(runFrames([&] { return task.poll().has_value(); }), BadInput);
  EXPECT_FALSE(task.running());
}

TEST_P(Background, ADraggedSliderKeepsOneFinishedResultAndEndsOnItsLastScene) {
  Engines engines;
  LaunchQueue queue(engines, scheduler);
  std::weak_ptr<const LaunchResult> before;
  for (int width = 9; width < 30; ++width) {
    queue.submit(sceneFrom("engine=cpu grid=1x1 size=" + sizeText(width, 5)));
    queue.poll(0);
    if (width % 3 != 0) continue;
    ASSERT_TRUE(runFrames([&] {
      queue.poll(0);
      return queue.upToDate();
    }));
    EXPECT_TRUE(before.expired());
    before = queue.result;
  }
  ASSERT_TRUE(runFrames([&] {
    queue.poll(0);
    return queue.upToDate() && !queue.searchingFix();
  }));
  EXPECT_EQ(queue.result->scene().width, 29);
  EXPECT_EQ(queue.fix.value_or(Fix()).scene.width, 29);
}

TEST_P(Background, ACancelledLaunchSaysSoAndTheNextRuns) {
  Engines engines;
  LaunchQueue queue(engines, scheduler);
  queue.submit(sceneFrom("engine=cpu"));
  queue.poll(0);
  queue.cancel();
  queue.poll(0);
  EXPECT_EQ(queue.failure.english(), "The launch was cancelled.");
  EXPECT_EQ(queue.result, nullptr);
  queue.submit(sceneFrom("engine=cpu size=7x3"));
  ASSERT_TRUE(runFrames([&] {
    queue.poll(0);
    return queue.upToDate();
  }));
  EXPECT_TRUE(queue.failure.empty());
  EXPECT_EQ(queue.result->scene().width, 7);
}

}  // namespace
}  // namespace gridlens::test
