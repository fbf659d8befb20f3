#include <bit>

#include "app/ptx/setup.h"
#include "tests/ptx/kernels.h"

namespace gridlens::ptx {
namespace {

using Id = std::uint32_t;

GRIDLENS_ON_EACH_ENGINE(Memory);
GRIDLENS_ON_EACH_ENGINE(Control);
GRIDLENS_ON_EACH_ENGINE(Warps);

TEST(Accesses, RecordsEachThreadsAccessesInOrder) {
  const Outcome outcome =
      interpret(kernelWith("mad.wide.u32 %A, %t, 8, %in; ld.global.nc.L1::no_allocate.v2.u32 {%a, %r}, [%A-8];\n"
                           "red.global.add.u32 [%in], 0;"),
                launchOf(17, 2));
  ASSERT_EQ(outcome.threads, 34);
  for (Id t = 0; t < 34; ++t) {
    const bool inside = t >= 1 && t <= 32;
    const std::vector<Access> expected{{8 * std::int64_t{t} - 8, 1, 8, AccessKind::load, kBodyLine, inside},
                                       {0, 1, 4, AccessKind::atomic, kBodyLine + 1, true},
                                       {4 * std::int64_t{t}, 0, 4, AccessKind::store, kBodyLine + 2, true}};
    EXPECT_TRUE(std::ranges::equal(outcome.accessesOf(t), expected)) << t;
    EXPECT_EQ(valuesOf(outcome.buffers[0])[t], inside ? 99 + 2 * t : 0);
  }
}

TEST(Accesses, KeepsLongRecordingsOfManyBlocksApart) {
  const Outcome outcome = interpret(kernelWith("and.b32 %a, %t, 63; again: ld.global.u8 %b, [%in]; sub.u32 %a, %a, 1;"
                                               "setp.ge.s32 %p, %a, 0; @%p bra again; mov.u32 %r, %t;"),
                                    launchOf(100, 400));
  for (Id t = 0; t < outcome.threads; ++t) {
    ASSERT_EQ(outcome.accessesOf(t).size(), t % 64 + 2);
    ASSERT_EQ(outcome.accessesOf(t).back().offset, 4 * t);
  }
}

TEST(Accesses, NumbersThreadsInThreeDimensions) {
  TestLaunch launch = launchOf(24, 12);
  launch.block = {4, 3, 2};
  launch.grid = {2, 3, 2};
  std::string body = "mov.u32 %t, 0;";
  for (const std::string name : {"ctaid.z", "ctaid.y", "ctaid.x", "tid.z", "tid.y", "tid.x"}) {
    body += "mov.u32 %a, %n" + name + "; mov.u32 %b, %" + name + "; mad.lo.u32 %t, %t, %a, %b;";
  }
  const Outcome outcome = interpret(kernelWith(body), launch);
  for (Id t = 0; t < 288; ++t) EXPECT_EQ(outcome.accessesOf(t)[0].offset, 4 * t);
}

TEST_P(Memory, GenericAddressesReachEverySpace) {
  expectEach(
      ".local .align 4 .b8 own[8]; .shared .u32 common[3]; st.local.u32 [own+4], 5; st.shared.u32 [common+8], 6;"
      "cvta.local.u64 %A, own; add.u64 %A, %A, 4; setp.eq.u32 %p, %t, 1; @%p cvta.shared.u64 %A, common+8;"
      "setp.eq.u32 %p, %t, 2; @%p cvta.const.u64 %A, table+4; setp.eq.u32 %p, %t, 3; @%p mov.u64 %A, %in;"
      "ld.s8 %r, [%A]; isspacep.shared %p, %A; @%p add.u32 %r, %r, 10;",
      4, [](Id t) { return std::array{5, 16, -7, 100}[t]; }, ".const .s32 table[2] = {1, -7};");
}

TEST(Accesses, VariablesStartInitialisedAndAreRecorded) {
  const Outcome outcome =
      interpret(kernelWith("ld.global.u64 %A, [pointer]; atom.add.u32 %r, [%A], 1;",
                           ".global .u32 grid[2][2] = {{1}, {7, 8}}; .global .u64 pointer = generic(grid)+8;"),
                launchOf(1));
  EXPECT_EQ(valuesOf(outcome.buffers[0])[0], 7);
  EXPECT_EQ(valuesOf(outcome.buffers[2]), (std::vector<Id>{1, 0, 8, 8}));
  EXPECT_EQ(outcome.accessesOf(0)[1], (Access{8, 2, 4, AccessKind::atomic, kBodyLine, true}));
}

TEST_P(Memory, VariablesConstantsAndStoredPointersAreAlike) {
  TestLaunch launch = launchOf(1);
  launch.constants["step"] = bytesOf(std::vector<Id>{5});
  const std::string text = kernelWith(
      "ld.global.u64 %A, [pointer]; ld.const.u32 %a, [step]; atom.add.u32 %r, [%A], %a;"
      "add.u64 %B, %in, 12; st.global.u64 [%in], %B;",
      ".global .u32 cells[4] = {1, 0, 7, 8}; .global .u64 pointer = generic(cells)+8; .const .u32 step;");
  for (int round = 0; round < 2; ++round) {
    const std::vector<Bytes> buffers = run(text, launch);
    EXPECT_EQ(valuesOf(buffers[0])[0], 7);
    EXPECT_EQ(valuesOf<Word>(buffers[1])[0], addressOf(1) + 12);
    EXPECT_EQ(valuesOf(buffers[2]), (std::vector<Id>{1, 0, 12, 8}));
    EXPECT_EQ(valuesOf<Word>(buffers[3])[0], addressOf(2) + 8);
  }
}

TEST_P(Memory, AtomicsLoseNothingAcrossBlocks) {
  const std::vector<Bytes> buffers =
      run(kernelWith("red.global.add.u32 [%in], 2; atom.global.max.s32 %r, [%in+4], %t; red.global.min.u32 [%in+8], %t;"
                     "red.global.and.b32 [%in+12], 6; red.global.or.b32 [%in+16], %i; red.global.xor.b32 [%in+20], %t;"
                     "red.global.inc.u32 [%in+24], 999; red.global.dec.u32 [%in+28], 999;"
                     "atom.acq_rel.gpu.global.add.f32 %r, [%in+32], 1.0; atom.global.exch.b32 %r, [%in+36], 9;"
                     "atom.global.cas.b32 %r, [%in+40], 110, 3;"),
          launchOf(128, 100));
  std::vector<Id> values = valuesOf(buffers[1]);
  values.resize(11);
  EXPECT_EQ(values, (std::vector<Id>{25700, 12799, 0, 6, 127, 105, 906, 307, std::bit_cast<Id>(12800.0F), 9, 3}));
}

TEST_P(Memory, DynamicSharedMemoryFollowsTheStatic) {
  TestLaunch launch = launchOf(4);
  launch.dynamicSharedBytes = 16;
  const std::vector<Bytes> buffers = run(
      kernelWith(".shared .u32 fixed; st.shared.u32 [fixed], 1; cp.async.ca.shared.global [more], [%in], 16;"
                 "cp.async.wait_all; bar.sync 0; mov.u32 %a, more; mad.lo.u32 %a, %t, 4, %a; ld.shared.u32 %r, [%a];"
                 "ld.shared.u32 %a, [fixed]; mov.u32 %b, %dynamic_smem_size; mad.lo.u32 %r, %a, %b, %r;",
                 ".extern .shared .align 16 .b8 more[];"),
      launch);
  EXPECT_EQ(valuesOf(buffers[0]), (std::vector<Id>{116, 117, 118, 119}));
}

const std::string kFunctions =
    ".func (.param .b32 sum) fib(.param .b32 n) { .reg .b32 n0, a, b; .reg .pred p; .param .b32 x; .param .b32 y;"
    "ld.param.b32 n0, [n]; setp.lt.u32 p, n0, 2; st.param.b32 [sum], n0; @p ret; sub.u32 a, n0, 1;"
    "st.param.b32 [x], a; call (y), fib, (x); ld.param.b32 a, [y]; sub.u32 b, n0, 2; st.param.b32 [x], b;"
    "call (y), fib, (x); ld.param.b32 b, [y]; add.u32 a, a, b; st.param.b32 [sum], a; ret; }"
    ".func (.param .b32 twice) doubled(.param .b32 n) { .reg .b32 a; ld.param.b32 a, [n]; add.u32 a, a, a;"
    "st.param.b32 [twice], a; }";
const std::string kCallPointer =
    "{ .param .b32 x; .param .b32 y; st.param.b32 [x], %t; shape: .callprototype (.param .b32 _) _ (.param .b32 _);"
    "call (y), %A, (x), shape; ld.param.b32 %r, [y]; }";

TEST_P(Control, CallsRecurseAndGoThroughPointers) {
  expectEach(
      "mov.u64 %A, fib; and.b32 %a, %t, 1; setp.eq.u32 %p, %a, 1; @%p mov.u64 %A, doubled;" + kCallPointer, 12,
      [](Id t) { return t % 2 == 1 ? 2 * t : std::array<Id, 6>{0, 1, 3, 8, 21, 55}[t / 2]; }, kFunctions);
}

TEST_P(Control, SwitchesByTable) {
  expectEach(
      "rem.u32 %a, %t, 3; cases: .branchtargets zero, one, two; brx.idx %a, cases;"
      "zero: add.u32 %r, %r, 1; one: add.u32 %r, %r, 10; two: add.u32 %r, %r, 100;",
      40, [](Id t) { return std::array{111, 110, 100}[t % 3]; });
}

TEST_P(Control, InnerBracesHaveTheirOwnNames) {
  expectEach(
      "{ .reg .b32 %t; mov.u32 %t, 5; bra over; trap; over: add.u32 %r, %r, %t; } { bra over; trap; over: add.u32 %r, "
      "%r, %t; }",
      2, [](Id t) { return 5 + t; });
}

TEST(Printing, Prints) {
  std::string declarations =
      ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments); .global .b8 $text[] = {";
  for (const char c : std::string("%3d|%.2f|%.3s|%#llx %%\n")) declarations += std::to_string(c) + ",";
  const Outcome outcome = interpret(
      kernelWith(
          ".local .align 8 .b8 list[32]; .param .b64 x; .param .b64 y; .param .b32 n; neg.s32 %a, %t;"
          "cvta.global.u64 %A, $text; st.local.u32 [list], %a; st.local.f64 [list+8], 0.5; st.local.u64 [list+16], %A;"
          "st.local.u64 [list+24], 0xABCDEF012; cvta.local.u64 %B, list; st.param.b64 [x], %A; st.param.b64 [y], %B;"
          "call (n), vprintf, (x, y);",
          declarations + "0};"),
      launchOf(1, 2));
  EXPECT_EQ(outcome.printed, "  0|0.50|%3d|0xabcdef012 %\n -1|0.50|%3d|0xabcdef012 %\n");
}

TEST(Printing, TakesEveryFlagWithEveryConversion) {
  const Module module = parse(kernelWith(""));
  const auto printed = [&](const std::string& format) {
    TestLaunch launch = launchOf(1);
    launch.buffers[0].assign(format.begin(), format.end());
    return formatPrint(*setupOf(module, launch), {.format = addressOf(0), .arguments = {65}});
  };
  EXPECT_EQ(printed("%+05d"), "+0065");
  EXPECT_EQ(printed("%-3c|%n%"), "A  |%n%");
  EXPECT_EQ(printed("%*u").size(), 65);
  for (const char letter : std::string("diuoxXcspfeEgGaA")) {
    for (const std::string form : {"%-+ #0", "%+09.3", "% .*", "%#99999999999.99999999999ll"}) {
      EXPECT_FALSE(printed(form + letter).empty()) << form << letter;
    }
  }
}

TEST_P(Warps, ShuffleVoteAndMatch) {
  expectEach("shfl.sync.down.b32 %r|%p, %t, 3, 0x181F, -1; @!%p mov.u32 %r, 99;", 64,
             [](Id t) { return t % 8 < 5 ? t + 3 : 99; });
  expectEach("shfl.sync.up.b32 %r, %t, 2, 0, -1;", 40, [](Id t) { return t % 32 < 2 ? t : t - 2; });
  expectEach("shfl.sync.bfly.b32 %r, %t, 5, 31, -1; shfl.sync.idx.b32 %r, %r, 2, 0x101F, -1;", 32,
             [](Id t) { return (t & 16) + 7; });
  expectEach("setp.lt.u32 %p, %t, 36; vote.sync.ballot.b32 %r, !%p, -1;", 40, [](Id t) { return t < 32 ? 0 : 0xF0; });
  expectEach(
      "setp.lt.u32 %p, %t, 36; vote.sync.all.pred %q, %p, -1; @%q add.u32 %r, %r, 1; vote.sync.any.pred %q, %p, -1;"
      "@%q add.u32 %r, %r, 2; vote.sync.uni.pred %q, %p, -1; @%q add.u32 %r, %r, 4;",
      96, [](Id t) { return std::array{7, 2, 4}[t / 32]; });
  expectEach("and.b32 %a, %t, 1; match.any.sync.b32 %r, %a, -1;", 32, [](Id t) { return 0x55555555U << t % 2; });
  expectEach("min.u32 %a, %t, 32; match.all.sync.b32 %r|%p, %a, -1;", 64, [](Id t) { return t < 32 ? 0 : -1; });
}

TEST_P(Warps, LanesMeetFromBothSidesOfABranch) {
  expectEach(
      "setp.lt.u32 %p, %t, 9; @%p bra other; shfl.sync.idx.b32 %r, %t, 1, 31, -1; bra done;"
      "other: add.u32 %a, %t, 50; shfl.sync.idx.b32 %r, %a, 20, 31, -1; done: bar.warp.sync -1;",
      32, [](Id t) { return t < 9 ? 20 : 51; });
}

TEST(WarpsOnCpu, JoinAgainAfterLoopsAndBranchesThatLieOutOfOrder) {
  const Outcome outcome = interpret(
      parse(kernelWith("mov.u32 %a, %t; again: sub.u32 %a, %a, 1; setp.gt.s32 %p, %a, 0; @%p bra again;"
                       "setp.lt.u32 %p, %t, 4; @%p bra rare; joined: activemask.b32 %r; sub.u32 %r, %r, %b; bra done;"
                       "rare: activemask.b32 %b; bra joined; done:")),
      launchOf(8));
  EXPECT_EQ(valuesOf(outcome.buffers[0]), (std::vector<Id>{240, 240, 240, 240, 255, 255, 255, 255}));
}

TEST_P(Warps, SpinLocksStarveNobody) {
  const std::vector<Bytes> buffers =
      run(kernelWith("spin: atom.global.cas.b32 %a, [%in], 100, 1; setp.ne.u32 %p, %a, 100; @%p bra spin; membar.gl;"
                     "ld.volatile.global.u32 %a, [%in+4]; add.u32 %a, %a, 1; st.volatile.global.u32 [%in+4], %a;"
                     "fence.acq_rel.gpu; atom.global.exch.b32 %a, [%in], 100;"),
          launchOf(96, 2));
  EXPECT_EQ(valuesOf(buffers[1])[1], 101 + 192);
}

TEST_P(Warps, BarriersOrderSharedMemoryAndCountExitedThreads) {
  expectEach(
      ".shared .u32 cells[100]; setp.ge.u32 %p, %t, 70; @%p ret; mov.u32 %b, cells; mad.lo.u32 %a, %t, 4, %b;"
      "st.shared.u32 [%a], %t; bar.sync 0; mad.lo.u32 %a, %t, -4, %b; ld.shared.u32 %r, [%a+276];",
      100, [](Id t) { return t < 70 ? 69 - t : 0; });
  expectEach(
      "setp.lt.u32 %p, %t, 37; bar.red.popc.u32 %r, 0, %p; bar.red.and.pred %q, 0, %p; @%q add.u32 %r, %r, 1000;"
      "barrier.red.or.aligned.pred %q, 1, !%p; @%q add.u32 %r, %r, 100;",
      1024, [](Id) { return 137; });
  expectEach(
      ".shared .u32 cell; setp.lt.u32 %p, %t, 32; @%p bra take; st.shared.u32 [cell], 8; bar.arrive 3, 64; ret;"
      "take: barrier.sync 3, 64; ld.shared.u32 %r, [cell];",
      64, [](Id t) { return t < 32 ? 8 : 0; });
}

TEST(Faults, NameTheirKindThreadAndLine) {
  const std::string declarations =
      ".const .u32 table[2]; .shared .u32 cells[4]; .global .b8 $why[3] = {110, 111};"
      ".extern .func __assertfail(.param .b64 why); .func endless() { call endless; }" +
      kFunctions;
  const std::vector<std::pair<std::string, Fault>> cases{
      {"ld.global.u32 %r, [%in+2];", {FaultKind::misaligned}},
      {"st.shared.u32 [cells+16], 1;", {FaultKind::outsideShared}},
      {"cvta.shared.u64 %A, cells; atom.add.u32 %r, [%A-4], 1;", {FaultKind::outsideShared}},
      {".local .u32 own[3]; ld.local.u32 %r, [own+12];", {FaultKind::outsideLocal}},
      {"ld.const.u32 %r, [table+8];", {FaultKind::outsideConstant}},
      {"cvta.const.u64 %A, table; st.u32 [%A], 1;", {FaultKind::outsideConstant}},
      {"trap;", {FaultKind::trap}},
      {"mov.u64 %A, doubled; add.u64 %A, %A, 999;" + kCallPointer, {FaultKind::trap}},
      {".param .b64 x; mov.u64 %A, $why; st.param.b64 [x], %A; call __assertfail, (x);",
       {.kind = FaultKind::failedAssert, .detail = "no"}},
      {"call endless;", {.kind = FaultKind::stackOverflow, .site = {1}}},
      {"bar.sync 0, 128;", {FaultKind::deadlock}},
      {"setp.eq.u32 %p, %i, 40; @%p bar.sync 1; @!%p bar.sync 2;", {FaultKind::deadlock}},
      {"setp.eq.u32 %p, %i, 40; @%p bar.warp.sync -1; @!%p bar.sync 0;", {FaultKind::deadlock}},
  };
  for (auto [code, expected] : cases) {
    // Only the threads from 103 on go wrong, and the rest do their work.
    const Outcome outcome = interpret(
        kernelWith("mov.u32 %r, 7; setp.lt.u32 %p, %t, 103; @%p bra done;\n" + code + "\ndone:", declarations),
        launchOf(64, 3));
    expected.thread = 103;
    if (expected.site.line == 0) expected.site.line = kBodyLine + 1;
    EXPECT_EQ(outcome.faults, std::vector{expected}) << code;
    EXPECT_TRUE(outcome.complete);
    EXPECT_EQ(valuesOf(outcome.buffers[0])[102], 7);
  }
}

TEST(Faults, TheStepLimitEndsEndlessLoopsWhateverTheyTouch) {
  for (const std::string code : {"add.u32 %r, %r, 1;", "bar.sync 0;", "ld.volatile.global.u32 %r, [%in];",
                                 "st.global.u32 [%in], %r; add.u64 %in, %in, 4;"}) {
    TestLaunch launch = launchOf(64, 500);
    launch.limits = {.steps = 20000};
    const Outcome outcome = interpret(kernelWith("again:" + code + "bra again;"), launch);
    ASSERT_EQ(outcome.faults.size(), 1) << code;
    EXPECT_EQ(outcome.faults[0].kind, FaultKind::stepLimit);
    EXPECT_EQ(outcome.faults[0].site.line, kBodyLine);
    EXPECT_FALSE(outcome.complete);
  }
}

const std::string kLongRun = kernelWith("again: setp.ge.u32 %p, %t, 4096; @%p bra again;");

TEST(Faults, TheTimeLimitEndsALaunch) {
  TestLaunch launch = launchOf(1024, 64);
  launch.limits = {.steps = 1U << 31, .time = std::chrono::milliseconds(20)};
  const Outcome outcome = interpret(kLongRun, launch);
  ASSERT_EQ(outcome.faults.size(), 1);
  EXPECT_EQ(outcome.faults[0].kind, FaultKind::timeLimit);
  EXPECT_FALSE(outcome.complete);
}

TEST(Faults, ALongRunReportsProgressAndCanBeCancelled) {
  const std::stop_source source;
  TestLaunch launch = launchOf(1024, 64);
  launch.limits.steps = 1U << 31;
  Task<Result> task = runOnCpu(setupOf(parse(kLongRun), launch), [] { return Observers(); }, source.get_token());
  EXPECT_THROW(task.finish([copy = source](const TaskProgress& progress) mutable {
    EXPECT_LT(progress.done.value_or(1), 1);
    copy.request_stop();
  }),
               Cancelled);
}

TEST(Replay, FindsTheInputAsItWasHoweverOftenABlockRuns) {
  // Each thread moves on by what it finds, and overwrites that.
  const Outcome outcome = interpret(
      parse(kernelWith(
          "mad.wide.u32 %A, %t, 4, %in; ld.global.u32 %a, [%A]; st.global.u32 [%A], 0; sub.u32 %t, %a, 100;")),
      launchOf(8, 8));
  for (int round = 0; round < 2; ++round) {
    for (std::int64_t block = 7; block >= 0; --block) {
      const auto listed = outcome.accesses->ofBlock(block);
      EXPECT_EQ(listed->ofThread[3].back().offset, 4 * (block * 8 + 3));
      EXPECT_FALSE(listed->mayDiffer || listed->areCut);
    }
  }
  EXPECT_EQ(valuesOf(outcome.buffers[1]), std::vector<Id>(64));
}

TEST(Replay, SaysWhenABlockDependedOnOthers) {
  const Outcome outcome =
      interpret(parse(kernelWith("atom.global.add.u32 %t, [%in], 1; sub.u32 %t, %t, 100;")), launchOf(8, 2));
  EXPECT_FALSE(outcome.accesses->ofBlock(0)->mayDiffer);
  EXPECT_TRUE(outcome.accesses->ofBlock(1)->mayDiffer);
  EXPECT_EQ(outcome.accessesOf(8).back().offset, 32);
}

}  // namespace
}  // namespace gridlens::ptx
