// What the window uses.

#include <cstring>

#include "app/checks/fix.h"
#include "app/program/run.h"
#include "tests/program/support.h"

namespace gridlens::test {
namespace {

int firstValueOf(const Buffer& buffer) {
  int value = 0;
  std::memcpy(&value, buffer.values.get(), sizeof value);
  return value;
}

TEST_F(Programs, ALaunchRunsAgainOnItsOwnInputAndCanBeFixed) {
  const Executable built = buildProgram({utf8(file("scenarios.cu"))}, {}, {});
  const ProgramRun ran = runProgram(built, {{"short-grid"}, {}, true, true}, {}).finish();
  std::vector<std::string> names;
  names.reserve(ran.timeline.size());
  for (const Step& step : ran.timeline) names.push_back(step.name);
  EXPECT_EQ(join(names, " "), "d_in d_out managed pinned d_in paint d_in d_out");

  const Step& step = *ran.launches().at(0);
  const Launcher again = [&](const Scene& scene) { return launchAgain(step.input, scene, {}, {}); };
  const Trace trace = again(step.scene).finish();
  EXPECT_EQ(trace.shape(), (BufferShape{9, 5, 1, 9}));
  EXPECT_EQ(trace.shownBuffer()->name, "out");
  EXPECT_NE(trace.buffers.at(0).contents, Contents::zeros);  // so it is shown as an input
  EXPECT_EQ(firstValueOf(*trace.shownBuffer()), 8);          // though the program has since cleared the input
  const Analysis analysis = analyse(trace);
  EXPECT_EQ(analysis.output.missed.count, 5);
  const std::optional<Fix> fix = findFix(trace.scene, analysis, again).finish();
  ASSERT_TRUE(fix);
  EXPECT_EQ(again(fix->scene).finish().grid, (Dim3{3, 3, 1}));
  EXPECT_EQ(launchAgain(step.input, step.scene, {{"out", 15}}, {}).finish().shape().height, 3);
}

TEST_F(Programs, RepeatsKeepTheFirstInputWhichNoReplayChanges) {
  const Executable built = buildProgram({utf8(file("scenarios.cu"))}, {}, {});
  const ProgramRun ran = runProgram(built, {{"repeats", "5"}, {}, true, true}, {}).finish();
  const Step& step = *ran.launches().at(0);
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(firstValueOf(*launchAgain(step.input, step.scene, {}, {}).finish().shownBuffer()), 8);
}

TEST_F(Programs, OutputComesWhileItRunsAndAStopEndsIt) {
  std::stop_source stop;
  RunOptions options{{"spin"}, {}, true};
  options.onChange = [&](const ProgramRun& soFar) {
    if (soFar.output == "started\n") stop.request_stop();
  };
  const Executable built = buildProgram({utf8(file("scenarios.cu"))}, {}, {});
  EXPECT_THROW(runProgram(built, options, stop.get_token()).finish(), Cancelled);
}

}  // namespace
}  // namespace gridlens::test
