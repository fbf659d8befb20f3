#include <algorithm>

#include "app/ptx/events.h"

namespace gridlens::ptx {

void AddressPattern::set(LaneMask lanes, const Offsets& offsets, std::uint32_t bytes) {
  lanes_ = lanes;
  bytes_ = bytes;
  offsets_ = offsets;
  offsetBits_ = runCount_ = distinctCount_ = 0;
  sectors_ = {};
  passes_ = {};
  hash_ = Word{lanes} << 8 | bytes;
  Run* run = nullptr;
  forEachLane(lanes, [&](int lane) {
    hash_ = std::rotl(hash_, 23) * 0x9E3779B97F4A7C15U + static_cast<Word>(offsets[lane]);
    offsetBits_ |= static_cast<Word>(offsets[lane]);
    if (run && run->lane + run->count == lane) {
      const Word step = static_cast<Word>(offsets[lane]) - static_cast<Word>(offsets[lane - 1]);
      if (run->count == 1) run->sameAddress = step == 0;
      if (step == (run->sameAddress ? 0 : bytes)) {
        ++run->count;
        return;
      }
    }
    *(run = &runs_[runCount_++]) = {static_cast<std::uint8_t>(lane), 1, false};
  });
  const auto startOf = [&](std::uint32_t number) { return static_cast<Word>(offsets[runs_[number].lane]); };
  runPitch_ = runCount_ > 1 ? static_cast<std::int64_t>(startOf(1) - startOf(0)) : 0;
  for (std::uint32_t i = 1; i < runCount_ && runPitch_; ++i) {
    const bool isAlike = runs_[i].count == runs_[0].count && runs_[i].sameAddress == runs_[0].sameAddress;
    if (!isAlike || startOf(i) - startOf(i - 1) != static_cast<Word>(*runPitch_)) runPitch_.reset();
  }
}

std::span<const std::int64_t> AddressPattern::distinct() const {
  if (distinctCount_ == 0) {
    auto* end = distinct_.data();
    forEachLane(lanes_, [&](int lane) { *end++ = offsets_[lane]; });
    if (!std::is_sorted(distinct_.data(), end)) std::sort(distinct_.data(), end);
    distinctCount_ = static_cast<std::uint32_t>(std::unique(distinct_.data(), end) - distinct_.data());
  }
  return {distinct_.data(), distinctCount_};
}

int AddressPattern::countSectors(std::int64_t shift) const {
  std::uint8_t count = 0;
  Word last = 1;
  for (const std::int64_t offset : distinct()) {
    const Word sector = (static_cast<Word>(offset) + shift) & -kSectorBytes;
    count += std::exchange(last, sector) != sector;
  }
  return sectors_[shift] = count;
}

int AddressPattern::countPasses(std::int64_t shift) const {
  std::array<std::uint8_t, kBanks> words{};
  std::int64_t next = INT64_MIN;
  for (const std::int64_t offset : distinct()) {
    const std::int64_t end = (offset + shift + bytes_ + kBankBytes - 1) >> 2;
    for (next = std::max(next, (offset + shift) >> 2); next < end; ++next) ++words[next & (kBanks - 1)];
  }
  return passes_[shift] = std::ranges::max(words);
}

}  // namespace gridlens::ptx
