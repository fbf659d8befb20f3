#include "app/ptx/origins.h"

#include <algorithm>

#include "app/ptx/mnemonic.h"

namespace gridlens::ptx {
namespace {

// The sources that an address passes through: any one of them, or for a choice all.
struct Passage {
  unsigned sources = 0;
  bool isChoice = false;
};

Passage passageOf(const Instruction& instruction) {
  if (instruction.op != Op::compute || instruction.mode.type.isFloat() || instruction.mode.from.isFloat()) return {};
  const Mnemonic name(instruction.mnemonic);
  if (name.is({"mov", "cvt", "sub"})) return {0b1};
  if (name.is({"add", "and", "or"})) return {0b11};
  if (name.is({"mad"})) return {0b100};
  return name.is({"selp"}) ? Passage{0b11, true} : Passage{};
}

class OriginTracer {
 public:
  explicit OriginTracer(const Program& program) : origins(program.slots.size()), lost(program.slots.size()) {}

  // Each of the two returns whether it has learnt anything.
  bool spread(const Instruction& instruction, Passage passage) {
    Origins found = 0;
    for (int i = 0; i < instruction.sourceCount; ++i)
      found |= passage.sources >> i & 1 ? origins[instruction.sources[i]] : 0;
    Origins& known = origins[instruction.results[0]];
    return std::exchange(known, known | found) != (known | found);
  }

  bool doubt(const Instruction& instruction, Passage passage) {
    int addresses = 0;
    bool sure = true;
    for (int i = 0; i < instruction.sourceCount; ++i) {
      const SlotId slot = instruction.sources[i];
      if (origins[slot] == 0) continue;
      ++addresses;
      sure &= (passage.sources >> i & 1) != 0 && !lost[slot];
    }
    if (sure && addresses == (passage.isChoice ? 2 : 1)) return false;
    bool learnt = false;
    for (int i = 0; i < instruction.resultCount; ++i) learnt |= std::exchange(lost[instruction.results[i]], 1) == 0;
    return learnt;
  }

  std::vector<Origins> origins;
  std::vector<std::uint8_t> lost;  // may also hold an address from elsewhere
};

}  // namespace

std::vector<Origins> traceOrigins(const Program& program, const std::function<Origins(const Slot&)>& ofConstant,
                                  const std::function<Origins(Word offset, Word bytes)>& ofParameter) {
  OriginTracer tracer(program);
  for (SlotId slot = 0; slot < program.slots.size(); ++slot) {
    if (program.slots[slot].kind == Slot::constant) tracer.origins[slot] = ofConstant(program.slots[slot]);
  }
  std::vector<std::pair<const Instruction*, Passage>> writers;
  for (const Instruction& instruction : program.code) {
    if (instruction.op != Op::loadParameter) {
      if (instruction.resultCount > 0) writers.emplace_back(&instruction, passageOf(instruction));
      continue;
    }
    for (Word i = 0; i < instruction.resultCount; ++i) {
      const Word bytes = instruction.mode.type.bytes();
      const Origins found = ofParameter(instruction.offset + i * bytes, bytes);
      tracer.origins[instruction.results[i]] |= found;
      tracer.lost[instruction.results[i]] |= found == 0;
    }
  }
  for (const auto step : {&OriginTracer::spread, &OriginTracer::doubt}) {
    for (bool learnt = true; std::exchange(learnt, false);) {
      for (const auto& [instruction, passage] : writers) learnt |= (tracer.*step)(*instruction, passage);
    }
  }
  for (SlotId slot = 0; slot < program.slots.size(); ++slot) {
    if (tracer.lost[slot]) tracer.origins[slot] = 0;
  }
  return std::move(tracer.origins);
}

bool followsOtherPointers(const Program& program, const std::set<Word>& parameters, const std::set<Word>& variables) {
  const auto isKnown = [&](const Slot& slot) {
    return variables.contains(slot.value) || slot.sharedArray >= 0 || slot.localArray >= 0 || slot.constantArray >= 0;
  };
  const std::vector<Origins> origins =
      traceOrigins(program, isKnown, [&](Word offset, Word /*bytes*/) { return parameters.count(offset); });
  return std::ranges::any_of(program.code, [&](const Instruction& each) {
    const bool mayBeGlobal =
        traitsOf(each.op).isAccess && (each.space == Space::global || each.space == Space::generic);
    return each.op == Op::print || each.op == Op::launch || (mayBeGlobal && origins[each.base] == 0);
  });
}

void boundArrayAccesses(Program& program) {
  const auto originsBy = [&](int Slot::* number, std::size_t arrays) {
    if (arrays == 0 || arrays > 64) return std::vector<Origins>(program.slots.size());
    return traceOrigins(
        program, [&](const Slot& slot) { return slot.*number < 0 ? 0 : Origins{1} << slot.*number; },
        [](Word, Word) { return Origins{0}; });
  };
  const auto bound = [&](const std::vector<ArrayBounds>& arrays, int Slot::* number, Space space) {
    const std::vector<Origins> origins = originsBy(number, arrays.size());
    for (Instruction& instruction : program.code) {
      const bool isThere =
          instruction.space == space || (space == Space::shared && instruction.space == Space::generic);
      if (origins[instruction.base] == 0 || !isThere) continue;
      ArrayBounds& bounds = instruction.arrayBounds = {UINT32_MAX, 0};
      for (Origins left = origins[instruction.base]; left != 0; left &= left - 1) {
        const ArrayBounds& array = arrays[std::countr_zero(left)];
        bounds = {std::min(bounds.first, array.first), std::max(bounds.end, array.end)};
      }
    }
  };
  std::vector<ArrayBounds> shared(program.sharedArrays.size());
  std::ranges::transform(program.sharedArrays, shared.begin(), &SharedArray::bounds);
  bound(shared, &Slot::sharedArray, Space::shared);
  bound(program.constantArrays, &Slot::constantArray, Space::constant);
  bound(program.localArrays, &Slot::localArray, Space::local);
  if (program.externNames.size() < 2) return;
  const std::vector<Origins> names = originsBy(&Slot::externName, program.externNames.size());
  for (Instruction& instruction : program.code) {
    if (std::has_single_bit(names[instruction.base]))
      instruction.externName = std::countr_zero(names[instruction.base]);
  }
}

}  // namespace gridlens::ptx
