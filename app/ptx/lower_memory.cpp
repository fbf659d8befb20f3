#include "app/ptx/linker.h"

namespace gridlens::ptx {
namespace {

Space takeSpace(Mnemonic& mnemonic) {
  if (mnemonic.takeOneOf({"shared", "shared::cta"})) return Space::shared;
  if (mnemonic.takeOneOf({"param", "param::entry", "param::func"})) return Space::parameter;
  if (mnemonic.take("local")) return Space::local;
  if (mnemonic.take("const")) return Space::constant;
  return mnemonic.take("global") ? Space::global : Space::generic;
}

void ignoreCacheHints(Mnemonic& mnemonic) {
  mnemonic.ignore({"L1::", "L2::"});
  mnemonic.takeOneOf({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
}

struct MemoryOrder {
  Strength strength = Strength::plain;
  bool fenceBefore = false;
  bool fenceAfter = false;
};

MemoryOrder takeOrdering(Mnemonic& mnemonic) {
  mnemonic.takeOneOf({"cta", "cluster", "gpu", "sys"});
  mnemonic.take("weak");
  const bool both = mnemonic.take("acq_rel");
  MemoryOrder ordering{.fenceBefore = both || mnemonic.take("release"), .fenceAfter = both || mnemonic.take("acquire")};
  if (mnemonic.take("volatile")) ordering.strength = Strength::isVolatile;
  if (mnemonic.take("relaxed") || ordering.fenceBefore || ordering.fenceAfter) ordering.strength = Strength::atomic;
  return ordering;
}

}  // namespace

Instruction Linker::access(Op op, Space space, std::size_t position, const Type& type) {
  const Operand& address = operand(position, Operand::address);
  require(address.terms.size() == 1 && type.bits >= 8);
  const Term& base = address.terms[0];
  if (base.kind == Term::variable && space == Space::generic) space = syntax_.declarations[base.value].space;
  if (space == Space::parameter) {
    space = (base.kind == Term::variable ? inFrame(base.value) : !function_->isEntry) ? Space::local : Space::constant;
  }
  Instruction instruction = blank_;
  instruction.op = op;
  instruction.space = space;
  instruction.mode.type = instruction.mode.from = type;
  instruction.offset = address.offset;
  if (base.kind == Term::variable && inFrame(base.value)) {
    instruction.base = kFrameSlot;
    instruction.offset += program_.addresses[base.value];
  } else {
    instruction.base = source(base, {});
  }
  const Slot& slot = program_.slots[instruction.base];
  require(slot.bits >= 32 && slot.kind != Slot::special);
  if (space == Space::shared || slot.bits == 32) instruction.addressMask = lowBits(32);
  return instruction;
}

void Linker::lowerLoadOrStore(Mnemonic& mnemonic) {
  const bool stores = mnemonic.name() == "st";
  expectOperands(mnemonic.take("L2::cache_hint") ? 3 : 2);
  blank_.work.readsConstantData = mnemonic.take("nc");
  ignoreCacheHints(mnemonic);
  const MemoryOrder ordering = takeOrdering(mnemonic);
  const Type type = mnemonic.type();
  const std::size_t elements = mnemonic.take("v2") ? 2 : mnemonic.take("v4") ? 4 : 1;
  const Operand& values = statement_->operands[stores ? 1 : 0];
  require((values.shape == Operand::single || values.shape == Operand::vector) && values.terms.size() == elements);
  require(elements * type.bytes() <= 16);

  Instruction instruction = access(stores ? Op::store : Op::load, takeSpace(mnemonic), stores ? 0 : 1, type);
  if (type.isFloat()) instruction.mode.type = {Type::untyped, type.width()};
  instruction.polls = ordering.strength != Strength::plain && !stores;
  instruction.mode.strength = ordering.strength;
  for (const Term& term : values.terms) {
    if (stores) {
      instruction.sources[instruction.sourceCount++] = source(term, type, values.offset);
    } else {
      instruction.results[instruction.resultCount++] = result(term, type.width());
    }
  }

  // A named variable at a fixed offset needs no check at run time.
  const Operand& address = statement_->operands[stores ? 0 : 1];
  if (const Term& base = address.terms[0]; base.kind == Term::variable) {
    const Declaration& declared = syntax_.declarations[base.value];
    const Word start = program_.addresses[base.value] + address.offset;
    const bool inside = address.offset < declared.bytes &&
                        address.offset + instruction.accessBytes() <= declared.bytes &&
                        start % instruction.accessBytes() == 0;
    if (inside && inFrame(base.value)) {
      instruction.op = stores ? Op::storeFrame : Op::loadFrame;
    } else if (inside && declared.space == Space::parameter && !stores) {
      instruction.op = Op::loadParameter;
      instruction.offset = start - startOf(Window::constant);
    }
  }
  if (ordering.fenceBefore) emit(Op::fence);
  append(std::move(instruction));
  if (ordering.fenceAfter) emit(Op::fence);
}

void Linker::lowerAtomic(Mnemonic& mnemonic) {
  const std::size_t address = mnemonic.name() == "atom" ? 1 : 0;
  const Mnemonic::Words names{"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"};
  const auto op = static_cast<AtomicOp>(mnemonic.needOneOf(names));
  const std::size_t sources = op == AtomicOp::compareAndSwap ? 2 : 1;
  expectOperands(address + 1 + sources + (mnemonic.take("L2::cache_hint") ? 1 : 0));
  const MemoryOrder ordering = takeOrdering(mnemonic);
  const Type type = mnemonic.type();
  require(type.bits >= 16 && (!type.isFloat() || op == AtomicOp::add));

  Instruction instruction = access(Op::atomic, takeSpace(mnemonic), address, type);
  mnemonic.take("noftz");
  instruction.mode.atomic = op;
  instruction.mode.flush = type.isFloat() && type.bits == 32 && instruction.space != Space::shared;
  // Each element of a vector is an atomic of its own.
  const std::size_t elements = mnemonic.take("v2") ? 2 : mnemonic.take("v4") ? 4 : mnemonic.take("v8") ? 8 : 1;
  const auto termAt = [&](std::size_t position, std::size_t element) -> const Term& {
    const Operand& list = operand(position, elements > 1 ? Operand::vector : Operand::single);
    require(list.terms.size() == elements);
    return list.terms[element];
  };
  if (ordering.fenceBefore) emit(Op::fence);
  for (std::size_t element = 0; element < elements; ++element) {
    Instruction one = instruction;
    one.offset += element * type.bytes();
    // nvcc writes atom even where nothing reads the old value, and such a thread waits for nobody.
    if (address == 1 && termAt(0, element).kind == Term::reg) {
      const Lifetime& old = lifetimes_[termAt(0, element).value];
      one.polls = old.first != old.last;
    }
    one.results[one.resultCount++] = address == 1 ? result(termAt(0, element), type.width()) : temporary(type.width());
    for (std::size_t i = address + 1; i <= address + sources; ++i) {
      one.sources[one.sourceCount++] = source(termAt(i, element), type, statement_->operands[i].offset);
    }
    append(std::move(one));
  }
  if (ordering.fenceAfter) emit(Op::fence);
}

// The copy is made at once. A check sees whether a GPU would have made it in time.
void Linker::lowerAsyncCopy(Mnemonic& mnemonic) {
  require(mnemonic.take("async"));
  if (const auto kind = mnemonic.takeOneOf({"commit_group", "wait_all", "wait_group"})) {
    if (*kind < 2) emit(Op::notice).mode.notice = Notice::commitsCopies;
    if (*kind == 0) return;
    const Word pending = *kind == 2 ? operand(0).terms[0].value : 0;
    Instruction& wait = emit(Op::notice);
    wait.mode.notice = Notice::waitsForCopies;
    wait.offset = pending;
    return;
  }
  require(mnemonic.takeOneOf({"shared", "shared::cta"}) && mnemonic.take("global"));
  ignoreCacheHints(mnemonic);
  const Term& size = operand(2).terms[0];
  require(size.kind == Term::integer && (size.value == 4 || size.value == 8 || size.value == 16));
  require(statement_->operands.size() <= 4);
  // What lies beyond the source's size is filled with zeros.
  const Term& copied = statement_->operands.size() == 4 ? operand(3).terms[0] : size;
  require(copied.kind == Term::integer && copied.value <= size.value && copied.value % 4 == 0);
  Instruction load = access(Op::load, Space::global, 1, {Type::untyped, 32});
  Instruction store = access(Op::store, Space::shared, 0, {Type::untyped, 32});
  store.mode.isAsync = true;
  store.sourceCount = static_cast<std::uint8_t>(size.value / 4);
  for (Word word = 0; word < copied.value / 4; ++word) {
    store.sources[word] = load.results[load.resultCount++] = temporary(32);
    // No vector has three words, so those go as two and one.
    if (word + 1 < copied.value / 4 && (word != 1 || copied.value != 12)) continue;
    append(load);
    load.offset += Word{4} * std::exchange(load.resultCount, 0);
  }
  append(std::move(store));
}

void Linker::moveFrame(Op op, SlotId slot, Word offset) {
  Instruction& instruction = op == Op::loadFrame ? emit(op, {}, {slot}) : emit(op, {}, {}, {slot});
  instruction.space = Space::local;
  instruction.mode.type = {Type::untyped, program_.slots[slot].bits};
  instruction.base = kFrameSlot;
  instruction.offset = offset;
}

}  // namespace gridlens::ptx
