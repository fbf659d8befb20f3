#include <algorithm>

#include "app/ptx/checks/undefined.h"

namespace gridlens::ptx {
namespace {

// For each place where paths of one function meet, the registers that all of them have set.
class SetRegisters {
 public:
  SetRegisters(const Program& program, const LinkedFunction& function, std::size_t registers)
      : program_(program), function_(function) {
    arrive(function.firstInstruction, std::vector<bool>(registers));
  }

  bool findUnsetRead() {
    while (!open_.empty()) {
      const std::uint32_t start = open_.extract(open_.begin()).value();
      if (readsUnset(start, setAt_[start])) return true;
    }
    return false;
  }

 private:
  void arrive(std::uint32_t at, const std::vector<bool>& set) {
    if (at < function_.firstInstruction || at >= function_.endInstruction) return;
    const auto [known, isNew] = setAt_.try_emplace(at, set);
    bool hasChanged = isNew;
    for (std::size_t i = 0; !isNew && i < set.size(); ++i) {
      hasChanged |= known->second[i] && !set[i];
      known->second[i] = known->second[i] && set[i];
    }
    if (hasChanged) open_.insert(at);
  }

  bool readsUnset(std::uint32_t at, std::vector<bool> set) {
    const auto isOwn = [&](SlotId slot) { return slot - function_.firstRegister < set.size(); };
    const auto isUnset = [&](SlotId slot) { return isOwn(slot) && !set[slot - function_.firstRegister]; };
    for (;; ++at) {
      const Instruction& now = program_.code[at];
      if (std::ranges::any_of(now.sources, isUnset) || isUnset(now.guard) || isUnset(now.base)) return true;
      for (const SlotId slot : now.results) {
        if (isOwn(slot)) set[slot - function_.firstRegister] = true;
      }
      if (now.op == Op::branch) arrive(now.target, set);
      if (now.op == Op::branchByTable) {
        for (const std::uint32_t target : program_.tables[now.target]) arrive(target, set);
      }
      // A call comes back to the next instruction, which takes the frame down.
      const bool hasNext = at + 1 < function_.endInstruction;
      const bool isCall = hasNext && program_.code[at + 1].results[0] == kFrameSlot && program_.code[at + 1].isTarget;
      if (!hasNext || (traitsOf(now.op).jumps && now.guard == kNoSlot && !isCall)) return false;
      if (!program_.code[at + 1].isTarget) continue;
      arrive(at + 1, set);
      return false;
    }
  }

  const Program& program_;
  const LinkedFunction& function_;
  std::map<std::uint32_t, std::vector<bool>> setAt_;
  std::set<std::uint32_t> open_;
};

}  // namespace

bool mayReadUnset(const Module& module, const Program& program) {
  return std::ranges::any_of(program.functions, [&](const LinkedFunction& linked) {
    const Function& function = module.syntax->functions[linked.function];
    const auto isLocal = [&](std::size_t local) { return module.syntax->declarations[local].space == Space::local; };
    const bool hasSource = function.place != 0;
    return hasSource && (std::ranges::any_of(function.locals, isLocal) ||
                         SetRegisters(program, linked, function.registerBits.size()).findUnsetRead());
  });
}

}  // namespace gridlens::ptx
