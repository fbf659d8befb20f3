#include <gtest/gtest.h>

#include "tests/device/listed_host.h"

namespace gridlens::test {
namespace {

using runtime::MemoryKind;

// Launches from one line are repeats of one step.
class RepeatedLaunches : public testing::Test, protected ListedHost {
 protected:
  void launch(Word from, Word to, int times = 1, Word stream = 0) {
    for (int i = 0; i < times; ++i) {
      line = 100;
      send(launchOf(add, from, to, 64, 2, stream));
    }
  }
};

TEST_F(RepeatedLaunches, OneWhoseInputHasChangedRunsAgain) {
  const Word from = zeros(64);
  const Word to = allocate(64);
  launch(from, to, 10);
  EXPECT_EQ(fetch(to, 64), std::vector(64, 64));
  send(runtime::Fill{{from + 4}, {1}, 5});
  launch(from, to);
  EXPECT_EQ(fetch(to, 3), (std::vector{64, 69, 64}));
  EXPECT_EQ(finish(), "");
}

TEST_F(RepeatedLaunches, OneThatAddsToItsInputNeverRepeatsItself) {
  const Word values = zeros(64);
  launch(values, values, 20);
  EXPECT_EQ(fetch(values, 64), std::vector(64, 20 * 64));
}

TEST_F(RepeatedLaunches, OneAfterAFillLeavesItsOutputAgain) {
  const Word values = zeros(64);
  for (int round = 0; round < 10; ++round) {
    send(runtime::Fill{{values}, {256}});
    launch(values, values);
    EXPECT_EQ(fetch(values, 64), std::vector(64, 64));
  }
}

TEST_F(RepeatedLaunches, TheHostMayChangeManagedMemoryUnseen) {
  const Word from = allocate(64, MemoryKind::managed);
  const Word to = allocate(64);
  launch(from, to, 10);
  send(runtime::WaitForDevice());
  *memory.bytesAt(from) = 3;
  launch(from, to);
  EXPECT_EQ(fetch(to, 2), (std::vector{67, 64}));
}

TEST_F(RepeatedLaunches, TheSameBytesDifferIfNothingHasWrittenThem) {
  const Word from = zeros(64);
  const Word unwritten = allocate(64);
  const Word to = allocate(64);
  launch(from, to, 10);
  send(runtime::Copy{{from}, {unwritten}, {256}});
  launch(from, to);
  fetch(to, 64);
  EXPECT_EQ(finish(), "fault uninitialized");
}

TEST_F(RepeatedLaunches, OneInAnotherStreamStillRaces) {
  const Word from = zeros(64);
  const Word to = allocate(64);
  const Word first = ask(runtime::CreateStream());
  const Word second = ask(runtime::CreateStream());
  launch(from, to, 10, first);
  send(runtime::WaitForDevice());
  launch(from, to, 1, first);
  send(runtime::Fill{{from}, {256}, 0, second, true});
  EXPECT_EQ(finish(), "fault stream_race");
}

}  // namespace
}  // namespace gridlens::test
