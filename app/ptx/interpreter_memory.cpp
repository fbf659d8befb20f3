#include <algorithm>
#include <cstring>

#include "app/ptx/arithmetic.h"
#include "app/ptx/interpreter.h"

namespace gridlens::ptx {
namespace {

static_assert(std::endian::native == std::endian::little, "memory is laid out as on the GPU");

// Blocks on other cores may race for any byte of a buffer, so every access is atomic.
template <class Element>
std::atomic_ref<Element> elementAt(std::uint8_t* address, int position = 0) {
  return std::atomic_ref(reinterpret_cast<Element*>(address)[position]);
}

bool fits(Word offset, Word bytes, Word size) { return offset < size && bytes <= size - offset; }

}  // namespace

std::uint8_t* Interpreter::localMemory(const Warp& warp, int lane) {
  return reinterpret_cast<std::uint8_t*>(local_.data()) + std::size_t{warp.firstThread + lane} * program_.localBytes;
}

// Leaves a lane's pointer null if its access must be dropped.
void Interpreter::locate(const Warp& warp, const Instruction& instruction, LaneMask lanes, Pointers& pointers) {
  Setup& setup = machine_.setup;
  const Space space = instruction.space;
  const Word bytes = instruction.accessBytes();
  const Word start = space == Space::shared  ? startOf(Window::shared)
                     : space == Space::local ? startOf(Window::local)
                                             : 0;
  Row addresses;
  LaneMask misaligned = 0;
  const Row& bases = warp.registers[instruction.base];
  for (int lane = 0; lane < kLanes; ++lane) {
    addresses[lane] = ((bases[lane] + instruction.offset) & instruction.addressMask) + start;
    misaligned |= static_cast<LaneMask>((addresses[lane] & (bytes - 1)) != 0) << lane;
  }
  forEachLane(lanes & misaligned, [&](int lane) { report(FaultKind::misaligned, warp, lane, instruction); });

  // Each window takes its lanes, and those that remain go to the buffers.
  const auto claim = [&](Window window, bool all, FaultKind outside, auto memoryOf) {
    forEachLane(lanes, [&](int lane) {
      if (!all && addresses[lane] >> kWindowShift != static_cast<Word>(window)) return;
      lanes &= ~(1U << lane);
      const std::span<std::uint8_t> memory = memoryOf(lane);
      const Word offset = addresses[lane] - startOf(window);
      if (!fits(offset, bytes, memory.size())) return report(outside, warp, lane, instruction);
      if ((misaligned >> lane & 1) == 0) pointers[lane] = memory.data() + offset;
    });
  };
  if (space == Space::shared || space == Space::generic) {
    const std::span memory(reinterpret_cast<std::uint8_t*>(shared_.data()), setup.sharedBytes);
    claim(Window::shared, space == Space::shared, FaultKind::outsideShared, [&](int) { return memory; });
  }
  if (space == Space::local || space == Space::generic) {
    claim(Window::local, space == Space::local, FaultKind::outsideLocal, [&](int lane) {
      const Word end = std::min<Word>(warp.registers[kFrameSlot][lane] + instruction.frameBytes, program_.localBytes);
      return std::span(localMemory(warp, lane), instruction.op == Op::atomic ? 0 : end);
    });
  }
  const std::span constants(setup.constants.data(), instruction.op == Op::load ? setup.constants.size() : 0);
  claim(Window::constant, space == Space::constant || setup.buffers.empty(), FaultKind::outsideConstant,
        [&](int) { return constants; });

  const std::span buffers(setup.buffers);
  std::vector<Access>* const lists = &accesses_[warp.firstThread];
  const AccessKind kind = instruction.accessKind();
  const std::uint32_t line = instruction.line;
  newRecords_ += std::popcount(lanes);
  forEachLane(lanes, [&](int lane) {
    const std::size_t buffer = nearestBuffer(addresses[lane], buffers.size());
    const Word offset = addresses[lane] - addressOf(buffer);
    const bool performed = (misaligned >> lane & 1) == 0 && fits(offset, bytes, buffers[buffer].size());
    if (performed) pointers[lane] = buffers[buffer].data() + offset;
    // Assigning in place is far faster than push_back, which reads the new record back from the stack.
    lists[lane].emplace_back() = {
        asSigned(offset), static_cast<std::uint16_t>(buffer), static_cast<std::uint8_t>(bytes), kind, line, performed};
  });
}

template <class Element>
void Interpreter::accessAs(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  Row* const registers = warp.registers;
  const Type type = instruction.mode.type;
  if (instruction.op == Op::loadParameter) {
    for (int i = 0; i < instruction.resultCount; ++i) {
      const Word value =
          type.extend(elementAt<Element>(&machine_.setup.constants[instruction.offset], i).load(kRelaxed));
      forEachLane(lanes, [&row = registers[instruction.results[i]], value](int lane) { row[lane] = value; });
    }
    return;
  }
  Pointers pointers{};
  if (instruction.op == Op::loadFrame || instruction.op == Op::storeFrame) {
    // Only a return site that the kernel has overwritten can move the frame out of local memory.
    forEachLane(lanes, [&, bytes = instruction.accessBytes()](int lane) {
      const Word offset = registers[kFrameSlot][lane] + instruction.offset;
      if (fits(offset, bytes, program_.localBytes)) pointers[lane] = localMemory(warp, lane) + offset;
    });
  } else {
    locate(warp, instruction, lanes, pointers);
  }
  if (instruction.op == Op::atomic) {
    return forEachLane(lanes, [&](int lane) {
      const Word operand = registers[instruction.sources[0]][lane];
      const Word replacement = registers[instruction.sources[1]][lane];
      Element old = pointers[lane] ? elementAt<Element>(pointers[lane]).load() : 0;
      while (pointers[lane] && !elementAt<Element>(pointers[lane])
                                    .compare_exchange_weak(old, static_cast<Element>(combine(instruction.mode, old,
                                                                                             operand, replacement)))) {
      }
      registers[instruction.results[0]][lane] = old;
    });
  }
  for (int i = 0; i < instruction.resultCount; ++i) {
    forEachLane(lanes, [&, &row = registers[instruction.results[i]]](int lane) {
      row[lane] = pointers[lane] ? type.extend(elementAt<Element>(pointers[lane], i).load(kRelaxed)) : 0;
    });
  }
  for (int i = 0; i < instruction.sourceCount; ++i) {
    forEachLane(lanes, [&, &row = registers[instruction.sources[i]]](int lane) {
      if (pointers[lane]) elementAt<Element>(pointers[lane], i).store(static_cast<Element>(row[lane]), kRelaxed);
    });
  }
}

void Interpreter::access(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  switch (instruction.mode.type.bytes()) {
    case 1: return accessAs<std::uint8_t>(warp, instruction, lanes);
    case 2: return accessAs<std::uint16_t>(warp, instruction, lanes);
    case 4: return accessAs<std::uint32_t>(warp, instruction, lanes);
    default: return accessAs<std::uint64_t>(warp, instruction, lanes);
  }
}

void Interpreter::print(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::scoped_lock lock(machine_.mutex);
  forEachLane(lanes, [&](int lane) {
    machine_.printsAreCut = machine_.prints.size() == kMostPrints;
    if (machine_.printsAreCut) return;
    PrintCall call{firstThread_ + warp.firstThread + lane, warp.registers[instruction.sources[0]][lane]};
    const Word start = warp.registers[instruction.sources[1]][lane] - startOf(Window::local);
    if (start < program_.localBytes) {
      std::memcpy(call.arguments.data(), localMemory(warp, lane) + start,
                  std::min<Word>(call.arguments.size(), program_.localBytes - start));
    }
    machine_.prints.push_back(call);
  });
}

}  // namespace gridlens::ptx
