#include "app/ptx/cpu/memory.h"

#include <algorithm>
#include <atomic>

#include "app/ptx/arithmetic.h"
#include "app/ptx/shared_tags.h"

namespace gridlens::ptx {
namespace {

static_assert(std::endian::native == std::endian::little, "memory is laid out as on the GPU");

constexpr std::uint32_t kWidestVector = 64;

bool fits(Word offset, Word bytes, Word size) { return offset < size && bytes <= size - offset; }

Word startOf(Space space) {
  return space == Space::shared ? startOf(Window::shared) : space == Space::local ? startOf(Window::local) : 0;
}

// Blocks on other cores may race for any byte of global memory, so every access is atomic.
template <class Element>
void transferAs(const Step& step, Cell* registers, LaneMask lanes, const Memory::Pointers& pointers) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  const Instruction& instruction = *step.instruction;
  const Type type = instruction.mode.type;
  const auto elementAt = [&](int lane, int position = 0) {
    return std::atomic_ref(reinterpret_cast<Element*>(pointers[lane])[position]);
  };
  if (instruction.op == Op::atomic) {
    return forEachLane(lanes, [&](int lane) {
      const Word operand = step.source(0).read(registers, lane);
      const Word replacement = step.source(1).read(registers, lane);
      Element old = pointers[lane] ? elementAt(lane).load() : 0;
      while (pointers[lane] && !elementAt(lane).compare_exchange_weak(
                                   old, static_cast<Element>(combine(instruction.mode, old, operand, replacement)))) {
      }
      step.result().write(registers, lane, old);
    });
  }
  for (int i = 0; i < instruction.resultCount; ++i) {
    forEachLane(lanes, [&, to = step.result(i)](int lane) {
      to.write(registers, lane, pointers[lane] ? type.extend(elementAt(lane, i).load(kRelaxed)) : 0);
    });
  }
  for (int i = 0; i < instruction.sourceCount; ++i) {
    forEachLane(lanes, [&, from = step.source(i)](int lane) {
      if (pointers[lane]) elementAt(lane, i).store(static_cast<Element>(from.read(registers, lane)), kRelaxed);
    });
  }
}

// A free gives 1 if it is wrong.
void callHeap(const Step& step, Cell* registers, LaneMask lanes, const Memory::Pointers& ledgers) {
  forEachLane(lanes, [&](int lane) {
    const Word argument = step.source(0).read(registers, lane);
    const KernelHeap heap{step.source(1).read(registers, lane), step.source(2).read(registers, lane)};
    Word answer = 0;
    if (ledgers[lane]) {
      std::uint8_t* const memory = ledgers[lane] - heap.ledgerOffset();
      const bool allocates = step.instruction->mode.atomic == AtomicOp::allocate;
      answer = allocates ? heap.allocate(memory, argument) : Word{!heap.release(memory, argument)};
    }
    step.result().write(registers, lane, answer);
  });
}

}  // namespace

std::uint8_t AccessValues::stored(int lane, std::int64_t position) const {
  const std::int64_t bytes = step->instruction->mode.type.bytes();
  return static_cast<std::uint8_t>(step->source(static_cast<int>(position / bytes)).read(registers, lane) >>
                                   position % bytes * 8);
}

Memory::Memory(const Setup& setup, const Device& device, const Observers& observers, FaultLog& faults)
    : setup_(setup),
      device_(device),
      observers_(observers),
      faults_(faults),
      constants_(setup.constants),
      shared_((setup.sharedBytes + kWidestVector) / sizeof(Word) + 1),
      local_(setup.program.localBytes / sizeof(Word) * setup.threadsPerBlock + 1) {}

KnownPattern& Memory::patternAt(Cell hash) {
  hwy::AlignedUniquePtr<KnownPattern>& pattern = patterns_[hash % kPatternsKept];
  if (!pattern) pattern = hwy::MakeUniqueAligned<KnownPattern>();
  return *pattern;
}

AccessSite* Memory::addSite(const Step& step) {
  const Instruction& instruction = *step.instruction;
  AccessSite& site = *sites_.emplace_back(std::make_unique<AccessSite>(
      AccessSite{this, instruction.offset, instruction.addressMask, instruction.accessBytes()}));
  site.lastOfWarp.fill({&patternAt(0)});
  if (step.hasFixedAddress) site.repeats.resize(BlockStart{0, setup_.threadsPerBlock}.warps());
  return &site;
}

void Memory::allowRepeats(const Step& step, std::uint32_t warp, const RepeatedLoad& load) {
  AccessSite& site = *step.site;
  if (site.repeats[warp].lanes != 0 || !std::ranges::all_of(site.observers, &Observer::takesRepeatsAtOnce)) return;
  site.repeats[warp] = load;
  repeating_.emplace_back(&step, warp);
}

void Memory::settleRepeats() {
  for (const auto& [step, itsWarp] : repeating_) {
    const RepeatedLoad load = std::exchange(step->site->repeats[itsWarp], {});
    if (load.times == 0) continue;
    const AccessEvent event{*step->instruction,
                            load.at.known->pattern,
                            load.at.base + step->site->firstOffset,
                            kSharedMemory,
                            itsWarp,
                            load.lanes,
                            0,
                            {},
                            load.warps,
                            load.at.stride};
    for (Observer* observer : step->site->observers) observer->repeat(event, load.times);
  }
  repeating_.clear();
}

void Memory::startBlock(const BlockStart& block) {
  block_ = block;
  std::ranges::fill(shared_, 0);
  std::ranges::fill(local_, 0);
}

std::span<std::uint8_t> Memory::localOf(const Cell* registers, int lane) {
  const std::size_t bytes = setup_.program.localBytes;
  return allLocal().subspan((registers[kWarpNumberRow] * kLanes + lane) * bytes, bytes);
}

ArrayBounds Memory::localBoundsFor(const Step& step, const Cell* registers, LaneMask lanes) const {
  const Instruction& instruction = *step.instruction;
  if (instruction.op == Op::atomic) return {0, 0};
  if (!traitsOf(instruction.op).isAccess) return {0, setup_.program.localBytes};
  // A group of lanes has one frame.
  const Word frame = step.locations[kFrameSlot].read(registers, std::countr_zero(lanes));
  const bool isBounded = instruction.space == Space::local && instruction.arrayBounds != ArrayBounds();
  const Word end = std::min<Word>(frame + (isBounded ? instruction.arrayBounds.end : instruction.frameBytes),
                                  setup_.program.localBytes);
  const Word first = isBounded ? std::min(frame + instruction.arrayBounds.first, end) : 0;
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end)};
}

std::span<std::uint8_t> Memory::constantsFor(const Instruction& instruction) {
  const auto [first, end] = instruction.space == Space::constant ? instruction.arrayBounds : ArrayBounds();
  const std::size_t size = instruction.op == Op::load ? constants_.size() : 0;
  return {constants_.data() + std::min<std::size_t>(first, size), constants_.data() + std::min<std::size_t>(end, size)};
}

std::span<std::uint8_t> Memory::sharedWithin(ArrayBounds bounds) {
  const auto [first, end] = bounds;
  return {sharedData() + std::min(first, setup_.sharedBytes), sharedData() + std::min(end, setup_.sharedBytes)};
}

bool Memory::bind(AccessSite& site, const Instruction& instruction, Word address) {
  const Space space = instruction.space;
  const auto window = static_cast<Window>(address >> kWindowShift);
  const auto take = [&](std::span<std::uint8_t> memory, Word start, int allocation = kSharedMemory) {
    site.data = memory.data();
    site.size = std::ssize(memory);
    site.start = start;
    site.allocation = allocation;
    site.firstOffset = site.slack = 0;
    if (allocation < 0) site.observers.clear();
    return true;
  };
  if (space == Space::shared || (space == Space::generic && window == Window::shared)) {
    const SharedTarget target = sharedTargetOf(setup_.program, address, instruction.arrayBounds);
    const std::span<std::uint8_t> array = sharedWithin(target.bounds);
    take(array, startOf(Window::shared) - startOf(space) + target.tag + (array.data() - sharedData()));
    site.firstOffset = array.data() - sharedData();
    site.slack = kWidestVector;
    for (const auto& observer : observers_) {
      if (observer->watchesShared(instruction)) site.observers.push_back(observer.get());
    }
    return true;
  }
  if (space == Space::generic && window == Window::local) return false;
  if (space == Space::constant || window == Window::constant || device_.allocations.empty()) {
    const std::span<std::uint8_t> array = constantsFor(instruction);
    return take(array, startOf(Window::constant) + (array.data() - constants_.data()));
  }
  const auto number = static_cast<int>(device_.nearest(address));
  if (number == site.allocation) return true;
  site.observers.clear();
  for (const auto& observer : observers_) {
    if (observer->watches(instruction, number)) site.observers.push_back(observer.get());
  }
  return take(device_.allocations[number].bytes(), device_.allocations[number].address, number);
}

// Each window takes its lanes. Returns those that remain.
LaneMask Memory::locateInWindows(const Step& step, const Cell* registers, LaneMask lanes, const Addresses& addresses,
                                 Pointers& pointers) {
  const Instruction& instruction = *step.instruction;
  const Space space = instruction.space;
  const std::uint32_t warp = registers[kWarpNumberRow];
  const Word bytes = step.site->bytes;
  const auto claim = [&](Window window, Word first, bool all, FaultKind outside, auto memoryOf) {
    forEachLane(lanes, [&](int lane) {
      if (!all && addresses[lane] >> kWindowShift != static_cast<Word>(window)) return;
      lanes &= ~(1U << lane);
      const std::span<std::uint8_t> memory = memoryOf(lane);
      const Word offset = addresses[lane] - startOf(window) - first;
      if (!fits(offset, bytes, memory.size())) return faults_.report(outside, block_.threadAt(warp, lane), instruction);
      if ((addresses[lane] & (bytes - 1)) == 0) pointers[lane] = memory.data() + offset;
    });
  };
  if (space == Space::shared || space == Space::generic) {
    LaneMask here = 0;
    forEachLane(lanes, [&](int lane) {
      here |= LaneMask{space == Space::shared || addresses[lane] >> kWindowShift == static_cast<Word>(Window::shared)}
              << lane;
    });
    lanes &= ~here;
    while (here != 0) here = locateInSharedArray(step, registers, here, addresses, pointers);
  }
  if (space == Space::local || space == Space::generic) {
    const ArrayBounds bounds = lanes == 0 ? ArrayBounds() : localBoundsFor(step, registers, lanes);
    claim(Window::local, bounds.first, space == Space::local, FaultKind::outsideLocal,
          [&](int lane) { return localOf(registers, lane).subspan(bounds.first, bounds.end - bounds.first); });
  }
  const std::span<std::uint8_t> array = constantsFor(instruction);
  claim(Window::constant, array.data() - constants_.data(), space == Space::constant || device_.allocations.empty(),
        FaultKind::outsideConstant, [&](int) { return array; });
  return lanes;
}

// Takes the lanes that have the first one's array. Returns those that remain.
LaneMask Memory::locateInSharedArray(const Step& step, const Cell* registers, LaneMask lanes,
                                     const Addresses& addresses, Pointers& pointers) {
  const Instruction& instruction = *step.instruction;
  const std::uint32_t bytes = instruction.accessBytes();
  const std::uint32_t warp = registers[kWarpNumberRow];
  const auto targetOf = [&](int lane) {
    return sharedTargetOf(setup_.program, addresses[lane], instruction.arrayBounds);
  };
  const SharedTarget target = targetOf(std::countr_zero(lanes));
  const std::span<std::uint8_t> array = sharedWithin(target.bounds);
  AddressPattern::Offsets offsets{};
  LaneMask here = 0;
  LaneMask performed = 0;
  LaneMask outside = 0;
  forEachLane(lanes, [&](int lane) {
    if (targetOf(lane) != target) return;
    here |= 1U << lane;
    const Word offset = addresses[lane] - startOf(Window::shared) - target.tag;
    // An index just below 0 wraps round in 32 bits.
    offsets[lane] = static_cast<std::int32_t>(offset);
    if (!fits(offset - (array.data() - sharedData()), bytes, array.size())) {
      outside |= 1U << lane;
    } else if (offsets[lane] % bytes == 0) {
      performed |= 1U << lane;
      pointers[lane] = sharedData() + offsets[lane];
    }
  });
  AddressPattern pattern;
  pattern.set(here, offsets, bytes);
  const AccessEvent event{instruction, pattern,   0,       kSharedMemory,
                          warp,        performed, outside, {sharedData(), &step, registers}};
  if (outside != 0)
    faults_.report(FaultKind::outsideShared, block_.threadAt(warp, std::countr_zero(outside)), instruction);
  for (const auto& observer : observers_) {
    if (outside != 0) observer->leaveShared(event, target.bounds);
    if (observer->watchesShared(instruction)) observer->access(event);
  }
  return lanes & ~here;
}

void Memory::locateInAllocations(const Step& step, const Cell* registers, LaneMask lanes, LaneMask misaligned,
                                 const Addresses& addresses, Pointers& pointers) {
  const Instruction& instruction = *step.instruction;
  const std::uint32_t bytes = instruction.accessBytes();
  std::array<int, kLanes> numbers{};
  forEachLane(lanes, [&](int lane) { numbers[lane] = static_cast<int>(device_.nearest(addresses[lane])); });
  while (lanes != 0) {
    const Word first = addresses[std::countr_zero(lanes)];
    const int number = numbers[std::countr_zero(lanes)];
    const Allocation& allocation = device_.allocations[number];
    AddressPattern::Offsets offsets{};
    LaneMask here = 0;
    LaneMask outside = 0;
    forEachLane(lanes, [&](int lane) {
      if (numbers[lane] != number) return;
      here |= 1U << lane;
      offsets[lane] = asSigned(addresses[lane] - first);
      outside |= LaneMask{!fits(addresses[lane] - allocation.address, bytes, allocation.size)} << lane;
    });
    lanes &= ~here;
    AddressPattern pattern;
    pattern.set(here, offsets, bytes);
    const AccessEvent event{instruction,
                            pattern,
                            asSigned(first - allocation.address),
                            number,
                            registers[kWarpNumberRow],
                            here & ~outside & ~misaligned,
                            outside,
                            {allocation.data.get(), &step, registers}};
    for (const auto& observer : observers_) {
      if (observer->watches(instruction, number)) observer->access(event);
    }
    forEachLane(event.performed, [&](int lane) { pointers[lane] = allocation.data.get() + event.offset(lane); });
  }
}

void Memory::accessByLane(const Step& step, Cell* registers, LaneMask lanes) {
  const Instruction& instruction = *step.instruction;
  const Word bytes = step.site->bytes;
  const Location base = step.locations[instruction.base];
  Pointers pointers{};
  if (instruction.op == Op::loadParameter) {
    pointers.fill(constants_.data() + instruction.offset);
  } else if (instruction.op == Op::loadFrame || instruction.op == Op::storeFrame) {
    // A group of lanes has one frame. Only a return site that the kernel has overwritten can move it out of bounds.
    const Word offset = base.read(registers, std::countr_zero(lanes)) + instruction.offset;
    if (fits(offset, bytes, setup_.program.localBytes)) {
      forEachLane(lanes, [&](int lane) { pointers[lane] = localOf(registers, lane).data() + offset; });
    }
  } else {
    Addresses addresses;
    LaneMask misaligned = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      addresses[lane] =
          ((base.read(registers, lane) + instruction.offset) & instruction.addressMask) + startOf(instruction.space);
      misaligned |= LaneMask{(addresses[lane] & (bytes - 1)) != 0} << lane;
    }
    if (const LaneMask wrong = lanes & misaligned; wrong != 0) {
      faults_.report(FaultKind::misaligned, block_.threadAt(registers[kWarpNumberRow], std::countr_zero(wrong)),
                     instruction);
    }
    locateInAllocations(step, registers, locateInWindows(step, registers, lanes, addresses, pointers), misaligned,
                        addresses, pointers);
  }
  transfer(step, registers, lanes, pointers);
}

void Memory::transfer(const Step& step, Cell* registers, LaneMask lanes, const Pointers& pointers) {
  if (step.instruction->callsHeap()) return callHeap(step, registers, lanes, pointers);
  switch (step.instruction->mode.type.bytes()) {
    case 1: return transferAs<std::uint8_t>(step, registers, lanes, pointers);
    case 2: return transferAs<std::uint16_t>(step, registers, lanes, pointers);
    case 4: return transferAs<std::uint32_t>(step, registers, lanes, pointers);
    default: return transferAs<std::uint64_t>(step, registers, lanes, pointers);
  }
}

}  // namespace gridlens::ptx
