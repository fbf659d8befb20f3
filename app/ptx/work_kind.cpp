#include <algorithm>

#include <utility>
#include "app/ptx/program.h"

namespace gridlens::ptx {
namespace {

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

WorkKind kindOfConversion(const Mode& mode) {
  if (!mode.type.isFloat() && !mode.from.isFloat()) return WorkKind::none;
  const bool isOfHalves = mode.type.isFloat() && mode.from.isFloat() && std::min(mode.type.bits, mode.from.bits) == 16;
  return isOfHalves || (mode.saturate && mode.from.isFloat()) ? WorkKind::single : WorkKind::conversion;
}

WorkKind kindOfFloat(std::string_view name, const Instruction& instruction) {
  const bool isDouble = instruction.mode.from.bits == 64;
  if (isAmong(name, {"neg", "abs"})) return WorkKind::none;
  if (name == "lib") return WorkKind::library;
  const bool isRough = instruction.mnemonic.find(".approx") != std::string::npos ||
                       instruction.mnemonic.find(".full") != std::string::npos;
  if (isRough) return WorkKind::special;
  if (isAmong(name, {"div", "rcp", "sqrt"}))
    return isDouble ? WorkKind::doubleQuotient : name == "div" ? WorkKind::quotient : WorkKind::root;
  if (isAmong(name, {"selp", "copysign"})) return WorkKind::logic;
  if (isDouble) return WorkKind::doublePrecision;
  return isAmong(name, {"add", "sub", "mul", "fma", "mad"}) ? WorkKind::single : WorkKind::logic;
}

WorkKind kindOfCalculation(std::string_view name, const Instruction& instruction) {
  const Mode& mode = instruction.mode;
  if (isAmong(name, {"mov", "cvta"}) || mode.type.kind == Type::predicate) return WorkKind::none;
  if (name == "cvt") return kindOfConversion(mode);
  if (mode.from.isFloat()) return kindOfFloat(name, instruction);
  if (name == "lib") return WorkKind::none;  // the cast of a pointer
  if (isAmong(name, {"div", "rem"})) return mode.type.bits == 64 ? WorkKind::longQuotient : WorkKind::intQuotient;
  if (isAmong(name, {"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"})) return WorkKind::product;
  if (isAmong(name, {"popc", "clz", "bfind", "brev"})) return WorkKind::conversion;
  return isAmong(name, {"add", "sub", "shl", "neg"}) ? WorkKind::sum : WorkKind::logic;
}

int flopsOf(std::string_view name, const Mode& mode) {
  if (!mode.type.isFloat()) return 0;
  const int each =
      isAmong(name, {"fma", "mad"}) ? 2
      : isAmong(name, {"add", "sub", "mul", "div", "rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh", "lib"})
          ? 1
          : 0;
  return mode.type.pair ? 2 * each : each;
}

// cvta has become a sum with the start of a window, and the test for a zero divisor is our own.
bool isOurOwn(const Program& program, const Instruction& instruction) {
  const Instruction* next = &instruction + 1;
  const bool feedsNotice = next != program.code.data() + program.code.size() && next->op == Op::notice &&
                           next->guard == instruction.results[0];
  return feedsNotice || instruction.mnemonic == "sub.u64" ||
         (instruction.mnemonic == "add.u64" && program.slots[instruction.sources[1]].kind == Slot::constant);
}

WorkKind kindOf(const Program& program, const Instruction& instruction, std::string_view name) {
  if (traitsOf(instruction.op).isAccess) return WorkKind::access;
  if (instruction.work.isPartOfTensor) return name == "fma" ? WorkKind::tensor : WorkKind::none;
  if (traitsOf(instruction.op).combinesLanes) return WorkKind::shuffle;
  switch (instruction.op) {
    case Op::compute: return isOurOwn(program, instruction) ? WorkKind::none : kindOfCalculation(name, instruction);
    case Op::shuffle: return WorkKind::shuffle;
    case Op::barrier: return WorkKind::barrier;
    case Op::branch: return instruction.guard == kNoSlot ? WorkKind::none : WorkKind::branch;
    case Op::branchByTable: return WorkKind::branch;
    default: return WorkKind::none;
  }
}

// By slot: whether the lanes of a warp may hold different values.
std::vector<bool> varyingSlots(const Program& program) {
  std::vector<bool> varies;
  varies.reserve(program.slots.size());
  for (const Slot& slot : program.slots) {
    const std::string_view name = slot.kind == Slot::special ? kSpecialRegisters[slot.value] : "";
    varies.push_back(name.starts_with("%tid") || name.starts_with("%lane"));
  }
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Instruction& instruction : program.code) {
      const bool isPure = traitsOf(instruction.op).calculates || instruction.op == Op::loadParameter;
      if (isPure && std::ranges::none_of(instruction.sources, [&](SlotId slot) { return varies[slot]; })) continue;
      for (const SlotId slot : std::span(instruction.results).first(instruction.resultCount)) {
        hasGrown |= !varies[slot];
        varies[slot] = true;
      }
    }
  }
  return varies;
}

}  // namespace

void classifyWork(Program& program) {
  std::vector<bool> varies;
  for (Instruction& instruction : program.code) {
    const std::string_view name = std::string_view(instruction.mnemonic).substr(0, instruction.mnemonic.find('.'));
    Work& work = instruction.work;
    work.kind = kindOf(program, instruction, name);
    if (instruction.op == Op::compute) work.flops = static_cast<std::uint8_t>(flopsOf(name, instruction.mode));
    if (instruction.op != Op::atomic) continue;
    if (varies.empty()) varies = varyingSlots(program);
    work.hasOneAddress = !varies[instruction.base];
    work.flops = static_cast<std::uint8_t>(flopsOf("add", instruction.mode));
  }
}

}  // namespace gridlens::ptx
