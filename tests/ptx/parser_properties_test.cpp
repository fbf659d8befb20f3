#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "app/base/text.h"
#include "app/ptx/module.h"
#include "app/ptx/syntax.h"
#include "tests/support/complaint.h"

namespace gridlens::ptx {
namespace {

using Words = std::vector<std::string>;

// Sizes do not depend on how far the run has come, so that a hundred cases reach all of a range.
int anyOf(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }
Word anyBits() { return *rc::gen::resize(100, rc::gen::arbitrary<Word>()); }
std::string anyOf(const Words& choices) { return choices[anyOf(0, static_cast<int>(choices.size()) - 1)]; }

// The bits that a variable of this type starts with.
Word initialValue(const std::string& type, const std::string& number) {
  const Module module = parse(".version 8.0 .global ." + type + " v = " + number + ";");
  const auto& bytes = module.syntax->declarations.at(0).initial;
  Word value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

// A valid module with one entry, token by token.
Words anyModule() {
  std::string text =
      ".version 8.0 .target sm_75 .global .u32 g [ 2 ] = { 1 , 2 } ; .entry k ( .param .u64 p ) { "
      ".reg .b32 %r < 4 > ; .reg .pred %p ; .shared .b8 s [ 24 ] ; top : ";
  for (int left = anyOf(1, 8); left > 0; --left) {
    text += anyOf({"add.u32 %r1 , %r2 , -7", "ld.param.u32 %r0 , [ p + 4 ]", "@ ! %p bra top", "bar.sync 0",
                   "ld.shared.v2.u32 { %r1 , _ } , [ s ]", "fma.rn.f32 %r1 , %r1 , 0f3F800000 , 1.5e-3",
                   "shfl.sync.bfly.b32 %r3 | %p , %r2 , 1 , 31 , -1", "st.global.u32 [ g ] , %tid.x"}) +
            " ; ";
  }
  text += "}";
  const std::vector<std::string_view> words = split(text, ' ');
  return {words.begin(), words.end()};
}

std::string meaningOf(const Module& module) {
  std::string text;
  for (const Statement& statement : module.syntax->functions.at(0).statements) {
    text += (statement.guard ? "@" : "") + statement.mnemonic;
    for (const Operand& operand : statement.operands) {
      text += fmt::format(" {}+{}", static_cast<int>(operand.shape), operand.offset);
      for (const Term& term : operand.terms) text += fmt::format(":{}={}", static_cast<int>(term.kind), term.value);
    }
  }
  return text;
}

TEST(PtxParserProperties, AnIntegerIsTheSameInEveryBase) {
  EXPECT_TRUE(rc::check([] {
    const Word value = anyBits();
    const std::string digits =
        fmt::format(fmt::runtime(anyOf({"{}", "{}U", "{:#x}", "{:#X}U", "0{:o}", "{:#b}"})), value);
    RC_ASSERT(initialValue("u64", digits) == value);
    RC_ASSERT(initialValue("s64", "-" + digits) == 0 - value);
  }));
}

TEST(PtxParserProperties, AFloatKeepsItsBitsInHexadecimalAndDecimal) {
  EXPECT_TRUE(rc::check([] {
    const Word bits = anyBits();
    RC_ASSERT(initialValue("f64", fmt::format("0d{:016X}", bits)) == bits);
    RC_ASSERT(initialValue("f32", fmt::format("0f{:08x}", bits >> 32)) == bits >> 32);
    const auto value = std::bit_cast<double>(bits);
    RC_PRE(std::isfinite(value));
    RC_ASSERT(initialValue("f64", fmt::format("{:.17e}", value)) == bits);
  }));
}

TEST(PtxParserProperties, ParametersAreAlignedAndPackedInOrder) {
  EXPECT_TRUE(rc::check([] {
    Words declarations;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> expected;
    std::uint32_t end = 0;
    for (int left = anyOf(1, 12); left > 0; --left) {
      const std::uint32_t alignment = 1U << anyOf(0, 3);
      const bool isStruct = anyOf(0, 1) == 1;
      const std::uint32_t bytes = isStruct ? anyOf(1, 40) : alignment;
      declarations.push_back(isStruct ? fmt::format(".param .align {} .b8 p{}[{}]", alignment, left, bytes)
                                      : fmt::format(".param .u{} p{}", 8 * bytes, left));
      while (end % alignment != 0) ++end;
      expected.emplace_back(end, bytes);
      end += bytes;
    }
    const Entry entry = parse(".version 8.0 .entry k(" + join(declarations, ",") + ") {}").entries.at(0);
    decltype(expected) found;
    for (const Parameter& parameter : entry.parameters) found.emplace_back(parameter.offset, parameter.bytes);
    RC_ASSERT(found == expected);
    RC_ASSERT(entry.parameterBytes == end);
  }));
}

TEST(PtxParserProperties, BlanksAndCommentsChangeOnlyLineNumbers) {
  EXPECT_TRUE(rc::check([] {
    const Words words = anyModule();
    std::string text;
    std::ptrdiff_t entryLine = 0;
    for (const std::string& word : words) {
      if (word == "k") entryLine = std::ranges::count(text, '\n') + 1;
      text += word + anyOf({" ", "\t", "\n", "\r\n", "/* ; } */", "/*\n// */", "// /* ret;\n"});
    }
    const Module module = parse(text);
    RC_ASSERT(meaningOf(module) == meaningOf(parse(join(words, " "))));
    RC_ASSERT(module.entries.at(0).line == entryLine);
  }));
}

TEST(PtxParserProperties, AKernelThatIsCutOffIsRefusedAtItsLastLine) {
  EXPECT_TRUE(rc::check([] {
    Words words = anyModule();
    const auto start = static_cast<int>(std::ranges::find(words, ".entry") - words.begin());
    words.resize(anyOf(start + 1, static_cast<int>(words.size()) - 1));
    RC_ASSERT(test::complaintOf([&] { parse(join(words, "\n")); }) ==
              fmt::format("PTX line {}: The PTX ends too early.", words.size()));
  }));
}

}  // namespace
}  // namespace gridlens::ptx
