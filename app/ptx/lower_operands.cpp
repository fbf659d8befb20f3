#include <algorithm>

#include "app/ptx/linker.h"
#include "app/ptx/tokens.h"

namespace gridlens::ptx {
namespace {

// Each warp of a block has up to 256 bytes for every slot.
constexpr std::size_t kMostSlots = std::size_t{1} << 17;
constexpr std::size_t kMostInstructions = std::size_t{1} << 20;

int constantArrayAt(Program& program, Word address, Word bytes) {
  const auto first = static_cast<std::uint32_t>(address - startOf(Window::constant));
  const ArrayBounds bounds{first, static_cast<std::uint32_t>(first + bytes)};
  std::vector<ArrayBounds>& arrays = program.constantArrays;
  if (std::ranges::count(arrays, bounds) == 0) arrays.push_back(bounds);
  return static_cast<int>(std::ranges::find(arrays, bounds) - arrays.begin());
}

}  // namespace

SlotId Linker::addSlot(Slot slot) {
  if (program_.slots.size() == kMostSlots) throw errorAt(function_->ptxLine, "The kernel is too large to run."_t);
  const auto next = static_cast<SlotId>(program_.slots.size());
  const SlotId id = slot.kind == Slot::reg ? next : fixedSlots_.emplace(slot, next).first->second;
  if (id == next) program_.slots.push_back(slot);
  return id;
}

SlotId Linker::constant(Word value) { return addSlot({.kind = Slot::constant, .value = value}); }

const Operand& Linker::operand(std::size_t position, Operand::Shape shape) const {
  require(position < statement_->operands.size() && statement_->operands[position].shape == shape);
  return statement_->operands[position];
}

bool Linker::inFrame(std::size_t variable) const {
  const Space space = syntax_.declarations[variable].space;
  return space == Space::local ||
         (space == Space::parameter && program_.addresses[variable] < startOf(Window::constant));
}

SlotId Linker::source(const Term& term, const Type& type, Word offset) {
  switch (term.kind) {
    case Term::reg: {
      require(offset == 0);
      const SlotId slot = firstRegister_ + static_cast<SlotId>(term.value);
      return term.negated ? calculated("not.pred", 1, {slot}) : slot;
    }
    case Term::integer:
      if (type.kind == Type::predicate) return calculated("mov.pred", 1, {constant(term.value != 0)});
      return constant(bitsOf(term, type) + offset);
    case Term::float32:
    case Term::float64: return constant(bitsOf(term, type));
    case Term::function: return constant(addressOfFunction(term.value));
    case Term::variable: {
      const Declaration& declared = syntax_.declarations[term.value];
      if (declared.external && declared.space != Space::shared) break;
      const Word start = program_.addresses[term.value];
      if (declared.space == Space::shared || declared.space == Space::constant) {
        Slot slot{Slot::constant, 64, start + offset};
        if (declared.space == Space::shared)
          slot.sharedArray = program_.sharedArrayAt(static_cast<std::int64_t>(start));
        if (const auto name = std::ranges::find(program_.externNames, declared.name);
            name != program_.externNames.end())
          slot.externName = static_cast<int>(name - program_.externNames.begin());
        if (declared.space == Space::constant) slot.constantArray = constantArrayAt(program_, start, declared.bytes);
        return addSlot(slot);
      }
      const SlotId address = constant(start + offset);
      if (!inFrame(term.value)) return address;
      const SlotId sum = calculated("add.u64", 64, {kFrameSlot, address});
      return type.bits == 32 ? calculated("cvt.u32.u64", 32, {sum}) : sum;
    }
    default: return specialRegister(term.name);
  }
  throw Unsupported(term.name);
}

SlotId Linker::specialRegister(const std::string& name) {
  if (name == "%gridid") return constant(1);
  if (resident_ && name == "%envreg1") return constant(resident_->gridWorkspace >> 32);
  if (resident_ && name == "%envreg2") return constant(resident_->gridWorkspace & lowBits(32));
  if (name == "%total_smem_size") {
    // In the units in which it is handed out, which halved with sm_80.
    const Word unit = module_.target.size() == 5 && module_.target < "sm_80" ? 256 : 128;
    const SlotId dynamic = calculated("mov.u32", 32, {specialRegister("%dynamic_smem_size")});
    const SlotId bytes = calculated("add.u32", 32, {dynamic, constant(program_.dynamicSharedStart + unit - 1)});
    return calculated("and.b32", 32, {bytes, constant(lowBits(32) & ~(unit - 1))});
  }
  const auto special = static_cast<Word>(std::ranges::find(kSpecialRegisters, name) - kSpecialRegisters.begin());
  if (special == kSpecialRegisters.size()) throw Unsupported(name);
  return addSlot({Slot::special, 32, special});
}

SlotId Linker::source(std::size_t position, const Type& type) {
  return source(operand(position).terms[0], type, operand(position).offset);
}

SlotId Linker::result(const Term& term, int bits) {
  if (term.kind == Term::sink) return temporary(bits);
  if (term.kind != Term::reg || term.negated) throw Unsupported(term.kind == Term::unknown ? term.name : "");
  return firstRegister_ + static_cast<SlotId>(term.value);
}

void Linker::append(Instruction instruction) {
  if (program_.code.size() == kMostInstructions) throw errorAt(function_->ptxLine, "The kernel is too large to run."_t);
  program_.code.push_back(std::move(instruction));
}

Instruction& Linker::emit(Op op, std::string_view mnemonic, std::initializer_list<SlotId> results,
                          std::initializer_list<SlotId> sources) {
  append(blank_);
  Instruction& instruction = program_.code.back();
  instruction.op = op;
  instruction.mnemonic = mnemonic;
  for (const SlotId slot : results) instruction.results.at(instruction.resultCount++) = slot;
  for (const SlotId slot : sources) instruction.sources.at(instruction.sourceCount++) = slot;
  return instruction;
}

}  // namespace gridlens::ptx
