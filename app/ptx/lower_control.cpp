#include <algorithm>

#include "app/ptx/linker.h"

namespace gridlens::ptx {

Instruction& Linker::emitFault(FaultKind kind, SlotId message) {
  Instruction& instruction = emit(Op::fault, {}, {}, {message});
  instruction.mode.fault = kind;
  return instruction;
}

void Linker::lowerBranch(Mnemonic& mnemonic) {
  mnemonic.take("uni");
  if (mnemonic.name() == "bra") {
    expectOperands(1);
    const Term& label = operand(0).terms[0];
    if (label.kind != Term::label) throw Unsupported("bra " + label.name);
    branches_.push_back(static_cast<std::uint32_t>(program_.code.size()));
    emit(Op::branch).target = static_cast<std::uint32_t>(label.value);
  } else if (mnemonic.name() == "brx") {
    expectOperands(2);
    const Term& table = operand(1).terms[0];
    require(mnemonic.take("idx") && table.kind == Term::table);
    const SlotId index = calculated("cvt.u64.u32", 64, {source(0)});
    emit(Op::branchByTable, {}, {}, {index}).target = firstTable_ + static_cast<std::uint32_t>(table.value);
  } else if (mnemonic.name() == "call") {
    lowerCall();
  } else if (mnemonic.name() == "ret") {
    lowerReturn();
  } else if (mnemonic.name() == "exit") {
    emit(Op::exit);
  } else {
    emitFault(FaultKind::trap);
  }
}

void Linker::lowerReturn() {
  if (function_->isEntry) {
    emit(Op::exit);
    return;
  }
  const SlotId site = temporary(64);
  moveFrame(Op::loadFrame, site, 0);
  emit(Op::branchByTable, {}, {}, {site}).target = frame_->returnTable;
}

void Linker::copyFrame(Word to, Word from, const Declaration& declared) {
  const SlotId word = temporary(64);
  for (Word done = 0; done < declared.bytes; done += sizeof(Word)) {
    moveFrame(Op::loadFrame, word, from + done);
    moveFrame(Op::storeFrame, word, to + done);
  }
}

// Every function has one set of registers, so one that can be entered again keeps them in its frame during a call.
void Linker::saveOrRestore(Op op) {
  if (!frame_->recursive) return;
  const auto call = static_cast<std::size_t>(statement_ - function_->statements.data());
  const SlotId flag = temporary(32);
  for (std::size_t i = 0; i < lifetimes_.size(); ++i) {
    if (!loops_ && (lifetimes_[i].first > call || lifetimes_[i].last <= call)) continue;
    const SlotId slot = firstRegister_ + static_cast<SlotId>(i);
    const bool isPredicate = function_->registerBits[i] == 1;
    if (isPredicate && op == Op::storeFrame) calculate("selp.b32", flag, {constant(1), kNoSlot, slot});
    moveFrame(op, isPredicate ? flag : slot, frame_->saveArea + sizeof(Word) * i);
    if (isPredicate && op == Op::loadFrame) calculate("setp.ne.b32", slot, {flag, kNoSlot});
  }
}

// nvcc fetches a result even where nothing reads it.
bool Linker::usesResultOfCall() const {
  if (statement_ == &function_->statements.back()) return false;
  const Statement& next = statement_[1];
  if (!next.mnemonic.starts_with("ld.param") || next.operands.empty() || next.operands[0].terms.empty()) return true;
  const Term& fetched = next.operands[0].terms[0];
  return fetched.kind != Term::reg || lifetimes_[fetched.value].first != lifetimes_[fetched.value].last;
}

// CUDA's printf returns the number of its arguments, which only the format tells. This emits a loop over it.
SlotId Linker::countConversions(SlotId format) {
  const SlotId count = calculated("mov.u32", 32, {kNoSlot});
  const SlotId afterPercent = calculated("mov.u32", 32, {kNoSlot});
  const SlotId letter = temporary(32);
  const auto loop = static_cast<std::uint32_t>(program_.code.size());
  Instruction& load = emit(Op::load, {}, {letter});
  load.mode.type = load.mode.from = {Type::natural, 8};
  load.base = format;
  calculate("add.u64", format, {format, constant(1)});
  const SlotId isPercent = calculated("setp.eq.u32", 1, {letter, constant('%')});
  calculate("add.u32", count, {count, calculated("selp.u32", 32, {kNoSlot, afterPercent, isPercent})});
  calculate("selp.u32", afterPercent, {calculated("xor.b32", 32, {afterPercent, constant(1)}), kNoSlot, isPercent});
  const SlotId goesOn = calculated("setp.ne.u32", 1, {letter, kNoSlot});
  if (blank_.guard != kNoSlot) {
    calculate("mov.pred", goesOn, {kNoSlot}).guardNegated = !blank_.guardNegated;
  }
  Instruction& branch = emit(Op::branch);
  branch.guard = goesOn;
  branch.guardNegated = false;
  branch.target = loop;
  return count;
}

// The fences order a block's last user before its next one.
SlotId Linker::callHeap(AtomicOp op, SlotId argument) {
  const KernelHeap& heap = resident_->heap;
  const SlotId ledger = calculated("mov.u64", 64, {constant(heap.address + heap.ledgerOffset())});
  const SlotId answer = temporary(64);
  if (op == AtomicOp::release) emit(Op::fence);
  Instruction& call = emit(Op::atomic, {}, {answer}, {argument, constant(heap.address), constant(heap.bytes)});
  call.space = Space::global;
  call.base = ledger;
  call.mode.atomic = op;
  call.polls = true;
  if (op == AtomicOp::allocate) emit(Op::fence);
  return answer;
}

SlotId Linker::argumentOf(const Term& argument, int bits, Word offset) {
  const SlotId slot = temporary(bits);
  moveFrame(Op::loadFrame, slot, program_.addresses[argument.value] + offset);
  return slot;
}

void Linker::lowerBuiltInCall(const Function& callee, const std::vector<Term>& results,
                              const std::vector<Term>& arguments) {
  const auto pointer = [&](std::size_t position) { return argumentOf(arguments[position], 64); };
  const auto give = [&](SlotId value) {
    for (const Term& returned : results) moveFrame(Op::storeFrame, value, program_.addresses[returned.value]);
  };
  const bool mayUseHeap = resident_ && arguments.size() == 1 && blank_.guard == kNoSlot;
  if (mayUseHeap && callee.name == "malloc") {
    const SlotId size =
        module_.pointerBytes == 8 ? pointer(0) : calculated("cvt.u64.u32", 64, {argumentOf(arguments[0], 32)});
    give(callHeap(AtomicOp::allocate, size));
  } else if (mayUseHeap && callee.name == "free") {
    const SlotId isWrong = calculated("setp.ne.u64", 1, {callHeap(AtomicOp::release, pointer(0)), kNoSlot});
    Instruction& notice = emit(Op::notice);
    notice.guard = isWrong;
    notice.mode.notice = Notice::freesNoBlock;
  } else if (callee.name == "vprintf" && arguments.size() == 2) {
    emit(Op::print, {}, {}, {pointer(0), pointer(1)});
    give(!results.empty() && usesResultOfCall() ? countConversions(pointer(0)) : kNoSlot);
  } else if (callee.name == "__assertfail" && !arguments.empty()) {
    emitFault(FaultKind::failedAssert, pointer(0));
  } else if (const std::optional<SlotId> answer = lowerRuntimeCall(callee.name, arguments)) {
    give(*answer);
  } else {
    throw Unsupported(callee.name);
  }
}

void Linker::lowerCall() {
  const std::vector<Operand>& operands = statement_->operands;
  const std::size_t position = !operands.empty() && operands[0].shape == Operand::list ? 1 : 0;
  const Term& target = operand(position).terms[0];
  const bool hasArguments = position + 1 < operands.size() && operands[position + 1].shape == Operand::list;
  const std::vector<Term> results = position == 1 ? operands[0].terms : std::vector<Term>();
  const std::vector<Term> arguments = hasArguments ? operands[position + 1].terms : std::vector<Term>();

  // Results and then parameters follow the return site, each on a boundary: all that a caller needs to know.
  const Word callerBytes = roundUp(frame_->frameBytes, kFrameUnit);
  std::vector<Word> places;
  Word end = kFrameUnit;
  for (const std::vector<Term>* list : {&results, &arguments}) {
    for (const Term& term : *list) {
      require(term.kind == Term::variable && inFrame(term.value) && syntax_.declarations[term.value].bytes > 0);
      places.push_back(callerBytes + end);
      end += roundUp(syntax_.declarations[term.value].bytes, kFrameUnit);
    }
  }
  const bool direct = target.kind == Term::function;
  if (direct && !syntax_.functions[target.value].defined)
    return lowerBuiltInCall(syntax_.functions[target.value], results, arguments);
  if (direct) {
    require(!syntax_.functions[target.value].isEntry && end <= roundUp(placed_[target.value].frameBytes, kFrameUnit));
  } else if (target.kind != Term::reg || function_->registerBits[target.value] != 64) {
    throw Unsupported(target.name);
  }
  if (!direct && end > largestFrame_) {  // no function that a pointer can name takes these arguments
    emitFault(FaultKind::trap);
    return;
  }
  for (auto& [function, callee] : placed_) {
    if (callee.callLine == 0 && (direct ? function == target.value : reach_.pointedTo.contains(function)))
      callee.callLine = blank_.line;
  }

  std::optional<std::size_t> skip;
  if (blank_.guard != kNoSlot) {
    skip = program_.code.size();
    emit(Op::branch).guardNegated = !blank_.guardNegated;
    blank_.guard = kNoSlot;
  }
  if (recursive_ || !direct) {
    const SlotId needed = calculated("add.u64", 64, {kFrameSlot, constant(callerBytes + largestFrame_)});
    const SlotId full = calculated("setp.gt.u64", 1, {needed, constant(program_.localBytes)});
    Instruction& overflow = emitFault(FaultKind::stackOverflow);
    overflow.guard = full;
    overflow.guardNegated = false;
  }
  saveOrRestore(Op::storeFrame);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    copyFrame(places[results.size() + i], program_.addresses[arguments[i].value],
              syntax_.declarations[arguments[i].value]);
  }
  const std::uint32_t returnTable = direct ? placed_[target.value].returnTable : kPointerReturnTable;
  moveFrame(Op::storeFrame, constant(program_.tables[returnTable].size()), callerBytes);
  calculate("add.u64", kFrameSlot, {kFrameSlot, constant(callerBytes)});
  if (direct) {
    calls_.emplace_back(static_cast<std::uint32_t>(program_.code.size()), target.value);
    emit(Op::branch);
  } else {
    emit(Op::branchByTable, {}, {}, {source(target, {})}).target = kPointerTable;
  }

  program_.tables[returnTable].push_back(static_cast<std::uint32_t>(program_.code.size()));
  // With the last rank, the lanes that return first wait here for the others.
  calculate("sub.u64", kFrameSlot, {kFrameSlot, constant(callerBytes)}).rank = UINT32_MAX;
  saveOrRestore(Op::loadFrame);
  for (std::size_t i = 0; i < results.size(); ++i) {
    copyFrame(program_.addresses[results[i].value], places[i], syntax_.declarations[results[i].value]);
  }
  if (skip) program_.code[*skip].target = static_cast<std::uint32_t>(program_.code.size());
}

}  // namespace gridlens::ptx
