#include "app/compile/ir/pointers.h"

#include "app/compile/ir/value_reader.h"

namespace gridlens::ir {

Definitions::Definitions(const Function& function) {
  for (const Block& block : function.blocks) {
    for (const Instruction& each : block.instructions) instructions_[each.result] = &each;
  }
}

const Instruction* Definitions::of(const Value& value) const {
  const auto found = value.kind == Value::local ? instructions_.find(value.name) : instructions_.end();
  return found == instructions_.end() ? nullptr : found->second;
}

Rooted Definitions::rootOf(const Value& pointer) const {
  constexpr int kLongestChain = 64;  // code that cannot be reached may go in a circle
  Rooted rooted{&pointer};
  for (int i = 0; i < kLongestChain && of(*rooted.root); ++i) {
    const Instruction& made = *of(*rooted.root);
    const std::optional<std::int64_t> step = constantStep(made);
    if (!step) break;
    rooted = {&made.operands.at(0), rooted.offset + *step};
  }
  if (rooted.root->kind == Value::global) rooted.offset += static_cast<std::int32_t>(rooted.root->bits);
  return rooted;
}

std::optional<std::int64_t> constantStep(const Instruction& instruction) {
  if (instruction.opcode == "addrspacecast") return 0;
  if (instruction.opcode != "getelementptr") return std::nullopt;
  Word offset = 0;
  const Type* type = instruction.element;
  for (std::size_t i = 1; i < instruction.operands.size(); ++i) {
    if (instruction.operands[i].kind != Value::number) return std::nullopt;
    offset += stepInto(type, instruction.operands[i], i == 1);
  }
  return static_cast<std::int32_t>(offset);
}

std::optional<std::string> textAt(const Module& module, const Value& pointer) {
  const auto found = pointer.kind == Value::global ? module.globals.find(pointer.name) : module.globals.end();
  if (found == module.globals.end() || !found->second.isConstant || found->second.initial.kind != Value::text ||
      pointer.bits != 0)
    return std::nullopt;
  const std::string bytes = unquoted(found->second.initial.name);
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace gridlens::ir
