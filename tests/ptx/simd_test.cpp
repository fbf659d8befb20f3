// Each SIMD handler, on each target that this machine has, against the scalar form of the same instruction.

#include <fmt/format.h>
#include <hwy/aligned_allocator.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <cmath>

#include "app/ptx/cpu/plan.h"
#include "tests/ptx/kernels.h"

namespace gridlens::ptx {
namespace {

// Ordinary numbers of each format, the ends of their ranges, and plain noise.
rc::Gen<Word> anyLaneBits() {
  const auto ofFloat = [](float value) { return Word{std::bit_cast<std::uint32_t>(value)}; };
  const auto ofDouble = [](double value) { return std::bit_cast<Word>(value); };
  const auto halves = rc::gen::map(rc::gen::inRange(-40, 40), [](int count) { return count / 2.0; });
  const auto special = rc::gen::element<double>(0.0, -0.0, HUGE_VAL, -HUGE_VAL, std::nan(""), 1e-42, 5e-324, 0x1p31,
                                                -0x1p31, 0x1p32, 3e38, 1e300);
  const auto nearPower = rc::gen::apply([](int bit, int step) { return (Word{1} << bit) + step; },
                                        rc::gen::inRange(0, 64), rc::gen::inRange(-1, 2));
  const auto real = rc::gen::oneOf(halves, special);
  return rc::gen::resize(
      100, rc::gen::oneOf(rc::gen::arbitrary<Word>(), rc::gen::cast<Word>(rc::gen::inRange(-3, 70)), nearPower,
                          rc::gen::map(real, ofDouble),
                          rc::gen::map(real, [=](double value) { return ofFloat(static_cast<float>(value)); })));
}

// "%a" in 32 bits, "%A" in 64, "%ha" in 16 or fewer.
std::string registerOf(const std::string& type, char letter) {
  if (type.ends_with("64")) return fmt::format("%{}", static_cast<char>(std::toupper(letter)));
  return type.ends_with("32") ? fmt::format("%{}", letter) : letter == 'r' ? "%h" : fmt::format("%h{}", letter);
}

std::vector<std::string> instructionsToTry() {
  std::vector<std::string> list{"and.pred %p, %p, %q",     "or.pred %p, %p, %q",        "xor.pred %p, %p, %q",
                                "not.pred %p, %q",         "mov.pred %p, %q",           "mul.wide.s32 %R, %a, %b",
                                "mul.wide.u32 %R, %a, %b", "mul.wide.s16 %r, %ha, %hb", "mad.wide.u16 %r, %ha, %hb, %c",
                                "add.s64 %A, %A, %A",      "add.s64 %R, %A, -5",        "sub.f32 %a, %b, %a",
                                "cvt.s32.s8 %r, %a",       "cvt.u8.u32 %r, %a",         "add.sat.s32 %r, %a, %b"};
  const std::vector<std::string> integers{"u16", "s16", "u32", "s32", "u64", "s64"};
  const std::vector<std::string> reals{"f32", "f64"};
  const auto add = [&](const std::vector<std::string>& types, std::initializer_list<const char*> forms) {
    for (const std::string& type : types) {
      for (const char* form : forms) {
        list.push_back(fmt::format(fmt::runtime(form), type, registerOf(type, 'r'), registerOf(type, 'a'),
                                   registerOf(type, 'b'), registerOf(type, 'c')));
      }
    }
  };
  for (const auto& types : {integers, reals}) {
    add(types, {"mov.{} {}, {}", "add.{} {}, {}, {}", "sub.{} {}, {}, {}", "min.{} {}, {}, {}", "max.{} {}, {}, {}",
                "neg.{} {}, {}", "abs.{} {}, {}", "selp.{} {}, {}, {}, %q", "div.{} {}, {}, {}"});
    for (const char* relation : {"lt", "le", "gt", "ge", "eq", "ne"})
      add(types, {fmt::format("setp.{}.{{0}} %p, {{2}}, {{3}}", relation).c_str()});
  }
  for (const char* relation : {"ltu", "leu", "gtu", "geu", "equ", "neu", "num", "nan"}) {
    add(reals, {fmt::format("setp.{}.{{0}} %p, {{2}}, {{3}}", relation).c_str()});
  }
  add(integers, {"mul.lo.{} {}, {}, {}", "mul.hi.{} {}, {}, {}", "mad.lo.{} {}, {}, {}, {}", "mad.hi.{} {}, {}, {}, {}",
                 "rem.{} {}, {}, {}", "and.{} {}, {}, {}", "or.{} {}, {}, {}", "xor.{} {}, {}, {}", "not.{} {}, {}",
                 "shr.{} {}, {}, %b", "cvt.rn.f32.{0} %r, {2}", "cvt.rn.f64.{0} %R, {2}", "cvt.rzi.{}.f32 {}, %a",
                 "cvt.rni.{}.f32 {}, %a"});
  add({"b16", "b32", "b64"}, {"shl.{} {}, {}, %b", "shr.{} {}, {}, %b"});
  add(reals, {"mul.{} {}, {}, {}", "fma.rn.{} {}, {}, {}, {}", "rcp.rn.{} {}, {}", "sqrt.rn.{} {}, {}"});
  list.insert(list.end(), {"cvt.f64.f32 %R, %a", "cvt.rn.f32.f64 %r, %A"});
  for (const std::string from : {"u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64"}) {
    add(integers, {fmt::format("cvt.{{}}.{} {{}}, {}", from, registerOf(from, 'a')).c_str()});
    add({"u8", "s8"}, {fmt::format("cvt.{{}}.{} {{}}, {}", from, registerOf(from, 'a')).c_str()});
  }
  return list;
}

// Returns whether the instruction has a SIMD handler.
bool compareForms(const std::string& code, const std::vector<Word>& bits, LaneMask lanes) {
  const Program program = link(parse(kernelWith("bra start; start: " + code + "; bra end; end:")), 0, 2);
  const Plan plan(program);
  const Step simd = *std::ranges::find(plan.steps, kBodyLine, [](const Step& step) { return step.instruction->line; });
  if (simd.handler == scalarHandler(simd)) return false;
  hwy::AlignedVector<Cell> expected(plan.cells);
  for (std::size_t slot = 1, next = 0; slot < program.slots.size(); ++slot) {
    const bool isConstant = program.slots[slot].kind == Slot::constant;
    for (int lane = 0; lane < kLanes && plan.locations[slot].at != kZeroRow; ++lane) {
      plan.locations[slot].write(expected.data(), lane,
                                 isConstant ? program.slots[slot].value : bits[next++ % bits.size()]);
    }
  }
  hwy::AlignedVector<Cell> actual = expected;
  scalarHandler(simd)(simd, expected.data(), lanes, 1);
  simd.handler(simd, actual.data(), lanes, 1);
  const Location result = simd.result();
  const Word counted = lowBits(program.slots[simd.instruction->results[0]].bits);
  for (int lane = 0; lane < kLanes; ++lane) {
    const Word wanted = result.read(expected.data(), lane);
    const Word found = result.read(actual.data(), lane);
    const bool bothNan = result.isWide() && simd.instruction->mode.type.isFloat() &&
                         std::isnan(std::bit_cast<double>(wanted)) && std::isnan(std::bit_cast<double>(found));
    if (((wanted ^ found) & counted) != 0 && !bothNan)
      RC_FAIL(fmt::format("{} gave {:#x}, not {:#x}", code, found, wanted));
    result.write(actual.data(), lane, wanted);
  }
  RC_ASSERT(actual == expected);
  return true;
}

TEST(Simd, GivesWhatTheScalarFormGives) {
  const std::vector<std::string> list = instructionsToTry();
  for (std::int64_t left = hwy::SupportedTargets() & (HWY_AVX3 | HWY_AVX2 | HWY_STATIC_TARGET); left != 0;
       left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left & -left);
    std::set<std::string> handled;
    EXPECT_TRUE(rc::check(hwy::TargetName(left & -left), [&] {
      const auto bits = *rc::gen::container<std::vector<Word>>(211, rc::gen::noShrink(anyLaneBits()));
      const auto lanes =
          *rc::gen::oneOf(rc::gen::just(kAllLanes), rc::gen::resize(100, rc::gen::arbitrary<LaneMask>()));
      for (std::size_t i = *rc::gen::resize(100, rc::gen::inRange(0, 8)); i < list.size(); i += 8) {
        if (compareForms(list[i], bits, lanes)) handled.insert(list[i]);
      }
    }));
    EXPECT_GT(handled.size(), list.size() * 3 / 4);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Thread t copies in[from[t]] to out[to[t]], in elements of any size; the engine must do what a plain loop does.
// Random numbers seldom cancel, and seldom come near a tie.
TEST(Simd, RoundsAProductAndASumOnce) {
  hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
  const auto inFormat = []<class Real, class Bits>(const char* code, Real /*one*/, Bits /*bits*/) {
    EXPECT_TRUE(rc::check(code, [&] {
      constexpr int kDigits = std::numeric_limits<Real>::digits;
      const auto sparse = [&](int exponent) {
        const auto bit = [&] {
          return std::ldexp(*rc::gen::element<Real>(1, -1, 0), -*rc::gen::resize(100, rc::gen::inRange(1, kDigits)));
        };
        return Word{std::bit_cast<Bits>(std::ldexp(*rc::gen::element<Real>(1, -1) + bit() + bit(), exponent))};
      };
      std::vector<Word> bits(4 * kLanes + 3);
      std::ranges::generate(bits, [&] { return sparse(*rc::gen::element(0, 0, 0, kDigits, -kDigits)); });
      RC_ASSERT(compareForms(code, bits, kAllLanes));
    }));
  };
  inFormat("fma.rn.f32 %r, %a, %b, %c", 1.0F, std::uint32_t{});
  inFormat("fma.rn.f64 %R, %A, %B, %C", 1.0, Word{});
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Simd, MovesAnyPatternOfAddressesAsALoopDoes) {
  constexpr int kThreads = 64;
  constexpr int kElements = 96;
  const auto indices = rc::gen::apply(
      [](int base, int step, int width, int rowStep, int odd) {
        std::vector<std::int32_t> list(kThreads);
        for (int t = 0; t < kThreads; ++t) list[t] = t == odd ? 7 : base + t % width * step + t / width * rowStep;
        return list;
      },
      rc::gen::inRange(-2, kElements / 2), rc::gen::element(1, 1, 0, 2, -1), rc::gen::element(3, 8, 16, 32, 64),
      rc::gen::element(0, 1, 16, 20), rc::gen::inRange(0, 3 * kThreads));
  for (std::int64_t left = hwy::SupportedTargets() & (HWY_AVX3 | HWY_AVX2 | HWY_STATIC_TARGET); left != 0;
       left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left & -left);
    EXPECT_TRUE(rc::check(hwy::TargetName(left & -left), [&] {
      const int bytes = *rc::gen::element(1, 2, 4, 8);
      const std::vector<std::int32_t> from = *rc::gen::resize(100, indices);
      const std::vector<std::int32_t> to = *rc::gen::resize(100, indices);
      const int skipped = *rc::gen::element(-1, -1, 5, 32);
      TestLaunch launch = launchOf(kThreads);
      launch.buffers = {Bytes(std::size_t{kElements} * bytes), Bytes(std::size_t{kElements} * bytes), bytesOf(from),
                        bytesOf(to)};
      std::iota(launch.buffers[1].begin(), launch.buffers[1].end(), 1);
      const std::string text =
          kernelWith(fmt::format("setp.eq.s32 %p, %t, {4}; @%p ret; mad.wide.u32 %A, %t, 4, {2}; ld.global.s32 %a, "
                                 "[%A]; mad.wide.u32 %A, %t, 4, {3};"
                                 "ld.global.s32 %b, [%A]; mad.wide.s32 %A, %a, {0}, %in; mad.wide.s32 %B, %b, {0}, "
                                 "%out; ld.global.u{1} {5}, [%A];"
                                 "st.global.u{1} [%B], {5}; ret;",
                                 bytes, 8 * bytes, addressOf(2), addressOf(3), skipped, bytes == 8 ? "%C" : "%c"));
      Bytes expected = launch.buffers[0];
      for (int t = 0; t < kThreads; ++t) {
        const auto inside = [&](int index) { return index >= 0 && index < kElements; };
        for (int i = 0; i < bytes && t != skipped && inside(to[t]); ++i) {
          expected[to[t] * bytes + i] = inside(from[t]) ? launch.buffers[1][from[t] * bytes + i] : 0;
        }
      }
      RC_ASSERT(interpret(parse(text), launch).buffers[0] == expected);
    }));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace gridlens::ptx
