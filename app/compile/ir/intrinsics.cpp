// LLVM's own functions, which the optimiser also makes of plain code.

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/ir/function_writer.h"
#include "app/ptx/type.h"

namespace gridlens::ir {
namespace {

// In a pattern, $r and $s are the results, and $a, $b and $c the arguments. $x and $y are spare registers of the
// arguments' width, $n and $m of 32 bits, $v of 64, and $p is a predicate. #W is the registers' width, #B the
// type's, #K their difference, and #M the type's mask.
struct Intrinsic {
  std::string_view name;
  std::string_view pattern;
  bool isSigned = false;
};

constexpr std::array<Intrinsic, 45> kIntrinsics{{
    {"smax", "max.s#W $r, $a, $b;", true},
    {"smin", "min.s#W $r, $a, $b;", true},
    {"umax", "max.u#W $r, $a, $b;"},
    {"umin", "min.u#W $r, $a, $b;"},
    {"abs", "abs.s#W $r, $a;", true},
    {"expect", "mov.u#W $r, $a;"},
    {"ctpop", "popc.b#W $n, $a; cvt.u#W.u32 $r, $n;"},
    {"ctlz", "clz.b#W $n, $a; add.s32 $n, $n, #B; sub.s32 $n, $n, #W; cvt.u#W.u32 $r, $n;"},
    {"cttz", "brev.b#W $x, $a; clz.b#W $n, $x; min.u32 $n, $n, #B; cvt.u#W.u32 $r, $n;"},
    {"bitreverse", "brev.b#W $x, $a; sub.u32 $n, #W, #B; shr.u#W $r, $x, $n;"},
    {"bswap.i16", "prmt.b32 $r, $a, 0, 0x4401;"},
    {"bswap.i32", "prmt.b32 $r, $a, 0, 0x0123;"},
    {"bswap",
     "mov.b64 {$n, $m}, $a; prmt.b32 $n, $n, 0, 0x0123; prmt.b32 $m, $m, 0, 0x0123; mov.b64 $r, {$m, $n}; shr.u64 $r, "
     "$r, #K;"},
    {"fshl",
     "cvt.u32.u#W $n, $c; rem.u32 $n, $n, #B; sub.u32 $m, #B, $n; shl.b#W $x, $a, $n; shr.u#W $y, $b, $m; or.b#W $r, "
     "$x, $y;"},
    {"fshr",
     "cvt.u32.u#W $n, $c; rem.u32 $n, $n, #B; sub.u32 $m, #B, $n; shl.b#W $x, $a, $m; shr.u#W $y, $b, $n; or.b#W $r, "
     "$x, $y;"},
    {"usub.sat", "max.u#W $x, $a, $b; sub.u#W $r, $x, $b;"},
    {"uadd.sat", "sub.u#W $x, #M, $b; min.u#W $x, $x, $a; add.u#W $r, $x, $b;"},
    {"uadd.with.overflow", "sub.u#W $x, #M, $b; setp.gt.u#W $s, $a, $x; add.u#W $r, $a, $b;"},
    {"usub.with.overflow", "setp.lt.u#W $s, $a, $b; sub.u#W $r, $a, $b;"},
    {"umul.with.overflow",
     "mul.hi.u#W $x, $a, $b; mul.lo.u#W $r, $a, $b; setp.gt.u#W $p, $r, #M; setp.ne.or.u#W $s, $x, 0, $p;"},
    {"sadd.with.overflow", "@add mov.pred $s, $p; shr.u#W $r, $r, #K;"},
    {"ssub.with.overflow", "@sub mov.pred $s, $p; shr.u#W $r, $r, #K;"},
    {"sadd.sat", "@add @clamp"},
    {"ssub.sat", "@sub @clamp"},
    {"smul.with.overflow",
     "shl.b#W $x, $a, #K; mul.hi.s#W $y, $x, $b; mul.lo.s#W $r, $x, $b; shr.s#W $x, $r, #W; setp.ne.s#W $s, $x, $y; "
     "shr.u#W $r, $r, #K;",
     true},
    {"scmp", "setp.gt.s#W $p, $a, $b; selp.u#R $r, 1, 0, $p; setp.lt.s#W $p, $a, $b; selp.s#R $r, -1, $r, $p;", true},
    {"ucmp", "setp.gt.u#W $p, $a, $b; selp.u#R $r, 1, 0, $p; setp.lt.u#W $p, $a, $b; selp.s#R $r, -1, $r, $p;"},
    {"fabs", "abs.f#W $r, $a;"},
    {"sqrt", "sqrt.rn.f#W $r, $a;"},
    {"fma", "fma.rn.f#W $r, $a, $b, $c;"},
    {"fmuladd", "fma.rn.f#W $r, $a, $b, $c;"},
    {"minnum", "min.f#W $r, $a, $b;"},
    {"maxnum", "max.f#W $r, $a, $b;"},
    {"copysign", "copysign.f#W $r, $b, $a;"},
    {"floor", "cvt.rmi.f#W.f#W $r, $a;"},
    {"ceil", "cvt.rpi.f#W.f#W $r, $a;"},
    {"trunc", "cvt.rzi.f#W.f#W $r, $a;"},
    {"rint", "cvt.rni.f#W.f#W $r, $a;"},
    {"nearbyint", "cvt.rni.f#W.f#W $r, $a;"},
    {"round", "lib.round.f#W $r, $a;"},
    {"ptrmask", "cvt.s64.s32 $v, $b; and.b64 $r, $a, $v;"},
    {"is.constant", "mov.pred $r, 0;"},
    {"objectsize", "mov.u#R $r, -1;"},
    {"trap", "trap;"},
    {"nvvm.barrier.cta.sync.aligned.all", "bar.sync $a;"},
}};

// What several patterns share. Numbers are moved to the top of their registers, so that they overflow with those. $p
// tells whether they have.
constexpr std::array<Intrinsic, 3> kParts{{
    {"@add",
     "shl.b#W $x, $a, #K; shl.b#W $y, $b, #K; add.s#W $r, $x, $y; setp.lt.s#W $p, $y, 0; setp.lt.xor.s#W $p, $r, $x, "
     "$p;"},
    {"@sub",
     "shl.b#W $x, $a, #K; shl.b#W $y, $b, #K; sub.s#W $r, $x, $y; setp.lt.s#W $p, $y, 0; setp.gt.xor.s#W $p, $r, $x, "
     "$p;"},
    {"@clamp",
     "shr.s#W $x, $x, #W; shr.u#W $y, -1, 1; xor.b#W $x, $x, $y; selp.u#W $r, $x, $r, $p; shr.u#W $r, $r, #K;"},
}};

// These only tell the optimiser something.
constexpr std::array kHints{"assume", "donothing", "experimental.noalias", "invariant", "lifetime", "sideeffect"};

bool isOfFamily(std::string_view name, std::string_view family) {
  return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '.');
}

}  // namespace

// LLVM has a bit for each class, and from -infinity up they follow two kinds of NaN.
void FunctionWriter::writeClassTest(const Instruction& now) {
  const Value& number = now.operands.at(1);
  const Word classes = now.operands.at(2).bits;
  const int bits = number.type->bits;
  const int fraction = bits == 32 ? 23 : 52;
  const Word infinity = ptx::lowBits(bits - 1) & ~ptx::lowBits(fraction);
  const std::string whole = computed(bits, "mov." + kindOf(*number.type), {scalar(number)});
  const std::string size =
      computed(bits, fmt::format("and.b{}", bits), {whole, std::to_string(ptx::lowBits(bits - 1))});
  const std::string isNegative = computed(1, fmt::format("setp.lt.s{}", bits), {whole, "0"});
  const auto answer = [&](int bit) { return classes >> bit & 1 ? "1" : "0"; };
  const std::string found = computed(32, "selp.u32", {answer(5), answer(6), isNegative});
  for (int step = 1; const Word least : {Word{1}, Word{1} << fraction, infinity, infinity + 1}) {
    const std::string here =
        step == 4 ? answer(1) : computed(32, "selp.u32", {answer(5 - step), answer(6 + step), isNegative});
    emit("selp.u32 {0}, {1}, {0}, {2};", found, here,
         computed(1, fmt::format("setp.ge.u{}", bits), {size, std::to_string(least)}));
    ++step;
  }
  emit("setp.ne.u32 {}, {}, 0;", resultOf(now), found);
}

void FunctionWriter::writeIntrinsic(const Instruction& now) {
  const std::string_view name = now.callee().substr(5);
  const auto is = [&](std::string_view family) { return isOfFamily(name, family); };
  const std::span arguments = std::span(now.operands).subspan(1);
  if (std::ranges::any_of(kHints, is)) return;
  if (is("is.fpclass")) return writeClassTest(now);
  if (is("memcpy") || is("memmove") || is("memset")) {
    const Value& target = now.operands.at(1);
    const Value& source = now.operands.at(2);
    const Value& count = now.operands.at(3);
    if (is("memset")) return copyBytes(addressOf(target), std::nullopt, scalar(source), count, target.alignment);
    return copyBytes(addressOf(target), addressOf(source), {}, count, std::min(target.alignment, source.alignment),
                     is("memmove"));
  }
  const auto found = std::ranges::find_if(kIntrinsics, [&](const Intrinsic& each) { return is(each.name); });
  const Type& type = arguments.empty() ? *now.type : *arguments[0].type;
  if (found == kIntrinsics.end()) throw Untranslatable(name.substr(0, name.rfind('.')));
  const std::vector<Leaf> leaves = leavesOf(*now.type);
  const Operands results = leaves.empty() ? Operands() : registersOf(now.result, *now.type);
  std::string text(found->pattern);
  for (const Intrinsic& part : kParts) text = replaceAll(text, part.name, part.pattern);
  const auto fill = [&](std::string_view blank, const auto& make) {
    if (text.find(blank) != std::string::npos) text = replaceAll(text, blank, make());
  };
  for (std::size_t i = 0; i < 3; ++i) {
    fill(std::array{"$a", "$b", "$c"}[i],
         [&] { return found->isSigned ? signExtended(now.operands.at(i + 1)) : scalar(now.operands.at(i + 1)); });
  }
  for (std::size_t i = 0; i < results.size(); ++i) fill(i == 0 ? "$r" : "$s", [&] { return results.at(i); });
  for (const auto& [blank, bits] :
       {std::pair{"$x", widthOf(type)}, {"$y", widthOf(type)}, {"$n", 32}, {"$m", 32}, {"$v", 64}, {"$p", 1}}) {
    const int width = bits;
    fill(blank, [&] { return fresh(width); });
  }
  fill("#W", [&] { return std::to_string(widthOf(type)); });
  fill("#R", [&] { return std::to_string(widthOf(*now.type)); });
  fill("#B", [&] { return std::to_string(type.bits); });
  fill("#K", [&] { return std::to_string(widthOf(type) - type.bits); });
  fill("#M", [&] { return std::to_string(ptx::lowBits(type.bits)); });
  emit("{}", text);
  if (!leaves.empty()) cutToWidth(results.at(0), *leaves[0].type);
}

}  // namespace gridlens::ir
