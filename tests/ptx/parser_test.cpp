#include <random>

#include "app/base/text.h"
#include "tests/ptx/kernels.h"
#include "tests/support/complaint.h"
#include "tests/support/mutants.h"

namespace gridlens::ptx {
namespace {

// In the style of nvcc, with a little of everything.
constexpr std::string_view kSample = R"(// a comment
.version 8.8
.target sm_75, debug
.address_size 64
.extern .func (.param .b32 func_retval0) vprintf(.param .b64 a, .param .b64 b);
.global .align 4 .b8 counts[16] = {1, 0, 0, 0, 2};
.global .align 8 .u64 $pointer = generic(counts)+4;
.global .align 1 .b8 $str[5] = {37, 115, 37, 102};
.extern .shared .align 16 .b8 more[];
.func (.param .b32 r) helper(.param .b32 n) {
  .reg .b32 %r<2>; .reg .pred %p;
  .shared .align 8 .b8 tile[24];
  .loc 2 9 1
  ld.param.u32 %r1, [n]; st.shared.u32 [tile+4], %r1; setp.eq.u32 %p, %r1, 7; st.global.u32 [counts], %r1;
  @%p call (r), helper, (n);
  st.param.b32 [r+0], %r1; ret;
}
.visible .entry first(.param .u64 .ptr .align 1 p0, .param .u8 p1, .param .align 4 .b8 p2[12]) .maxntid 128, 2, 1 {
  .local .align 8 .b8 depot[16];
  .reg .pred %p<2>; .reg .b32 %r<4>; .reg .f32 %f<2>; .reg .b64 %rd<4>;
  .loc 1 20 0
  ld.param.u64 %rd1, [p0]; mov.u32 %r1, %tid.x; cvta.local.u64 %rd2, depot; /* another */
  .loc 1 21 5
  .loc 2 300 3, function_name $L__info_string0, inlined_at 1 21 5
  .loc 3 77 3, function_name $L__info_string1+4, inlined_at 2 300 3
  atom.global.add.u32 %r2, [%rd1+-0], 1;
  .loc 1 22 1
  { .param .b32 x; .param .b32 y; st.param.b32 [x+0], %r1; call.uni (y), helper, (x); ld.param.b32 %r2, [y+0]; }
$L__BB0_1:
  .pragma "nounroll";
  fma.rn.f32 %f1, %f1, 0f3F800000, 1.5e-3; shfl.sync.bfly.b32 %r3|%p1, %r2, 1, 31, -1; bar.sync 0;
  ld.shared.v2.u32 {%r2, _}, [more]; mov.b64 %rd3, {%r1, %r2}; cvt.rzi.s32.f32 %r3, %f1; bfe.u32 %r3, %r3, 1, 2;
  $L_table: .branchtargets $L__BB0_2, $L__BB0_1;
  @!%p1 brx.idx %r2, $L_table;
$L__BB0_2:
  { .param .b64 a; .param .b64 b; .param .b32 n; mov.u64 %rd3, $str; st.param.b64 [a], %rd3; st.param.b64 [b], %rd2;
    call (n), vprintf, (a, b); }
  ret;
}
.entry second() .reqntid 32 { tex.2d.v4.f32.f32 {_, _, _, _}, [image, {0, 0}]; }
.file 1 "C:\\work\\mine.cu"
.file 2 "atomics.hpp", 123, 456
.section .debug_str { $L__info_string0: .b8 95, 0 }
)";

TestLaunch sampleLaunch(const Module& module) {
  TestLaunch launch{{.block = {2, 1, 1},
                     .dynamicSharedBytes = 8,
                     .parameters = bytesOf(std::vector{addressOf(0)}),
                     .limits = {.steps = 2000}},
                    {Bytes(4)}};
  launch.parameters.resize(module.entries[0].parameterBytes);
  return launch;
}

std::string refusalOf(const std::string& text) {
  return test::complaintOf([&] {
    const Module module = parse(text);
    link(module, module.entries.size() - 1, 0);
  });
}

TEST(PtxParser, DescribesEntriesAndVariables) {
  const Module module = parse(kSample);
  ASSERT_EQ(module.entries.size(), 2);
  const Entry& entry = module.entries[0];
  ASSERT_EQ(entry.parameters.size(), 3);
  EXPECT_EQ(entry.parameters[1].type, "u8");
  EXPECT_EQ(entry.parameters[2].offset, 12);
  EXPECT_EQ(entry.parameterBytes, 24);
  EXPECT_EQ(entry.sharedBytes, 24);
  EXPECT_TRUE(entry.usesDynamicShared);
  EXPECT_EQ(entry.largestBlock, (Extent{128, 2, 1}));
  EXPECT_EQ(entry.file, "C:\\work\\mine.cu");
  EXPECT_EQ(entry.line, 20);
  EXPECT_EQ(module.entries[1].requiredBlock, (Extent{32, 1, 1}));
  EXPECT_EQ(module.entries[1].sharedBytes, 0);
  ASSERT_EQ(module.variables.size(), 1);
  EXPECT_EQ(module.variables[0].name, "counts");
}

TEST(PtxParser, CodeFromOtherFilesGetsTheLineOfItsCall) {
  for (const auto& [lines, atomic, store] : {std::tuple(Lines::source, 21, 22), std::tuple(Lines::ptx, 26, 14)}) {
    const Module module = parse(kSample, lines);
    const Outcome outcome = interpret(module, sampleLaunch(module));
    ASSERT_EQ(outcome.accessesOf(0).size(), 2);
    EXPECT_EQ(outcome.accessesOf(0)[0].line, atomic);
    EXPECT_EQ(outcome.accessesOf(0)[1].line, store);
  }
}

TEST(PtxParser, RefusesByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "PTX line 1: This is not PTX: it does not start with .version."},
      {".version 8.0\n.address_size 32", "PTX line 2: Only 64-bit addresses are supported."},
      {".version 8.0\n.entry k() {\nret;", "PTX line 3: The PTX ends too early."},
      {".version 8.0 .entry k() {}\n.entry k() {}", "PTX line 2: \"k\" is defined twice."},
      {".version 8.0 .global .u8 a[1] = {1, 2};", "PTX line 1: \"a\" has more initial values than elements."},
      {".version 8.0 .global .u64 a[99999][99999];", "PTX line 1: The variables take more than 1 GiB."},
      {kernelWith(std::string(99, '{')), "PTX line 3: The braces are nested too deeply."},
      {kernelWith("mov.u32 %r, 0f12;"), "PTX line 3: \"0f12\" is not a PTX number."},
      {kernelWith("mov.u32 %r %t;"), "PTX line 3: Expected \";\" but found \"%t\"."},
      {kernelWith("add.strange.u32 %r, 1, 2;"), "PTX line 3: gridlens cannot run \"add.strange.u32\"."},
      {kernelWith("mov.u32 %r, %clusterid.x;"), "PTX line 3: gridlens cannot run \"%clusterid.x\"."},
      {kernelWith("bra nowhere;"), "PTX line 3: gridlens cannot run \"bra nowhere\"."},
      {kernelWith("call malloc;", ".extern .func malloc();"),
       "PTX line 3: gridlens does not support allocating memory in a kernel (\"malloc\")."},
      {kernelWith(".loc 1 8 1 mma.sync %r;") + ".file 1 \"a.cu\"",
       "Line 8: gridlens does not support tensor cores (\"mma.sync\")."},
      {std::string(kSample), "PTX line 40: gridlens does not support textures and surfaces (\"tex.2d.v4.f32.f32\")."},
      {kernelWith("", ".func unused() { wmma.mma.sync; }"), "accepted"},
  };
  for (const auto& [text, message] : cases) EXPECT_EQ(refusalOf(text), message);
}

TEST(PtxParser, RefusesLaunchesBeyondTheLimits) {
  const Module module = parse(kSample);
  const std::vector<void (*)(TestLaunch&)> changes{[](TestLaunch& launch) { launch.block = {0, 1, 1}; },
                                                   [](TestLaunch& launch) { launch.block = {257, 1, 1}; },
                                                   [](TestLaunch& launch) { launch.grid = {1U << 30, 1, 1}; },
                                                   [](TestLaunch& launch) { launch.dynamicSharedBytes = UINT32_MAX; },
                                                   [](TestLaunch& launch) { launch.parameters.clear(); }};
  for (const auto change : changes) {
    TestLaunch launch = sampleLaunch(module);
    change(launch);
    EXPECT_THROW(interpret(module, launch), BadInput);
  }
}

TEST(PtxParser, MutantsAreRefusedOrRunSafely) {
  const std::int64_t mutants = 3000;
  const std::vector<std::string_view> words{"pred", "b8", "f16x2", "s64", "v4", "first", "helper", "p2", "depot"};
  std::mt19937 random(1);
  std::int64_t ran = 0;
  for (std::int64_t n = 0; n < mutants; ++n) {
    try {
      const Module module = parse(test::mutated(std::string(kSample), random, words));
      if (module.entries.empty()) continue;
      interpret(module, sampleLaunch(module));
      ++ran;
    } catch (const BadInput& refusal) {
      ASSERT_FALSE(refusal.message().empty());
    }
  }
  EXPECT_GT(ran, mutants / 50);
  EXPECT_LT(ran, mutants / 2);
}

}  // namespace
}  // namespace gridlens::ptx
