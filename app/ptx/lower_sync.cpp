#include <fmt/format.h>

#include "app/ptx/linker.h"

namespace gridlens::ptx {

// The sources are the barrier's number, its count of threads (0 for all), and the predicate that it reduces.
void Linker::lowerBarrier(Mnemonic& mnemonic) {
  if (mnemonic.take("warp")) {
    require(mnemonic.take("sync"));
    expectOperands(1);
    emit(Op::warpBarrier, "bar.warp.sync").sources[3] = source(0);
    return;
  }
  mnemonic.take("cta");
  const bool aligned = mnemonic.take("aligned") || mnemonic.name() == "bar";
  const bool reduces = mnemonic.take("red");
  const auto op = static_cast<BarrierOp>(reduces ? 2 + mnemonic.needOneOf({"popc", "and", "or"})
                                                 : mnemonic.needOneOf({"sync", "arrive"}));
  const std::size_t first = reduces ? 1 : 0;
  const bool counted = statement_->operands.size() == 2 * first + 2;
  expectOperands(2 * first + (counted ? 2 : 1));
  const SlotId number = source(first);
  const SlotId threads = counted ? source(first + 1) : kNoSlot;
  const SlotId predicate = reduces ? source(statement_->operands.size() - 1, {Type::predicate, 1}) : kNoSlot;
  const SlotId answer = reduces ? result(0, op == BarrierOp::count ? 32 : 1) : temporary(32);
  Mode& mode = emit(Op::barrier, {}, {answer}, {number, threads, predicate}).mode;
  mode.barrier = op;
  mode.isAligned = aligned;
  program_.arrivesWithoutWaiting |= op == BarrierOp::arrive;
}

void Linker::lowerCollective(Mnemonic& mnemonic) {
  if (mnemonic.name() == "activemask") {
    expectOperands(1);
    emit(Op::activeMask, {}, {result(0, 32)});
    return;
  }
  Instruction instruction = blank_;
  const Type type = instruction.mode.type = mnemonic.type({"b32", "b64", "u32", "s32", "pred"});
  Mode& mode = instruction.mode;
  const auto choose = [&]<class Kind>(Op op, Kind& kind, Mnemonic::Words names) {
    const std::uint8_t chosen = mnemonic.needOneOf(names);
    instruction.op = op;
    kind = static_cast<Kind>(chosen);
    instruction.mnemonic = fmt::format("{}.sync.{}.{}", mnemonic.name(), names.begin()[chosen], mnemonic.typeName(0));
  };
  if (mnemonic.name() == "shfl") choose(Op::shuffle, mode.shuffle, {"up", "down", "bfly", "idx"});
  if (mnemonic.name() == "vote") choose(Op::vote, mode.vote, {"all", "any", "uni", "ballot"});
  if (mnemonic.name() == "match") choose(Op::match, mode.match, {"any", "all"});
  if (mnemonic.name() == "redux") choose(Op::reduce, mode.atomic, {"add", "min", "max", "and", "or", "xor"});

  const bool hasMask = mnemonic.take("sync");
  const std::size_t sources = instruction.op == Op::shuffle ? 3 : 1;
  expectOperands(1 + sources + (hasMask ? 1 : 0));
  const Operand& to = statement_->operands[0];
  require(to.shape == Operand::single || (to.shape == Operand::pair && to.terms.size() == 2));
  for (const Term& term : to.terms) {
    const bool isPredicate = instruction.resultCount == 1 || type.bits == 1;
    instruction.results[instruction.resultCount++] = result(term, isPredicate ? 1 : 32);
  }
  for (std::size_t i = 1; i <= sources; ++i) {
    instruction.sources[instruction.sourceCount++] =
        source(i, instruction.op == Op::vote ? Type(Type::predicate, 1) : Type());
  }
  // The forms from before sm_70 act on whichever lanes are here.
  instruction.sources[3] = hasMask ? source(sources + 1) : emit(Op::activeMask, {}, {temporary(32)}).results[0];
  append(std::move(instruction));
}

}  // namespace gridlens::ptx
