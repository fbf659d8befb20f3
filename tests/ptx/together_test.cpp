// Warps that run together must give what they give in turn, to the kernel and to each observer.

#include <fmt/format.h>
#include <rapidcheck.h>

#include "app/base/parallel.h"
#include "app/ptx/checks/checks.h"
#include "app/ptx/cost/costs.h"
#include "app/ptx/observers/bounds.h"
#include "app/ptx/observers/coverage.h"
#include "app/ptx/observers/requests.h"
#include "tests/ptx/kernels.h"

namespace gridlens::ptx {
namespace {

constexpr std::uint32_t kThreads = 1 << 18;
constexpr std::int64_t kBytes = std::int64_t{16} * kThreads;

class Turns final : public Observer {
 public:
  Turns(bool inTurn, std::atomic<bool>& sawSeveral) : inTurn_(inTurn), sawSeveral_(sawSeveral) {}
  void access(const AccessEvent& /*event*/) override {}
  void accessTogether(const AccessEvent& /*event*/) override { sawSeveral_ = true; }
  bool needsWarpsInTurn() const override { return inTurn_; }

 private:
  bool inTurn_;
  std::atomic<bool>& sawSeveral_;
};

struct Seen {
  std::vector<Bytes> buffers, input;
  Bytes written, read;
  std::vector<WarpKind> kinds;
  std::vector<std::int64_t> counts;
  std::string printed;

  bool operator==(const Seen&) const = default;
};

Seen observe(const std::string& body, std::uint32_t threads, bool inTurn, std::atomic<bool>& sawSeveral) {
  TestLaunch launch = launchOf(threads, kThreads / threads);
  launch.buffers = {Bytes(kBytes, 1), Bytes(kBytes)};
  for (std::size_t at = 0; at < launch.buffers[1].size(); ++at) launch.buffers[1][at] = at * at / 7 % 251;
  const auto setup =
      std::make_shared<Setup>(*setupOf(parse(kernelWith(body, ".shared .align 4 .b8 tile[4096];")), launch));
  setup->runsOnOneCore = coreCount() > 2;  // each core starts in turn, and of many none would get further
  Bounds bounds(*setup);
  Requests requests(setup->warps());
  Coverage written(0, false, kBytes, 4);
  Coverage read(1, true, kBytes, 4);
  Costs costs(setup);
  Checks checks;
  const auto observers = [&] {
    Observers all;
    all.push_back(std::make_unique<Turns>(inTurn, sawSeveral));
    all.push_back(bounds.observer());
    all.push_back(requests.observer());
    all.push_back(written.observer());
    all.push_back(read.observer());
    all.push_back(costs.observer());
    return all;
  };
  const Result result = runAndCheck(setup, observers, checks, {.isWanted = false}, {}).finish();
  Seen seen{buffersOf(setup->device),
            buffersOf(result.accesses->input()),
            Bytes(kBytes / 4),
            Bytes(kBytes / 4),
            requests.kinds,
            {std::ssize(checks.races), std::ssize(result.faults), bounds.first() ? bounds.first()->thread : -1},
            result.printed};
  written.mark(0, seen.written, {1, 2, 3});
  read.mark(0, seen.read, {1, 2, 3});
  for (const RequestCounts& each : {requests.loads, requests.stores})
    seen.counts.insert(seen.counts.end(), {each.requests, each.sectors, each.bytesUsed});
  for (const Costs::Kind kind : {Costs::sharedLoad, Costs::sharedStore, Costs::globalLoad, Costs::branch}) {
    const Costs::Cost cost = costs.total(kind);
    seen.counts.insert(seen.counts.end(), {cost.requests, cost.paid, cost.least, cost.firstThread});
  }
  seen.counts.push_back(result.accesses->ofBlock(setup->blocks - 2)->mayDiffer);
  EXPECT_EQ(seen.input, launch.buffers);
  EXPECT_EQ(seen.counts.back(), 0);
  return seen;
}

// Adds to %r what it finds at an index that is regular, reversed, shared, scattered or partly outside.
std::string anyLoad() {
  const char* index =
      *rc::gen::element("mov.u32 %a, %t;", "add.u32 %a, %t, 3;", "sub.u32 %a, 262143, %t;", "shr.u32 %a, %t, 4;",
                        "mov.u32 %a, 5;", "and.b32 %a, %t, 15;", "xor.b32 %a, %t, 64;",
                        "mul.lo.u32 %a, %t, %t; rem.u32 %a, %a, 1021;", "mul.lo.u32 %a, %t, 5;");
  const auto [bytes, load] = *rc::gen::element(
      std::pair(1, "ld.global.u8 %b, [%A];"), std::pair(2, "ld.global.s16 %b, [%A];"),
      std::pair(4, "ld.global.u32 %b, [%A];"), std::pair(8, "ld.global.v2.u32 {%c, %b}, [%A]; add.u32 %b, %b, %c;"),
      std::pair(8, "ld.global.u64 %B, [%A]; shr.u64 %B, %B, 20; cvt.u32.u64 %b, %B;"));
  return fmt::format("{} mad.wide.u32 %A, %a, {}, %in; {} add.u32 %r, %r, %b;", index, bytes, load);
}

std::string anyPart(int number) {
  const char* condition = *rc::gen::element("setp.lt.u32 %p, %i, 96;", "setp.lt.u32 %p, %i, 70;",
                                            "and.b32 %a, %t, 32; setp.eq.u32 %p, %a, 0;", "setp.lt.u32 %p, %r, 99;");
  switch (*rc::gen::inRange(0, 6)) {
    case 0: return fmt::format("{0} @%p bra over{1}; {2} over{1}:", condition, number, anyLoad());
    case 1: return fmt::format("{} @%p add.u32 %r, %r, 7; selp.u32 %a, 3, 5, %p; mul.lo.u32 %r, %r, %a;", condition);
    case 2:
      return "mov.u32 %b, tile; mad.lo.u32 %a, %i, 4, %b; st.shared.u32 [%a], %r; bar.sync 0; xor.b32 %a, %i, 33; "
             "mad.lo.u32 %a, %a, 4, %b; ld.shared.u32 %b, [%a]; add.u32 %r, %r, %b; bar.sync 0;";
    case 3: return "shfl.sync.down.b32 %a, %r, 3, 31, -1; add.u32 %r, %r, %a;";
    case 4:
      return fmt::format(
          "{{ .reg .b32 %n; mov.u32 %n, 0; again{0}: {1} add.u32 %n, %n, 1; setp.lt.u32 %q, %n, 2; @%q bra again{0}; "
          "}}",
          number, anyLoad());
    default: return anyLoad();
  }
}

TEST(WarpsTogether, GiveWhatTheyGiveInTurn) {
  rc::detail::TestParams few = rc::detail::configuration().testParams;
  few.maxSuccess = 16;
  const auto property = [] {
    const std::string body =
        "mad.wide.u32 %A, %t, 4, %in; ld.global.u32 %r, [%A];" + anyPart(0) + anyPart(1) + anyPart(2);
    const std::uint32_t threads = *rc::gen::element(128, 256, 320, 1024);
    std::atomic<bool> inTurnSawSeveral = false;
    std::atomic<bool> sawSeveral = false;
    RC_LOG() << body;
    RC_ASSERT(
        static_cast<bool>(observe(body, threads, true, inTurnSawSeveral) == observe(body, threads, false, sawSeveral)));
    RC_ASSERT(sawSeveral && !inTurnSawSeveral);
  };
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), few);
  rc::detail::printResultMessage(result, std::cerr);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>());
}

TEST(LongBlocks, OfASmallLaunchEachRunOnceWhenOtherCoresJoin) {
  const std::string body =
      "mov.u32 %a, 0; again: add.u32 %a, %a, 1; setp.lt.u32 %p, %a, 1000000; @%p bra again; "
      "mad.wide.u32 %A, %t, 4, %out; ld.global.u32 %r, [%A]; add.u32 %r, %r, %a;";
  const Result outcome =
      runOnCpu(setupOf(parse(kernelWith(body)), launchOf(1, 24)), [] { return Observers(); }, {}).finish();
  EXPECT_TRUE(outcome.faults.empty());
  EXPECT_EQ(valuesOf(buffersOf(outcome.accesses->output())[0]), std::vector<std::uint32_t>(24, 1000000));
}

// In step, the warps would hide the missing barrier.
TEST(WarpsTogether, LeaveARaceItsHarm) {
  const std::string body =
      "mov.u32 %b, tile; mad.lo.u32 %a, %i, 4, %b; st.shared.u32 [%a], 9; xor.b32 %a, %i, 32; "
      "mad.lo.u32 %a, %a, 4, %b; ld.shared.u32 %r, [%a];";
  std::atomic<bool> sawSeveral = false;
  const Seen seen = observe(body, 256, false, sawSeveral);
  EXPECT_EQ(seen.counts.front(), 1);
  EXPECT_EQ(valuesOf(seen.buffers[0])[kThreads - 256], 0);
  EXPECT_FALSE(sawSeveral);
}

}  // namespace
}  // namespace gridlens::ptx
