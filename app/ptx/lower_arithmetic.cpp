#include <fmt/format.h>

#include "app/ptx/arithmetic.h"
#include "app/ptx/linker.h"

namespace gridlens::ptx {
namespace {

Calculation decode(Mnemonic& mnemonic, Mode& mode) {
  require(!mnemonic.types().empty());
  mode.type = mnemonic.types().front();
  mode.from = mnemonic.types().back();
  for (const auto family :
       {decodeLibrary, decodeConversion, decodeComparison, decodeBitwise, decodeInteger, decodeFloat}) {
    const Calculation found = family(mnemonic, mode);
    if (found.formula) return found;
  }
  throw Unsupported();
}

// The type matters only to a number that is written into the instruction.
Type typeOfSource(const Mnemonic& mnemonic, const Mode& mode, std::size_t source) {
  if (mnemonic.name() == "selp" && source == 2) return {Type::predicate, 1};
  return mnemonic.name() == "slct" && source < 2 ? mode.type : mode.from;
}

}  // namespace

Instruction& Linker::calculate(std::string_view mnemonic, SlotId into, std::initializer_list<SlotId> sources) {
  Instruction& instruction = emit(Op::compute, mnemonic, {into}, sources);
  Mnemonic parts(mnemonic);
  instruction.formula = decode(parts, instruction.mode).formula;
  parts.finish();
  return instruction;
}

SlotId Linker::calculated(std::string_view mnemonic, int bits, std::initializer_list<SlotId> sources) {
  return calculate(mnemonic, temporary(bits), sources).results[0];
}

// From sm_90 on, these stand for some of the video instructions.
bool Linker::lowerIntegerPair(Mnemonic& mnemonic) {
  const bool isSigned = mnemonic.take("s16x2");
  if (!isSigned && !mnemonic.take("u16x2")) return false;
  require(mnemonic.is({"add", "min", "max"}));
  expectOperands(3);
  const std::string video = fmt::format("v{0}2.{1}32.{1}32.{1}32", mnemonic.name(), isSigned ? 's' : 'u');
  const SlotId zero = calculated("mov.b32", 32, {kNoSlot});
  const SlotId pair =
      calculated(video, 32, {calculated("mov.b32", 32, {source(1)}), calculated("mov.b32", 32, {source(2)}), zero});
  calculate("mov.b32", result(0, 32),
            {mnemonic.take("relu") ? calculated("vmax2.s32.s32.s32", 32, {pair, zero, zero}) : pair});
  return true;
}

void Linker::noticeZero(SlotId divisor, const Type& type) {
  if (program_.slots[divisor].kind != Slot::reg && program_.slots[divisor].value != 0) return;
  const SlotId isZero = calculated(fmt::format("setp.eq.b{}", type.width()), 1, {divisor, kNoSlot});
  if (blank_.guard != kNoSlot) calculate("mov.pred", isZero, {kNoSlot}).guardNegated = !blank_.guardNegated;
  Instruction& notice = emit(Op::notice);
  notice.guard = isZero;
  notice.guardNegated = false;
}

void Linker::lowerCalculation(Mnemonic& mnemonic) {
  if (lowerIntegerPair(mnemonic)) return;
  Instruction instruction = blank_;
  const Calculation calculation = decode(mnemonic, instruction.mode);
  expectOperands(1 + calculation.sources);
  instruction.formula = calculation.formula;
  instruction.carry = calculation.carry;
  if (calculation.carry) instruction.sources[3] = kCarrySlot;
  instruction.mnemonic = mnemonic.text();
  instruction.results[instruction.resultCount++] = result(0, instruction.mode.type.width());
  for (std::size_t i = 0; i < calculation.sources; ++i) {
    instruction.sources[instruction.sourceCount++] = source(i + 1, typeOfSource(mnemonic, instruction.mode, i));
  }
  if (mnemonic.is({"div", "rem"}) && !instruction.mode.type.isFloat())
    noticeZero(instruction.sources[1], instruction.mode.type);
  if (mnemonic.name() == "add") noteLocalArray(instruction);
  append(std::move(instruction));
}

void Linker::lowerMove(Mnemonic& mnemonic) {
  expectOperands(2);
  const Operand& to = statement_->operands[0];
  const Operand& from = statement_->operands[1];
  const int bits = mnemonic.type().width();
  if (from.shape == Operand::single && from.terms[0].kind == Term::unknown) {
    const std::string& name = from.terms[0].name;
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer" || name == "%globaltimer_lo") {
      emit(Op::clock, name, {result(0)}).mode.type = mnemonic.type();
      return;
    }
  }
  if (to.shape != Operand::vector && from.shape != Operand::vector) return lowerCalculation(mnemonic);

  const bool packs = from.shape == Operand::vector;
  const std::vector<Term>& parts = (packs ? from : to).terms;
  require((parts.size() == 1 || parts.size() == 2 || parts.size() == 4) && bits >= 8 * std::ssize(parts));
  Instruction instruction = blank_;
  instruction.op = packs ? Op::pack : Op::unpack;
  const Type part = instruction.mode.type = {Type::untyped, bits / static_cast<int>(parts.size())};
  if (packs) {
    instruction.results[instruction.resultCount++] = result(0, bits);
    for (const Term& term : parts) instruction.sources[instruction.sourceCount++] = source(term, part);
  } else {
    instruction.sources[instruction.sourceCount++] = source(1);
    for (const Term& term : parts) instruction.results[instruction.resultCount++] = result(term, part.bits);
  }
  append(std::move(instruction));
}

// Every form of set and setp becomes plain comparisons, logic on their predicates, and selections.
void Linker::lowerComparison(Mnemonic& mnemonic) {
  const bool givesValue = mnemonic.name() == "set";
  require(mnemonic.types().size() == (givesValue ? 2 : 1) && !statement_->operands.empty());
  const Type from = mnemonic.types().back();
  const Operand& to = statement_->operands[0];
  const auto logic = mnemonic.takeOneOf({"and", "or", "xor"});
  if (!givesValue && !logic && !from.pair && to.shape == Operand::single) return lowerCalculation(mnemonic);
  expectOperands(logic ? 4 : 3);
  require(to.shape == Operand::single || (!givesValue && to.shape == Operand::pair && to.terms.size() == 2));

  const Mnemonic::Words relations{"eq", "ne",  "lt",  "le",  "gt",  "ge",  "lo",  "ls",  "hi",
                                  "hs", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"};
  const std::string_view relation = relations.begin()[mnemonic.needOneOf(relations)];
  const std::string_view typeName = mnemonic.typeName(givesValue ? 1 : 0);
  const std::string compare =
      fmt::format("setp.{}{}.{}", relation, mnemonic.take("ftz") && from.isFloat() && from.bits < 64 ? ".ftz" : "",
                  typeName.substr(0, typeName.find('x')));
  const auto halvesOf = [&](std::size_t position) {
    const SlotId whole = source(position, from);
    if (!from.pair) return std::array{whole, whole};
    const std::array halves{temporary(16), temporary(16)};
    emit(Op::unpack, "mov.b32", {halves[0], halves[1]}, {whole}).mode.type = {Type::untyped, 16};
    return halves;
  };
  const auto a = halvesOf(1);
  const auto b = halvesOf(2);
  std::vector<SlotId> answers{calculated(compare, 1, {a[0], b[0]})};
  if (from.pair) {
    answers.push_back(calculated(compare, 1, {a[1], b[1]}));
  } else if (to.terms.size() == 2) {
    answers.push_back(calculated("not.pred", 1, {answers[0]}));
  }
  for (std::size_t i = 0; logic && i < answers.size(); ++i) {
    calculate(std::array{"and.pred", "or.pred", "xor.pred"}[*logic], answers[i],
              {answers[i], source(3, {Type::predicate, 1})});
  }
  if (!givesValue) {
    for (std::size_t i = 0; i < to.terms.size(); ++i) calculate("mov.pred", result(to.terms[i], 1), {answers[i]});
    return;
  }
  const Type type = mnemonic.types()[0];
  require(type.width() == 32 || (type.width() == 16 && !from.pair));
  const Word one = type.bits == 32 ? 0x3F800000 : type.kind == Type::brain ? 0x3F80 : 0x3C00;
  const Word truth = type.isFloat() ? one : lowBits(from.pair ? 16 : type.bits);
  if (!from.pair) {
    calculate(fmt::format("selp.b{}", type.width()), result(0), {constant(truth), kNoSlot, answers[0]});
    return;
  }
  calculate("or.b32", result(0),
            {calculated("selp.b32", 32, {constant(truth), kNoSlot, answers[0]}),
             calculated("selp.b32", 32, {constant(truth << 16), kNoSlot, answers[1]})});
}

void Linker::lowerAddressConversion(Mnemonic& mnemonic) {
  expectOperands(2);
  constexpr std::array<Word, 6> kStarts{
      0, 0, 0, startOf(Window::shared), startOf(Window::shared), startOf(Window::local)};
  const std::uint8_t space = mnemonic.needOneOf({"global", "const", "param", "shared", "shared::cta", "local"});
  if (mnemonic.name() == "cvta") {
    mnemonic.type({"u64"});
    calculate(mnemonic.take("to") ? "sub.u64" : "add.u64", result(0), {source(1), constant(kStarts[space])});
    return;
  }
  const SlotId window = calculated("shr.u64", 64, {source(1), constant(kWindowShift)});
  const Word wanted = space == 0 ? 0 : std::max(kStarts[space], startOf(Window::constant)) >> kWindowShift;
  calculate("setp.eq.u64", result(0, 1), {window, constant(wanted)});
}

}  // namespace gridlens::ptx
