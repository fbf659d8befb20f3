// The optimiser takes a float4 apart. A GPU moves it in one access, which decides what is coalesced and what
// misaligned.

#include <algorithm>

#include "app/compile/ir/function_writer.h"

namespace gridlens::ir {
namespace {

const Type& movedBy(const Instruction& access) {
  return access.opcode == "load" ? *access.type : *access.operands.at(0).type;
}

bool isPlain(const Instruction& access) {
  const Type& type = movedBy(access);
  const bool isNumber =
      type.kind == Type::floating || (type.kind == Type::integer && type.bits == static_cast<int>(8 * type.bytes));
  return isNumber && !access.has("volatile") && !access.has("atomic");
}

// Of stores through one pointer.
bool anyOverlap(const std::vector<const Instruction*>& stores, const Definitions& definitions) {
  std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
  ranges.reserve(stores.size());
  for (const Instruction* store : stores) {
    const std::int64_t start = definitions.rootOf(store->operands.back()).offset;
    ranges.emplace_back(start, start + static_cast<std::int64_t>(movedBy(*store).bytes));
  }
  std::ranges::sort(ranges);
  return std::ranges::adjacent_find(ranges, [](const auto& a, const auto& b) { return b.first < a.second; }) !=
         ranges.end();
}

}  // namespace

// All are loads, or all are stores.
void FunctionWriter::groupAccesses(const std::vector<const Instruction*>& run) {
  if (run.front()->opcode == "store" && anyOverlap(run, definitions_)) return;
  std::map<std::tuple<std::string_view, int, std::int64_t>, const Instruction*> at;
  for (const Instruction* access : run) {
    const auto [root, offset] = definitions_.rootOf(access->operands.back());
    const Space space = spaceOf(*root);
    const bool isInMemory =
        !root->name.empty() && specialRegisterOf(root->name).empty() && !readInPlace_.contains(root->name);
    if (isInMemory && space != Space::local && space != Space::unknown &&
        !at.emplace(std::tuple(root->name, movedBy(*access).bits, offset), access).second)
      return;
  }
  for (const auto& [where, first] : at) {
    const auto [root, bits, offset] = where;
    const Word bytes = bits / 8;
    for (const Word count : {4, 2}) {
      if (vectors_.contains(first) || count * bytes > std::min<Word>(first->alignment, 16)) continue;
      std::vector<const Instruction*> members;
      for (Word i = 0; i < count; ++i) {
        if (const auto found = at.find({root, bits, offset + i * bytes}); found != at.end())
          members.push_back(found->second);
      }
      for (const Instruction* member : members) {
        if (members.size() == count) vectors_[member] = members;
      }
    }
  }
}

// Loads may move up, and stores down, as far as the next access of the other kind.
void FunctionWriter::findVectors(const Block& block) {
  std::vector<const Instruction*> run;
  for (const Instruction& now : block.instructions) {
    const bool isAccess = now.opcode == "load" || now.opcode == "store";
    const bool isPure = now.opcode == "call"
                            ? !now.has("sideeffect") && now.type->kind == Type::floating &&
                                  (now.has("asm") || now.callee().starts_with("llvm."))
                            : !isAccess && !now.result.empty() && now.opcode != "atomicrmw" && now.opcode != "cmpxchg";
    if (isPure || now.callee() == "llvm.sideeffect") continue;
    const auto rootName = [&](const Instruction& access) {
      return definitions_.rootOf(access.operands.back()).root->name;
    };
    const bool joins = isAccess && isPlain(now);
    if (!run.empty() &&
        (!joins || now.opcode != run[0]->opcode || (now.opcode == "store" && rootName(now) != rootName(*run[0]))))
      groupAccesses(std::exchange(run, {}));
    if (joins) run.push_back(&now);
  }
}

bool FunctionWriter::writeVector(const Instruction& now) {
  const auto found = vectors_.find(&now);
  if (found == vectors_.end()) return false;
  const std::vector<const Instruction*>& members = found->second;
  const bool loads = now.opcode == "load";
  if (&now != (loads ? std::ranges::min(members) : std::ranges::max(members))) return true;
  Operands values;
  for (const Instruction* member : members)
    values.push_back(loads ? resultOf(*member) : inRegister(member->operands[0]));
  const Address address = addressOf(members[0]->operands.back());
  const std::string kind = fmt::format("{}.v{}.{}{}", suffixOf(address.space), members.size(),
                                       movedBy(now).kind == Type::floating ? 'f' : 'u', movedBy(now).bits);
  const std::string list = fmt::format("{{{}}}", fmt::join(values, ", "));
  loads ? emit("ld{} {}, {};", kind, list, address.text()) : emit("st{} {}, {};", kind, address.text(), list);
  return true;
}

}  // namespace gridlens::ir
