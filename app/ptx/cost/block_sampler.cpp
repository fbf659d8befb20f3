#include "app/ptx/cost/block_sampler.h"

#include <algorithm>
#include <utility>

namespace gridlens::ptx {
namespace {

constexpr std::int64_t kFewestSampled = 3;
constexpr std::int64_t kMostSampled = 32;
constexpr std::int64_t kBlocksPerSampled = 64;
constexpr std::int64_t kLinesFollowed = 1 << 18;  // in one block
constexpr std::size_t kFirstSlots = 64;

Word keyOf(int allocation, std::int64_t offset) {
  return static_cast<Word>(allocation + 1) << 44 | static_cast<Word>(offset / kLineBytes);
}

// Calls visit(offset, lanes) for each address in rising order. ptxas joins the lanes of an integer atomic that it
// knows to have one address.
template <class Visit>
void forEachAtomicAddress(const AccessEvent& event, Visit visit) {
  const Instruction& instruction = event.instruction;
  const bool isJoined =
      instruction.work.hasOneAddress && !instruction.mode.type.isFloat() && instruction.mode.atomic <= AtomicOp::bitXor;
  AddressPattern::Offsets offsets;
  auto* end = offsets.data();
  forEachLane(event.performed, [&](int lane) { *end++ = event.offset(lane); });
  std::sort(offsets.data(), end);
  for (auto* first = offsets.data(); first != end;) {
    auto* const next = std::upper_bound(first, end, *first);
    visit(*first, isJoined ? 1 : static_cast<int>(next - first));
    first = next;
  }
}

void sharedAtomic(const AccessEvent& event, SampledRequests& counts) {
  std::array<int, kBanks> inBank{};
  int most = 0;
  forEachAtomicAddress(event, [&](std::int64_t offset, int lanes) {
    inBank[offset / kBankBytes % kBanks] += lanes;
    most = std::max(most, lanes);
  });
  counts.turns += std::ranges::max(inBank);
  counts.mostAtOneAddress += most;
}

}  // namespace

void SampledRequests::merge(const SampledRequests& other) {
  requests += other.requests;
  lines += other.lines;
  newLines += other.newLines;
  newSectors += other.newSectors;
  newToWarp += other.newToWarp;
  for (int i = 0; i < kDistances; ++i) reusedSectors[i] += other.reusedSectors[i];
  turns += other.turns;
  mostAtOneAddress += other.mostAtOneAddress;
  addressBits |= other.addressBits;
}

void SampledBlocks::merge(const SampledBlocks& other) {
  blocks += other.blocks;
  lines += other.lines;
  for (const auto& [key, added] : other.atomicLines) atomicLines[key].merge(added);
}

void SampledBlocks::AtomicLine::merge(const AtomicLine& other) {
  *this = {blocks + other.blocks, turns + other.turns, rounds + other.rounds, hasFloats || other.hasFloats};
}

// An odd stride does not keep to one column of the grid.
BlockSampler::BlockSampler(std::int64_t blocksOfLaunch)
    : stride_(blocksOfLaunch / std::clamp(blocksOfLaunch / kBlocksPerSampled, kFewestSampled, kMostSampled) | 1) {}

void BlockSampler::startBlock(std::int64_t block) {
  budget_ = block % stride_ == stride_ / 2 ? kLinesFollowed : 0;
  if (!isOn()) return;
  ++seen.blocks;
  clocks_ = {};
}

void BlockSampler::endBlock() {
  if (used_ == 0) return;
  seen.lines += static_cast<std::int64_t>(std::exchange(used_, 0));
  for (const Line& line : lines_) {
    if (line.turns > 0) seen.atomicLines[line.key].merge({1, line.turns, line.rounds, line.hasFloats});
  }
  lines_.clear();
}

BlockSampler::Line& BlockSampler::slotFor(Word key) {
  std::size_t at = key * 0x9E3779B97F4A7C15U >> 40;
  while (lines_[at &= lines_.size() - 1].key != key && lines_[at].key != 0) ++at;
  return lines_[at];
}

BlockSampler::Line& BlockSampler::lineAt(Word key) {
  if (2 * used_ >= lines_.size()) {
    for (const Line& line : std::exchange(lines_, std::vector<Line>(std::max(kFirstSlots, 4 * lines_.size())))) {
      if (line.key != 0) slotFor(line.key) = line;
    }
  }
  Line& line = slotFor(key);
  used_ += std::exchange(line.key, key) == 0;
  return line;
}

void BlockSampler::access(const AccessEvent& event, SampledRequests& counts) {
  if (event.performed != event.pattern.lanes()) return;
  ++counts.requests;
  const bool isAtomic = event.instruction.op == Op::atomic;
  if (event.allocation != kSharedMemory) return isAtomic ? globalAtomic(event, counts) : accessLines(event, counts);
  counts.addressBits |= static_cast<Word>(event.base) | event.pattern.offsetBits();
  if (!isAtomic) return;
  sharedAtomic(event, counts);
  budget_ -= kLanes;
}

// On a GPU the warps of a block keep abreast, so the clocks of two warps can be compared.
void BlockSampler::accessLines(const AccessEvent& event, SampledRequests& counts) {
  const std::span<const std::int64_t> offsets = event.pattern.distinct();
  std::int32_t& clock = clocks_[event.warp];
  bool isNewToWarp = false;
  for (std::size_t i = 0; i < offsets.size(); --budget_) {
    const std::int64_t first = event.base + offsets[i];
    const std::int64_t end = (first | (kLineBytes - 1)) + 1 - event.base;
    unsigned sectors = 0;
    for (; i < offsets.size() && offsets[i] < end; ++i)
      sectors |= 1U << static_cast<Word>(event.base + offsets[i]) / kSectorBytes % kSectorsPerLine;
    Line& line = lineAt(keyOf(event.allocation, first));
    const int missing = std::popcount(sectors & ~line.sectors);
    const int distance = std::bit_width(static_cast<unsigned>(std::abs(++clock - line.lastUse)));
    ++counts.lines;
    counts.newLines += missing > 0;
    counts.newSectors += missing;
    counts.reusedSectors[std::min(distance, SampledRequests::kDistances - 1)] += std::popcount(sectors & line.sectors);
    if (missing > 0) line.warps = 0;
    isNewToWarp |= (line.warps >> event.warp & 1) == 0;
    line.sectors |= sectors;
    line.lastUse = clock;
    line.warps |= 1U << event.warp;
  }
  counts.newToWarp += isNewToWarp;
}

void BlockSampler::globalAtomic(const AccessEvent& event, SampledRequests& counts) {
  Word key = 0;
  std::array<int, kSectorsPerLine> inSector{};
  int most = 0;
  const auto endLine = [&] {
    if (key == 0) return;
    const int turns = inSector[0] + inSector[1] + inSector[2] + inSector[3];
    Line& line = lineAt(key);
    line.turns += turns;
    line.hasFloats |= event.instruction.mode.type.isFloat();
    line.rounds += std::ranges::max(std::exchange(inSector, {}));
    ++counts.lines;
    counts.turns += turns;
  };
  forEachAtomicAddress(event, [&](std::int64_t offset, int lanes) {
    if (key != keyOf(event.allocation, offset)) endLine();
    key = keyOf(event.allocation, offset);
    int& turns = inSector[offset / kSectorBytes % kSectorsPerLine];
    turns = std::max(turns, lanes);
    most = std::max(most, lanes);
  });
  endLine();
  counts.mostAtOneAddress += most;
  budget_ -= kLanes;
}

}  // namespace gridlens::ptx
