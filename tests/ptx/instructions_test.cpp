#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <random>

#include "app/ptx/type.h"
#include "tests/ptx/kernels.h"

namespace gridlens::ptx {
namespace {

// The sources are %a, %b and %c in 32 bits, %A to %C in 64 and %ha to %hc in 16. The result is %r, %R, %h or %p.
struct Case {
  const char* code;
  std::array<Word, 3> sources;
  Word expected;
  Word slack = 0;  // in units of the last place, for approximate instructions
};

constexpr Word f(float value) { return std::bit_cast<std::uint32_t>(value); }
constexpr Word d(double value) { return std::bit_cast<Word>(value); }
constexpr Word i(std::int32_t value) { return static_cast<std::uint32_t>(value); }
constexpr Word l(std::int64_t value) { return value; }
constexpr Word kNan = 0x7FFFFFFF;

constexpr Case kCases[]{
    {"add.u32 %r, %a, %b", {i(-1), 3}, 2},
    {"add.sat.s32 %r, %a, %b", {0x7FFFFFFF, 3}, 0x7FFFFFFF},
    {"sub.sat.s32 %r, %a, %b", {0x80000000, 3}, 0x80000000},
    {"sub.s64 %R, %A, %B", {1, 3}, l(-2)},
    {"add.s16 %h, %ha, -7", {3}, 0xFFFC},
    {"mul.lo.s32 %r, %a, %b", {i(-3), 5}, i(-15)},
    {"mul.hi.s32 %r, %a, %b", {i(-3), 5}, i(-1)},
    {"mul.hi.u32 %r, %a, %b", {i(-3), 5}, 4},
    {"mul.hi.u64 %R, %A, %B", {l(-1), l(-1)}, l(-2)},
    {"mul.hi.s64 %R, %A, %B", {l(-4), 1ULL << 62}, l(-1)},
    {"mul.wide.s32 %R, %a, %b", {i(-3), 5}, l(-15)},
    {"mul.wide.u16 %r, %ha, %hb", {0xFFFF, 2}, 0x1FFFE},
    {"mad.lo.s32 %r, %a, %b, %c", {3, 4, 5}, 17},
    {"mad.hi.sat.s32 %r, %a, %b, %c", {1 << 30, 1 << 30, 0x7FFFFFFF}, 0x7FFFFFFF},
    {"mad.wide.u32 %R, %a, %b, %C", {1U << 31, 4, 1}, 0x200000001},
    {"mul24.lo.s32 %r, %a, %b", {0xFFFFFF, 5}, i(-5)},
    {"mad24.hi.u32 %r, %a, %b, %c", {0x1010000, 3, 1}, 4},
    {"div.s32 %r, %a, %b", {i(-7), 2}, i(-3)},
    {"div.u32 %r, %a, %b", {7, 0}, i(-1)},
    {"div.s64 %R, %A, %B", {1ULL << 63, l(-1)}, 1ULL << 63},
    {"rem.s32 %r, %a, %b", {i(-7), 2}, i(-1)},
    {"rem.u64 %R, %A, %B", {l(-1), 10}, 5},
    {"sad.s32 %r, %a, %b, %c", {i(-2), 3, 10}, 15},
    {"abs.s32 %r, %a", {i(-9)}, 9},
    {"neg.s16 %h, %ha", {9}, 0xFFF7},
    {"min.s32 %r, %a, %b", {i(-1), 1}, i(-1)},
    {"max.u32 %r, %a, %b", {i(-1), 1}, i(-1)},
    {"dp4a.s32.u32 %r, %a, %b, %c", {0xFF020304, 0x01010102, 100}, 112},
    {"dp2a.hi.u32.s32 %r, %a, %b, %c", {0x00020003, 0xFF050000, 1}, 14},
    {"add.cc.u32 %a, %a, %b; addc.u32 %r, %c, 0", {i(-1), 1, 5}, 6},
    {"sub.cc.u32 %a, %a, %b; subc.cc.u32 %a, 0, 0; subc.u32 %r, %c, 0", {1, 2, 5}, 4},
    {"mad.lo.cc.u64 %A, %A, %B, %C; madc.hi.u64 %R, %B, %B, 7", {l(-1), 1, 1}, 8},
    {"vadd4.u32.u32.u32.sat %r, %a, %b, %c", {0xFF010203, 0x02020202}, 0xFF030405},
    {"vsub2.s32.s32.s32 %r, %a, %b, %c", {0x00010005, 0x00020002}, 0xFFFF0003},
    {"vavrg4.u32.u32.u32 %r, %a, %b, %c", {0x0102, 0x0202}, 0x0202},
    {"vabsdiff4.u32.u32.u32.add %r, %a, %b, %c", {0x01050A00, 0x03030303, 1}, 15},
    {"vmin2.s32.s32.s32 %r, %a, %b, %c", {0xFFFF0005, 0x00020002}, 0xFFFF0002},
    {"vmax4.u32.u32.u32 %r, %a, %b, %c", {0xFF01, 0x0202}, 0xFF02},
    {"vset4.u32.u32.gt %r, %a, %b, %c", {0x0301, 0x0202}, 0x0100},

    {"and.b32 %r, %a, %b", {12, 10}, 8},
    {"or.b64 %R, %A, %B", {12, 10}, 14},
    {"xor.b16 %h, %ha, %hb", {12, 10}, 6},
    {"not.b32 %r, %a", {1}, i(-2)},
    {"cnot.b32 %r, %a", {0}, 1},
    {"shl.b32 %r, %a, %b", {1, 32}, 0},
    {"shr.s32 %r, %a, %b", {i(-8), 99}, i(-1)},
    {"shr.u64 %R, %A, %b", {l(-1), 60}, 15},
    {"shf.l.wrap.b32 %r, %a, %b, %c", {0x80000000, 1, 33}, 3},
    {"shf.r.clamp.b32 %r, %a, %b, %c", {1, 7, 40}, 7},
    {"popc.b64 %r, %A", {l(-2)}, 63},
    {"clz.b32 %r, %a", {0x100}, 23},
    {"brev.b32 %r, %a", {6}, 0x60000000},
    {"bfind.s32 %r, %a", {i(-16)}, 3},
    {"bfind.shiftamt.u64 %r, %A", {1}, 63},
    {"bfe.s32 %r, %a, %b, %c", {0xF0, 4, 4}, i(-1)},
    {"bfe.u64 %R, %A, 60, 8", {l(-1)}, 15},
    {"bfi.b32 %r, %a, %b, %c, 4", {0xFA, 0x1111, 4}, 0x11A1},
    {"fns.b32 %r, %a, 3, -1", {0xAAAAAAA2}, 1},
    {"szext.wrap.s32 %r, %a, %b", {0x80, 8}, i(-128)},
    {"bmsk.clamp.b32 %r, %a, %b", {4, 8}, 0xFF0},
    {"lop3.b32 %r, %a, %b, %c, 0xCA", {0xF0, 0xCC, 0xAA}, 0xCA},
    {"prmt.b32 %r, %a, %b, %c", {0x03020180, 0x07060504, 0x8714}, 0xFF070104},
    {"prmt.b32.b4e %r, %a, %b, %c", {0x03020100, 0x07060504, 1}, 0x06070001},
    {"mov.b64 %R, {%a, %b}", {1, 2}, 0x200000001},
    {"mov.b64 {_, %r}, %A", {0x200000001}, 2},
    {"mov.b32 %r, {0, %ha}", {3}, 0x30000},
    {"mov.f32 %r, 1.5", {}, f(1.5F)},

    {"setp.lt.s32 %p, %a, %b", {i(-1), 0}, 1},
    {"setp.hs.u16 %p, %ha, %hb", {0x8000, 1}, 1},
    {"setp.ne.f32 %p, %a, %b", {kNan, 0}, 0},
    {"setp.geu.f64 %p, %A, %B", {l(-1), 0}, 1},
    {"setp.nan.f32 %p, %a, %b", {0, kNan}, 1},
    {"setp.eq.ftz.f32 %p, %a, %b", {1, 0}, 1},
    {"setp.eq.u32 %q, %c, 0; setp.gt.and.s32 %q|%p, %a, %b, !%q", {1, 2, 3}, 1},
    {"setp.lt.f16x2 %q|%p, %a, %b", {0x3C004000, 0x40003C00}, 1},
    {"setp.eq.u32 %q, %a, 1; not.pred %q, %q; xor.pred %p, %q, 1", {1}, 1},
    {"setp.eq.u32 %q, %c, 1; selp.f32 %r, 0f3F800000, %b, %q", {0, 0, 1}, f(1)},
    {"setp.eq.u32 %q, %a, 1; @!%q mov.u32 %r, 5; @%q mov.u32 %r, 6", {1}, 6},
    {"set.le.u32.f32 %r, %a, %b", {f(1), f(1)}, i(-1)},
    {"set.gt.f16x2.f16x2 %r, %a, %b", {0x3C004000, 0x40003C00}, 0x3C00},
    {"slct.u32.s32 %r, %a, %b, %c", {1, 2, i(-1)}, 2},
    {"testp.subnormal.f32 %p, %a", {1}, 1},
    {"testp.finite.f64 %p, %A", {0x7FF0000000000000}, 0},

    {"add.rn.f32 %r, %a, %b", {f(1), f(0x1p-24F)}, f(1)},
    {"add.rp.f32 %r, %a, %b", {f(1), f(0x1p-24F)}, f(1) + 1},
    {"sub.rz.f64 %R, %A, %B", {d(1), d(0x1p-80)}, d(1) - 1},
    {"add.ftz.f32 %r, %a, %b", {1, 1}, 0},
    {"mul.sat.f32 %r, %a, %b", {f(2), f(3)}, f(1)},
    {"mul.rm.f32 %r, %a, %b", {f(1) + 1, f(-1) + 1}, f(-1) + 3},
    {"fma.rn.f32 %r, %a, %b, %c", {f(1) + 1, f(1) + 1, f(-1) + 2}, f(0x1p-46F)},
    {"mad.rn.f64 %R, %A, %B, %C", {d(2), d(3), d(4)}, d(10)},
    {"div.rn.f32 %r, %a, %b", {0, 0}, kNan},
    {"div.rz.f32 %r, %a, %b", {f(1), f(3)}, 0x3EAAAAAA},
    {"div.rn.f64 %R, %A, %B", {d(1), d(3)}, 0x3FD5555555555555},
    {"rcp.rn.f32 %r, %a", {f(4)}, f(0.25F)},
    {"sqrt.rp.f32 %r, %a", {f(2)}, 0x3FB504F4},
    {"sqrt.rn.f64 %R, %A", {d(9)}, d(3)},
    {"abs.f32 %r, %a", {f(-2)}, f(2)},
    {"neg.f64 %R, %A", {d(0)}, d(-0.0)},
    {"min.f32 %r, %a, %b", {kNan, f(2)}, f(2)},
    {"max.f32 %r, %a, %b", {f(-0.0F), 0}, 0},
    {"copysign.f32 %r, %a, %b", {f(-1), f(2)}, f(-2)},
    {"div.approx.f32 %r, %a, %b", {f(1), f(3)}, 0x3EAAAAAB, 2},
    {"div.full.f32 %r, %a, %b", {f(1), f(3)}, 0x3EAAAAAB, 2},
    {"rcp.approx.ftz.f64 %R, %A", {d(3)}, 0x3FD5555555555555, 1ULL << 33},
    {"sqrt.approx.f32 %r, %a", {f(2)}, f(1.41421356F), 2},
    {"rsqrt.approx.f32 %r, %a", {f(2)}, f(0.70710678F), 2},
    {"sin.approx.f32 %r, %a", {f(1)}, f(0.84147098F), 16},
    {"cos.approx.f32 %r, %a", {f(1)}, f(0.54030231F), 16},
    {"lg2.approx.f32 %r, %a", {f(10)}, f(3.32192809F), 2},
    {"ex2.approx.ftz.f32 %r, %a", {f(0.5F)}, f(1.41421356F), 2},
    {"tanh.approx.f32 %r, %a", {f(1)}, f(0.76159416F), 8192},
    {"add.f16 %h, %ha, %hb", {0x3C00, 0x4000}, 0x4200},
    {"mul.rn.f16 %h, %ha, %hb", {0x7BFF, 0x4000}, 0x7C00},
    {"fma.rn.f16x2 %r, %a, %b, %c", {0x40003C00, 0x40000001, 0x3C000001}, 0x45000002},
    {"neg.f16 %h, %ha", {0x3C00}, 0xBC00},

    {"cvt.s64.s8 %R, %a", {0x80}, l(-128)},
    {"cvt.u16.u32 %h, %a", {0x12345}, 0x2345},
    {"cvt.s8.s32 %r, %a", {0x180}, i(-128)},
    {"cvt.sat.u8.s32 %r, %a", {300}, 255},
    {"cvt.sat.s16.s64 %h, %A", {l(-40000)}, 0x8000},
    {"cvt.rn.f32.s32 %r, %a", {i(-3)}, f(-3)},
    {"cvt.rz.f32.u64 %r, %A", {l(-1)}, 0x5F7FFFFF},
    {"cvt.rp.f64.s64 %R, %A", {(1ULL << 53) + 1}, d(0x1p53) + 1},
    {"cvt.rni.s32.f32 %r, %a", {f(2.5F)}, 2},
    {"cvt.rmi.s32.f32 %r, %a", {f(-0.5F)}, i(-1)},
    {"cvt.rzi.u32.f32 %r, %a", {f(-4)}, 0},
    {"cvt.rzi.s32.f32 %r, %a", {kNan}, 0},
    {"cvt.rzi.s32.f64 %r, %A", {l(-1)}, 0x80000000},
    {"cvt.rpi.s64.f64 %R, %A", {d(1e30)}, l(INT64_MAX)},
    {"cvt.rpi.f32.f32 %r, %a", {f(1.25F)}, f(2)},
    {"cvt.sat.f32.f32 %r, %a", {kNan}, 0},
    {"cvt.f64.f32 %R, %a", {f(1.5F)}, d(1.5)},
    {"cvt.rm.f32.f64 %r, %A", {d(0.1)}, f(0.1F) - 1},
    {"cvt.rn.f16.f32 %h, %a", {f(0x1.8p-24F)}, 2},
    {"cvt.rz.f16.f32 %h, %a", {f(1e9F)}, 0x7BFF},
    {"cvt.f32.f16 %r, %ha", {0xC100}, f(-2.5F)},
    {"cvt.rn.f16.s32 %h, %a", {2049}, 0x6800},
};

// These need compute capability 9.0.
constexpr Case kRecentCases[]{
    {"max.NaN.f32 %r, %a, %b", {kNan, f(2)}, kNan},
    {"min.relu.s32 %r, %a, %b", {i(-4), 2}, 0},
    {"min.f16x2 %r, %a, %b", {0x3C004000, 0x40003C00}, 0x3C003C00},
    {"fma.rn.relu.bf16 %h, %ha, %hb, %hc", {0x4000, 0x4000, 0x3F80}, 0x40A0},
    {"fma.rn.bf16 %h, %ha, %hb, %hc", {0x000D, 0x7814, 0x0E35}, 0x3771},  // a tiny addend breaks the tie
    {"add.bf16x2 %r, %a, %b", {0x3F804000, 0x3F803F80}, 0x40004040},
    {"cvt.rn.bf16.f32 %h, %a", {0x3F818000}, 0x3F82},
    {"cvt.rn.f16x2.f32 %r, %a, %b", {f(1), f(2)}, 0x3C004000},
    {"redux.sync.max.s32 %r, %a, -1", {i(-5)}, i(-5)},
};

std::vector<Case> casesFor(const std::string& engine) {
  std::vector<Case> cases(std::begin(kCases), std::end(kCases));
  if (engine == "gpu" && describeCudaDevices()[0].find("capability 9") == std::string::npos) return cases;
  cases.insert(cases.end(), std::begin(kRecentCases), std::end(kRecentCases));
  return cases;
}

// Thread t takes three sources for each case from the input, and leaves one result.
std::string kernelOf(const std::vector<Case>& cases) {
  std::string body = fmt::format("mad.wide.u32 %in, %t, {}, %in; mad.wide.u32 %out, %t, {}, %out;", 24 * cases.size(),
                                 8 * cases.size());
  for (std::size_t n = 0; n < cases.size(); ++n) {
    body += fmt::format(
        "ld.global.u64 %A, [%in+{}]; ld.global.u64 %B, [%in+{}]; ld.global.u64 %C, [%in+{}];"
        "cvt.u32.u64 %a, %A; cvt.u32.u64 %b, %B; cvt.u32.u64 %c, %C; cvt.u16.u64 %ha, %A; cvt.u16.u64 %hb, %B;"
        "cvt.u16.u64 %hc, %C; mov.u32 %r, 0; mov.u64 %R, 0; mov.u16 %h, 0; mov.pred %p, 0;\n{};\n"
        "cvt.u64.u32 %A, %r; cvt.u64.u16 %B, %h; selp.u64 %C, 1, 0, %p; or.b64 %R, %R, %A; or.b64 %R, %R, %B;"
        "or.b64 %R, %R, %C; st.global.u64 [%out+{}], %R;",
        24 * n, 24 * n + 8, 24 * n + 16, cases[n].code, 8 * n);
  }
  return kernelWith(body + "ret;");
}

TestLaunch launchWith(const std::vector<Word>& sources, std::uint32_t threads) {
  TestLaunch launch = launchOf(threads);
  launch.buffers = {Bytes(sources.size() / 3 * 8), bytesOf(sources)};
  return launch;
}

GRIDLENS_ON_EACH_ENGINE(Instructions);

TEST_P(Instructions, GiveKnownValues) {
  const std::vector<Case> cases = casesFor(GetParam());
  std::vector<Word> sources;
  for (const Case& each : cases) sources.insert(sources.end(), each.sources.begin(), each.sources.end());
  const std::vector<Word> results = valuesOf<Word>(run(kernelOf(cases), launchWith(sources, 1))[0]);
  for (std::size_t n = 0; n < cases.size(); ++n) {
    EXPECT_LE(results[n] - cases[n].expected + cases[n].slack, 2 * cases[n].slack)
        << fmt::format("{} gave {:#x}, not {:#x}", cases[n].code, results[n], cases[n].expected);
  }
}

TEST(InstructionsOnGpu, AgreeWithTheCpuOnRandomSources) {
  if (!whyNoGpu().empty()) GTEST_SKIP() << whyNoGpu();
  constexpr std::uint32_t kThreads = 1024;
  const std::vector<Case> cases = casesFor("gpu");
  std::mt19937_64 random(1);
  std::vector<Word> sources(3 * cases.size() * kThreads);
  for (Word& source : sources) {
    const double number = static_cast<double>(random() % 8001) / 8 - 500;
    source = std::array{random(), random(), 1 + random() % 70, f(static_cast<float>(number)), d(number)}[random() % 5];
  }
  const TestLaunch launch = launchWith(sources, kThreads);
  const std::vector<Word> expected = valuesOf<Word>(interpret(kernelOf(cases), launch).buffers[0]);
  const std::vector<Word> actual = valuesOf<Word>(buffersOnGpu(kernelOf(cases), launch)[0]);
  for (std::size_t n = 0; n < cases.size(); ++n) {
    const std::string_view code = cases[n].code;
    for (std::size_t at = n; cases[n].slack == 0 && at < actual.size(); at += cases.size()) {
      const bool bothNan = code.find(".f64 %R") != std::string_view::npos &&
                           std::isnan(std::bit_cast<double>(expected[at])) &&
                           std::isnan(std::bit_cast<double>(actual[at]));
      if (expected[at] == actual[at] || bothNan) continue;
      ADD_FAILURE() << fmt::format("{} of {:#x}, {:#x}, {:#x}: CPU {:#x}, GPU {:#x}", code, sources[3 * at],
                                   sources[3 * at + 1], sources[3 * at + 2], expected[at], actual[at]);
      break;
    }
  }
}

}  // namespace
}  // namespace gridlens::ptx
