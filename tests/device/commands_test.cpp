#include "app/ptx/setup.h"
#include "tests/device/listed_host.h"

namespace gridlens::test {
namespace {

TEST(DeviceCommands, ALaunchComputesAndIsListed) {
  ListedHost host;
  const Word from = host.zeros(40);
  const Word to = host.allocate(40);
  host.send(host.launchOf(ListedHost::add, from, to, 40, 2));
  EXPECT_EQ(host.fetch(to, 40), std::vector(40, 40));
  EXPECT_EQ(host.finish(), "");
  ASSERT_EQ(host.journal.run.launches().size(), 1U);
  EXPECT_EQ(host.journal.run.launches()[0]->name, "add");
}

TEST(DeviceCommands, AFindingHasItsLaunchAndThePlacesOnBothSides) {
  ListedHost host;
  const Word data = host.zeros(40);
  host.send(host.launchOf(ListedHost::add, data, data, 40, 2));
  host.send(host.launchOf(ListedHost::add, data, data, 41, 2));
  ASSERT_EQ(host.finish(), "fault out_of_bounds");
  const Finding& finding = host.journal.run.findings[0];
  EXPECT_EQ(finding.launch, 2U);
  EXPECT_EQ(finding.places.at(0), (FileLine{"kernels.ptx", 9}));
  EXPECT_EQ(finding.places.back(), (FileLine{"main.cu", host.line}));
}

TEST(DeviceCommands, AShortGridIsAFaultAndSpareRoomIsNone) {
  for (const int n : {40, 32}) {
    ListedHost host;
    const Word to = host.zeros(40);
    host.send(host.launchOf(ListedHost::add, host.zeros(40), to, n, 1));
    host.fetch(to, 40);
    EXPECT_EQ(host.finish(), n == 40 ? "fault missed" : "");
  }
}

TEST(DeviceCommands, AnUndefinedValueIsAFaultOnceItReachesTheHost) {
  for (const bool fetches : {false, true}) {
    ListedHost host;
    const Word to = host.allocate(32);
    host.send(host.launchOf(ListedHost::add, host.allocate(32), to, 32, 1));
    if (fetches) host.fetch(to, 32);
    EXPECT_EQ(host.finish(), fetches ? "fault uninitialized" : "warning uninitialized");
  }
}

TEST(DeviceCommands, AWrongCallFailsAndChangesNothing) {
  ListedHost host;
  const Word data = host.zeros(8);
  EXPECT_EQ(host.send(runtime::Fill{{data}, {33}, 0xFF}).error, runtime::kInvalidValue);
  EXPECT_EQ(host.send(runtime::WaitForStream{77777}).error, runtime::kInvalidResourceHandle);
  EXPECT_EQ(host.fetch(data, 8), std::vector(8, 0));
  EXPECT_EQ(host.finish(), "fault invalid_copy, warning api_error");
}

TEST(DeviceCommands, TheHostMustWaitForManagedMemory) {
  for (const bool waits : {false, true}) {
    ListedHost host;
    const Word data = host.allocate(32, runtime::MemoryKind::managed);
    host.send(host.launchOf(ListedHost::add, data, data, 32, 1));
    if (waits) host.send(runtime::WaitForDevice{});
    host.send(runtime::HostAccess{data + 8, 4, false});
    EXPECT_EQ(host.finish(), waits ? "" : "fault missing_sync");
  }
}

TEST(DeviceCommands, ALaunchQueuesBehindAKernelThatWaitsForTheHost) {
  for (const bool raises : {false, true}) {
    ListedHost host;
    const Word flag = host.allocate(1, runtime::MemoryKind::managed);
    const Word data = host.zeros(32);
    host.send(host.launchOf(ListedHost::wait, flag, 0, 0, 1));
    host.send(host.launchOf(ListedHost::add, data, data, 32, 1));
    *host.memory.bytesAt(flag) = raises ? 1 : 0;
    EXPECT_EQ(host.fetch(data, 32), std::vector(32, raises ? 32 : 0));
    EXPECT_EQ(host.finish(), raises ? "" : "fault deadlock");
  }
}

TEST(Progress, NamesTheLaunchOnceTheRunIsLong) {
  Journal journal({});
  for (const char* kernel : {"first", "second", "first"}) journal.add({.kind = Step::Kind::launch, .name = kernel}, {});
  journal.nextProgress += std::chrono::hours(1);
  journal.showProgress(ptx::launchProgress(0.25));
  EXPECT_TRUE(journal.run.progress.empty());
  journal.nextProgress = {};
  journal.showProgress(ptx::launchProgress(0.25));
  EXPECT_EQ(journal.run.progress.english(), "Launch 1 (first, repeat 1): Running the kernel… 25%");
  journal.endProgress();
  EXPECT_TRUE(journal.run.progress.empty());
}

}  // namespace
}  // namespace gridlens::test
