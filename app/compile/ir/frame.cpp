// Decides what lives in registers and what in local memory, and which space each pointer has.

#include <algorithm>

#include "app/compile/ir/function_writer.h"
#include "app/ptx/type.h"

namespace gridlens::ir {
namespace {

// What is done with an object's address.
struct Uses {
  bool onlyRead = true;
  bool onlyWordsRead = true;
  bool onlyAsAWhole = true;
};

bool isSame(const Type& a, const Type& b) { return a.kind == b.kind && a.bits == b.bits; }

std::map<std::string_view, Uses> usesIn(const Function& function, const Definitions& definitions) {
  std::map<std::string_view, Uses> all;
  const auto note = [&](const Instruction& user, std::size_t position) {
    const Value& operand = user.operands[position];
    const Value& root = *definitions.rootOf(operand).root;
    Uses& uses = all[root.name];
    const bool loads = user.opcode == "load";
    const Type* moved = loads ? user.type : user.opcode == "store" && position == 1 ? user.operands[0].type : nullptr;
    const Instruction* made = definitions.of(root);
    uses.onlyAsAWhole &=
        moved && &root == &operand && made && made->element && isSame(*moved, *made->element) && !user.has("volatile");
    if (constantStep(user)) return;
    const bool isCopied =
        user.callee().starts_with("llvm.memcpy") && position == 2 && user.operands.at(3).kind == Value::number;
    uses.onlyRead &= loads || isCopied;
    uses.onlyWordsRead &= loads && user.type->kind == Type::integer && user.type->bits == 32;
  };
  for (const Block& block : function.blocks) {
    for (const Instruction& each : block.instructions) {
      for (std::size_t i = 0; i < each.operands.size(); ++i) {
        if (each.operands[i].type->kind == Type::pointer || each.operands[i].kind == Value::global) note(each, i);
      }
    }
  }
  return all;
}

Space either(Space a, Space b) { return a == Space::unknown || a == b ? b : b == Space::unknown ? a : Space::generic; }

}  // namespace

std::string_view specialRegisterOf(std::string_view name) {
  return name == "@threadIdx"  ? "%tid"
         : name == "@blockIdx" ? "%ctaid"
         : name == "@blockDim" ? "%ntid"
         : name == "@gridDim"  ? "%nctaid"
                               : "";
}

// As nvcc does it, since the linker finds the bounds of local arrays by these sums.
void FunctionWriter::placeInFrame(std::string_view name, const Type& type, Word alignment, Word count) {
  const Word offset = frameOffsets_[name] = ptx::roundUp(frameBytes_, std::max(alignment, type.alignment));
  frameBytes_ = offset + std::max<Word>(type.bytes * count, 1);
  registers_[name] = {computed(64, "add.u64", {"%SPL", std::to_string(offset)})};
  spaces_[name] = Space::local;
}

void FunctionWriter::planFrame() {
  std::map<std::string_view, Uses> uses = usesIn(function_, definitions_);
  emit("mov.u64 %SPL, __local_depot;\ncvta.local.u64 %SP, %SPL;");
  // The arguments of printf come first.
  for (const Block& block : function_.blocks) {
    for (const Instruction& each : block.instructions) {
      if (each.callee() == "printf") frameBytes_ = std::max<Word>(frameBytes_, 8 * each.operands.size() - 16);
    }
  }
  for (const Value& parameter : function_.parameters) {
    if (!parameter.byValue) continue;
    constexpr Word kLargestCopiedInPlace = 256;
    if (function_.isKernel && uses[parameter.name].onlyRead && parameter.byValue->bytes <= kLargestCopiedInPlace) {
      readInPlace_[parameter.name];
    } else {
      placeInFrame(parameter.name, *parameter.byValue, parameter.alignment);
    }
  }
  for (const auto& [name, use] : uses) {
    if (specialRegisterOf(name).empty() || use.onlyWordsRead) continue;
    placeInFrame(name, *module_.globals.at(name).type, 4);
    for (int axis = 0; axis < 3; ++axis) {
      const std::string value = computed(32, "mov.u32", {fmt::format("{}.{}", specialRegisterOf(name), "xyz"[axis])});
      emit("st.local.u32 [{}+{}], {};", registers_[name].at(0), 4 * axis, value);
    }
  }
  for (const Instruction& each : function_.blocks.at(0).instructions) {
    if (each.opcode != "alloca" || (!each.operands.empty() && each.operands[0].kind != Value::number)) continue;
    const Type& type = *each.element;
    if (uses[each.result].onlyAsAWhole && each.operands.empty() && !type.isAggregate() && type.kind != Type::other) {
      variableRegisters_[each.result] = fresh(widthOf(type));
    } else {
      placeInFrame(each.result, type, each.alignment, each.operands.empty() ? 1 : each.operands[0].bits);
    }
  }
  if (frameBytes_ == 0) lines_.clear();
}

Home FunctionWriter::homeOf(std::string_view address) const {
  if (variableRegisters_.contains(address)) return {variableRegisters_.at(address)};
  return frameOffsets_.contains(address) ? Home{{}, frameOffsets_.at(address)} : Home();
}

Space FunctionWriter::spaceOf(const Value& pointer) const {
  if (pointer.kind == Value::undefined) return Space::unknown;
  if (const auto known = spaces_.find(pointer.name); known != spaces_.end()) return known->second;
  return pointer.kind == Value::global  ? context_.spaceOf(pointer.name)
         : pointer.kind == Value::local ? Space::unknown
                                        : Space::generic;
}

// What the host hands to a kernel is in global memory.
void FunctionWriter::inferSpaces() {
  for (const Value& parameter : function_.parameters)
    spaces_.emplace(parameter.name, function_.isKernel ? Space::global : Space::generic);
  const auto spaceFrom = [&](const Instruction& now) {
    if (now.opcode == "getelementptr" || now.opcode == "addrspacecast" || now.opcode == "freeze")
      return spaceOf(now.operands.at(0));
    if (now.opcode == "load" && readInPlace_.contains(definitions_.rootOf(now.operands.at(0)).root->name))
      return Space::global;
    if (now.opcode != "phi" && now.opcode != "select") return Space::generic;
    Space space = Space::unknown;
    for (const Value& each : now.operands)
      space = each.type->kind == Type::pointer ? either(space, spaceOf(each)) : space;
    return space;
  };
  for (bool hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const Block& block : function_.blocks) {
      for (const Instruction& now : block.instructions) {
        if (now.type->kind != Type::pointer || now.opcode == "alloca") continue;
        Space& known = spaces_[now.result];
        const Space found = either(known, spaceFrom(now));
        hasChanged |= std::exchange(known, found) != found;
      }
    }
  }
}

}  // namespace gridlens::ir
