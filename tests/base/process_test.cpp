#include "app/base/process.h"

#include <gtest/gtest.h>

#include "app/base/error.h"

namespace gridlens::test {
namespace {

using namespace std::chrono_literals;

TEST(Process, GivesItsStatusAndBothStreams) {
  const WorkFolder folder;
  EXPECT_EQ(runProcess(programOnPath("echo"), {"$HOME;", "b"}, folder, 60s).output, "$HOME; b\n");
  const ProcessResult failed =
      runProcess(programOnPath("sh"), {"-c", "echo a; dirname $TMPDIR >&2; exit 4"}, folder, 60s);
  EXPECT_FALSE(failed.succeeded);
  EXPECT_EQ(failed.output, "a\n" + utf8(folder.path()) + "\n");
  EXPECT_FALSE(runProcess(programOnPath("sh"), {"-c", "kill $$"}, folder, 60s).succeeded);
  EXPECT_THROW(runProcess(folder.path() / "none", {}, folder, 60s), Error);
}

TEST(Process, EndsAtItsTimeLimitOrWhenStopped) {
  const WorkFolder folder;
  EXPECT_TRUE(runProcess(programOnPath("sleep"), {"900"}, folder, 20ms).timedOut);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(runProcess(programOnPath("sleep"), {"900"}, folder, 900s, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace gridlens::test
