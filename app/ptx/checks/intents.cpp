#include "app/ptx/checks/intents.h"

#include <algorithm>
#include <map>

namespace gridlens::ptx {
namespace {

bool isCalculation(const Instruction& instruction) {
  return traitsOf(instruction.op).calculates || instruction.op == Op::shuffle;
}

// Atomics that a thread may skip if a stale value shows that they would change nothing.
bool movesOneWay(const Instruction& atomic) {
  const auto kind = atomic.mode.atomic;
  return kind == AtomicOp::min || kind == AtomicOp::max || kind == AtomicOp::bitOr || kind == AtomicOp::compareAndSwap;
}

// The slots that these are calculated from, and they themselves.
std::vector<bool> sourcesOf(const Program& program, std::vector<SlotId> open) {
  std::multimap<SlotId, const Instruction*> writers;
  for (const Instruction& instruction : program.code) {
    for (int i = 0; i < instruction.resultCount && isCalculation(instruction); ++i)
      writers.emplace(instruction.results[i], &instruction);
  }
  std::vector<bool> found(program.slots.size());
  while (!open.empty()) {
    const SlotId slot = open.back();
    open.pop_back();
    if (found[slot]) continue;
    found[slot] = true;
    for (auto [at, end] = writers.equal_range(slot); at != end; ++at) {
      open.insert(open.end(), at->second->sources.begin(), at->second->sources.end());
    }
  }
  return found;
}

}  // namespace

std::vector<Intent> intentsOf(const Program& program) {
  std::vector<SlotId> conditions;
  std::vector<SlotId> guesses;
  for (const Instruction& instruction : program.code) {
    if (instruction.op == Op::branch || instruction.op == Op::vote)
      conditions.insert(conditions.end(), {instruction.guard, instruction.sources[0]});
    if (instruction.op == Op::atomic && instruction.mode.atomic == AtomicOp::compareAndSwap)
      guesses.push_back(instruction.sources[0]);
  }
  const std::vector<bool> isTested = sourcesOf(program, conditions);
  const std::vector<bool> isGuess = sourcesOf(program, guesses);

  std::vector<Intent> intents(program.code.size());
  std::map<std::pair<SlotId, Word>, Intent*> loaded;
  std::map<std::pair<SlotId, Word>, Intent*> tested;  // since the last place where branches meet
  for (const Instruction& instruction : program.code) {
    Intent& intent = intents[program.numberOf(instruction)];
    const std::pair address(instruction.base, instruction.offset);
    if (instruction.op == Op::barrier) loaded.clear();
    if (instruction.isTarget) tested.clear();
    if (instruction.op == Op::atomic) {
      intent = {true, instruction.polls};
      if (const auto test = tested.find(address); test != tested.end() && movesOneWay(instruction))
        test->second->isAtomic = true;
    }
    if (instruction.op == Op::store) {
      intent.isAtomic = instruction.strength() == Strength::atomic;
      if (const auto load = loaded.find(address); load != loaded.end()) intent.updates = load->second->updates = true;
    }
    if (instruction.op == Op::load) {
      const SlotId value = instruction.results[0];
      intent.takesOver = instruction.strength() == Strength::atomic ||
                         (instruction.strength() == Strength::isVolatile && isTested[value]);
      intent.isAtomic = intent.takesOver || isGuess[value];
      loaded[address] = &intent;
      if (isTested[value]) tested[address] = &intent;
    }
  }
  return intents;
}

bool updatesWhereDataSays(const Program& program) {
  const std::vector<Intent> intents = intentsOf(program);
  std::vector<SlotId> addresses;
  for (const Instruction& instruction : program.code) {
    if (intents[program.numberOf(instruction)].updates && instruction.space != Space::local)
      addresses.push_back(instruction.base);
  }
  const std::vector<bool> picks = sourcesOf(program, addresses);
  return std::ranges::any_of(program.code, [&](const Instruction& instruction) {
    return instruction.op == Op::load &&
           std::any_of(instruction.results.begin(), instruction.results.begin() + instruction.resultCount,
                       [&](SlotId slot) { return picks[slot]; });
  });
}

}  // namespace gridlens::ptx
