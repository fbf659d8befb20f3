#include "app/ptx/checks/usage.h"

#include <cstring>

#include "app/ptx/origins.h"

namespace gridlens::ptx {
namespace {

bool mayBeShared(const Instruction& instruction) {
  return traitsOf(instruction.op).isAccess &&
         (instruction.space == Space::shared || instruction.space == Space::generic);
}

void addUse(Usage& usage, const Instruction& instruction) {
  usage.loads |= instruction.op == Op::load;
  usage.stores |= instruction.op == Op::store;
  usage.atomics |= instruction.op != Op::load && instruction.op != Op::store;
  const int shift = std::countr_zero(instruction.accessBytes());
  usage.accessShift = std::min(usage.accessShift, shift);
  if (instruction.op != Op::load) usage.writeShift = std::min(usage.writeShift, shift);
}

// Whether all go to one address, and a thread comes to any of them only by way of the first, and only once.
bool touchOneElement(const std::vector<const Instruction*>& accesses) {
  const Instruction& first = *accesses.front();
  for (const Instruction* between = &first + 1; between <= accesses.back(); ++between) {
    if (between->isTarget || std::ranges::count(between[-1].results, first.base) > 0) return false;
  }
  return first.guard == kNoSlot && std::ranges::all_of(accesses, [&](const Instruction* access) {
           return access->op != Op::atomic && access->base == first.base && access->offset == first.offset &&
                  access->space == first.space && access->accessBytes() == first.accessBytes();
         });
}

// The accesses to shared memory that a block can come to from here before its next __syncthreads().
std::vector<std::uint32_t> sharedAccessesFrom(const Program& program, std::uint32_t start) {
  std::vector<std::uint32_t> accesses;
  std::vector<bool> seen(program.code.size());
  for (std::vector<std::uint32_t> open{start}; !open.empty();) {
    const std::uint32_t at = open.back();
    open.pop_back();
    if (at >= seen.size() || seen[at]) continue;
    seen[at] = true;
    const Instruction& instruction = program.code[at];
    if (mayBeShared(instruction)) accesses.push_back(at);
    if (instruction.op == Op::branch) open.push_back(instruction.target);
    if (instruction.op == Op::branchByTable) {
      open.insert(open.end(), program.tables[instruction.target].begin(), program.tables[instruction.target].end());
    }
    const bool stops = instruction.isSyncThreads() || traitsOf(instruction.op).jumps;
    if (!stops || instruction.guard != kNoSlot) open.push_back(at + 1);
  }
  return accesses;
}

std::vector<bool> quietLoads(const Program& program) {
  std::vector<bool> quiet(program.code.size(), true);
  for (std::uint32_t start = 0; start < program.code.size(); ++start) {
    if (start > 0 && !program.code[start - 1].isSyncThreads()) continue;
    const std::vector<std::uint32_t> accesses = sharedAccessesFrom(program, start);
    std::set<std::pair<std::uint32_t, std::uint32_t>> written;
    for (const std::uint32_t at : accesses) {
      const Instruction& access = program.code[at];
      if (access.op != Op::load) written.emplace(access.arrayBounds.first, access.arrayBounds.end);
    }
    for (const std::uint32_t at : accesses) {
      const ArrayBounds bounds = program.code[at].arrayBounds;
      const auto overlaps = [&](const auto& other) { return other.first < bounds.end && bounds.first < other.second; };
      if (std::ranges::any_of(written, overlaps)) quiet[at] = false;
    }
  }
  return quiet;
}

}  // namespace

MemoryUsage::MemoryUsage(const Setup& setup)
    : allocations(setup.device.allocations.size()), isQuiet(quietLoads(setup.program)) {
  // Beyond 64, allocations share their bits.
  const auto bitOf = [](std::size_t allocation) { return Origins{1} << allocation % 64; };
  const auto ofAddress = [&](Word address) -> Origins {
    if (allocations.empty()) return 0;
    const std::size_t nearest = setup.device.nearest(address);
    const Allocation& allocation = setup.device.allocations[nearest];
    return address - allocation.address < static_cast<Word>(allocation.size) ? bitOf(nearest) : 0;
  };
  const std::vector<Origins> origins = traceOrigins(
      setup.program, [&](const Slot& slot) { return ofAddress(slot.value); },
      [&](Word offset, Word bytes) {
        Word value = 0;
        std::memcpy(&value, &setup.constants[offset], bytes);
        return bytes == setup.launch.module.pointerBytes ? ofAddress(value) : 0;
      });
  std::vector<std::vector<const Instruction*>> accesses(allocations.size());
  for (const Instruction& instruction : setup.program.code) {
    const Origins from = origins[instruction.base];
    if (mayBeShared(instruction) && from == 0) addUse(shared, instruction);
    const bool isGlobal = instruction.space == Space::global ||
                          (instruction.space == Space::generic && instruction.arrayBounds == ArrayBounds());
    if (!traitsOf(instruction.op).isAccess || !isGlobal) continue;
    for (std::size_t i = 0; i < allocations.size(); ++i) {
      if (from != 0 && (from & bitOf(i)) == 0) continue;
      addUse(allocations[i], instruction);
      accesses[i].push_back(&instruction);
    }
  }
  const std::vector<bool> repeatable = repeatableOf(setup.program);
  for (std::size_t i = 0; i < allocations.size(); ++i) {
    if (!accesses[i].empty() && !repeatable[setup.program.numberOf(*accesses[i].front())] &&
        touchOneElement(accesses[i]))
      allocations[i].onlyFirstAccess = accesses[i].front();
  }
}

}  // namespace gridlens::ptx
