#include "app/ptx/observers/coverage.h"

#include <algorithm>
#include <numeric>

#include "app/base/zeroed.h"
#include "app/ptx/observers/sighting.h"

namespace gridlens::ptx {
namespace {

// A grain's word is 0, or its owner's id plus 1 and these flags. The owner is the lowest thread with a plain access, or
// else the lowest with an atomic one.
constexpr std::uint32_t kOwner = (1U << 28) - 1;
constexpr std::uint32_t kPlain = 1U << 28;
constexpr std::uint32_t kAgain = 1U << 29;

// A group's word is 0, or that of its first grain, or this if each grain has its own.
constexpr std::uint32_t kSpread = UINT32_MAX;
constexpr int kGroupGrains = 16;

constexpr std::int64_t kFurthestShown = std::int64_t{1} << 34;

// Whether lower threads have had each grain more than once. That stays true, so it needs no lock.
[[gnu::no_sanitize_thread]] bool allTaken(const std::uint32_t* owners, int count, std::uint32_t first) {
  std::uint32_t open = 0;
  for (int i = 0; i < count; ++i) open |= (owners[i] ^ (kPlain | kAgain)) > first + i;
  return open == 0;
}

}  // namespace

Coverage::Shadow::Shadow(int shift, std::int64_t bytes)
    : grainShift(shift),
      groups(zeroedArray<std::uint32_t>((bytes >> shift) / kGroupGrains + 1)),
      owners(zeroedArray<std::uint32_t>((bytes >> shift) + kGroupGrains)) {}

bool Coverage::Shadow::claim(std::int64_t group, std::uint32_t firstWord) const {
  const std::atomic_ref word(groups.get()[group]);
  std::uint32_t found = 0;  // a load first would make a fresh page fault twice
  return word.compare_exchange_strong(found, firstWord, std::memory_order_relaxed) || found == firstWord;
}

std::uint32_t* Coverage::Shadow::spread(std::int64_t grain, std::int64_t count) const {
  for (std::int64_t group = grain / kGroupGrains; group * kGroupGrains < grain + count; ++group) {
    const std::atomic_ref word(groups.get()[group]);
    if (word.load(std::memory_order_relaxed) == kSpread) continue;
    if (const std::uint32_t first = word.exchange(kSpread, std::memory_order_relaxed); first != 0)
      std::iota(owners.get() + group * kGroupGrains, owners.get() + (group + 1) * kGroupGrains, first);
  }
  return owners.get() + grain;
}

std::uint32_t Coverage::Shadow::wordOf(std::int64_t grain) const {
  const std::uint32_t first = groups.get()[grain / kGroupGrains];
  return first == kSpread ? owners.get()[grain] : first == 0 ? 0 : first + grain % kGroupGrains;
}

class Coverage::OnCore final : public Observer {
 public:
  explicit OnCore(Coverage& all) : all_(all) {}

  bool watches(const Instruction& instruction, int allocation) override {
    return allocation == all_.allocation_ && instruction.op != (all_.reads_ ? Op::store : Op::load);
  }

  void access(const AccessEvent& event) override {
    const AddressPattern& pattern = event.pattern;
    const std::int64_t thread = running.threadAt(event.warp);
    const bool plain = event.instruction.op != Op::atomic;
    if (event.isRepeat) return;
    if (event.outside != 0) noteBeyond(event);
    if (event.performed == 0) return;
    const Store store{thread + std::countr_zero(event.performed), event.instruction.site()};
    if (event.instruction.op == Op::store) keepLowest(firstStore_, std::optional(store));

    const int shift = std::countr_zero(pattern.bytes());
    if (shift < all_.shadow_.load(std::memory_order_acquire)->grainShift) all_.splitGrains(shift);
    StripedLock::Holder holder(all_.lock_);
    event.forEachRun([&](const AccessEvent::Run& run) {
      if (plain && claimGroups(run, shift)) return;
      StripedLock::forEachShare(run.offset, run.bytes, [&](std::int64_t offset, std::int64_t bytes) {
        const Share share{offset, running.threadAt(0) + run.thread + ((offset - run.offset) >> shift),
                          static_cast<int>(run.sameAddress ? run.threads : bytes >> shift), run.sameAddress};
        if (!plain || !takeAtOnce(holder, share, shift)) takeOneByOne(holder, share, shift, plain);
      });
    });
  }

  void accessTogether(const AccessEvent& event) override { access(event); }

  void finish() override {
    all_.others_.merge(others_);
    all_.beyond_.merge(beyond_);
    all_.furthest_ = std::max(all_.furthest_, furthest_);
    keepLowest(all_.firstStore_, firstStore_);
  }

 private:
  // The part of a run that lies in one stripe.
  struct Share {
    std::int64_t offset;
    std::int64_t thread;
    int threads;
    bool sameAddress;
  };

  const Shadow& lock(StripedLock::Holder& holder, std::int64_t offset) const {
    holder.moveTo(offset);
    return *all_.shadow_.load(std::memory_order_relaxed);
  }

  bool claimGroups(const AccessEvent::Run& run, int shift) {
    const Shadow& shadow = *all_.shadow_.load(std::memory_order_acquire);
    const std::int64_t grain = run.offset >> shift;
    if (shadow.grainShift != shift || hasMetOthers_ || run.sameAddress || (grain | run.threads) % kGroupGrains != 0)
      return false;
    const auto first = static_cast<std::uint32_t>(running.threadAt(0) + run.thread + 1) | kPlain;
    for (std::uint32_t i = 0; i < run.threads; i += kGroupGrains) {
      hasMetOthers_ |= !shadow.claim((grain + i) / kGroupGrains, first + i);
    }
    return !hasMetOthers_;
  }

  // The other usual cases. False if it has to go thread by thread.
  bool takeAtOnce(StripedLock::Holder& holder, const Share& share, int shift) {
    const int grains = share.sameAddress ? 1 : share.threads;
    auto self = static_cast<std::uint32_t>(share.thread + 1);
    if (share.offset > others_.cutoff()) {
      const Shadow& shadow = *all_.shadow_.load(std::memory_order_acquire);
      if (shadow.grainShift == shift && allTaken(shadow.owners.get() + (share.offset >> shift), grains, self))
        return true;
    }
    if (share.sameAddress) return false;
    const Shadow& shadow = lock(holder, share.offset);
    if (shadow.grainShift != shift) return false;
    std::uint32_t* owners = shadow.spread(share.offset >> shift, grains);
    self |= kPlain;
    std::uint32_t foreign = 0;
    for (int i = 0; i < grains; ++i) foreign |= (owners[i] != 0) & (owners[i] != self + i);
    if (foreign != 0) return false;
    for (int i = 0; i < grains; ++i) owners[i] = self + i;
    return true;
  }

  void takeOneByOne(StripedLock::Holder& holder, const Share& share, int shift, bool plain) {
    const Shadow& shadow = lock(holder, share.offset);
    for (int i = 0; i < share.threads; ++i) {
      const std::int64_t offset = share.offset + (share.sameAddress ? 0 : i << shift);
      for (std::int64_t at = offset; at < offset + (1 << shift); at += 1 << shadow.grainShift)
        take(*shadow.spread(at >> shadow.grainShift, 1), at, share.thread + i, plain);
    }
  }

  void take(std::uint32_t& word, std::int64_t offset, std::int64_t thread, bool plain) {
    const auto self = static_cast<std::uint32_t>(thread + 1);
    const std::uint32_t owner = word & kOwner;
    if (owner == 0 || owner == self) {
      word |= self | (plain ? kPlain : 0);
      return;
    }
    const bool wasPlain = (word & kPlain) != 0;
    const bool takesOver = plain != wasPlain ? plain : self < owner;
    others_.add(offset, (takesOver ? owner : self) - 1);
    word = (word & ~kOwner) | (takesOver ? self : owner) | (plain ? kPlain : 0) | (plain && wasPlain ? kAgain : 0);
  }

  void noteBeyond(const AccessEvent& event) {
    forEachLane(event.outside, [&](int lane) {
      const std::int64_t offset = event.offset(lane);
      if (offset < 0 || offset > kFurthestShown) return;
      const std::int64_t end = offset + event.pattern.bytes();
      furthest_ = std::max(furthest_, end - 1);
      for (std::int64_t at = std::max(offset, all_.bytes_); at < end; at += all_.elementBytes_) {
        beyond_.add(at, running.threadAt(event.warp, lane));
      }
    });
  }

  Coverage& all_;
  bool hasMetOthers_ = false;  // then most groups are likely to be shared
  LowestPairs others_;
  LowestPairs beyond_;
  std::int64_t furthest_ = -1;
  std::optional<Store> firstStore_;
};

Coverage::Coverage(int allocation, bool reads, std::int64_t bytes, std::int64_t elementBytes)
    : allocation_(allocation), reads_(reads), bytes_(bytes), elementBytes_(elementBytes) {
  const int shift = std::countr_zero(static_cast<Word>(elementBytes) | 16);
  shadow_ = &shadows_.emplace_front(shift, bytes);
}

std::unique_ptr<Observer> Coverage::observer() { return std::make_unique<OnCore>(*this); }

void Coverage::splitGrains(int grainShift) {
  std::vector<std::unique_lock<StripedLock::Stripe>> locks;
  locks.reserve(lock_.stripes.size());
  for (StripedLock::Stripe& stripe : lock_.stripes) locks.emplace_back(stripe);
  const Shadow& coarse = shadows_.front();
  if (coarse.grainShift <= grainShift) return;
  const Shadow& fine = shadows_.emplace_front(grainShift, bytes_);
  const int parts = 1 << (coarse.grainShift - grainShift);
  for (std::int64_t grain = 0; grain < bytes_ >> coarse.grainShift; ++grain) {
    if (const std::uint32_t word = *coarse.spread(grain, 1))
      std::fill_n(fine.spread(grain * parts, parts), parts, word);
  }
  shadow_.store(&fine, std::memory_order_release);
}

void Coverage::mark(std::int64_t first, std::span<std::uint8_t> marks, Marks codes) const {
  const Shadow& shadow = shadows_.front();
  const std::int64_t grains = elementBytes_ >> shadow.grainShift;
  for (std::int64_t at = 0; at < std::ssize(marks);) {
    const std::int64_t grain = (first + at) * grains;
    if (grains == 1 && grain % kGroupGrains == 0 && at + kGroupGrains <= std::ssize(marks)) {
      if (const std::uint32_t word = shadow.groups.get()[grain / kGroupGrains]; word != kSpread) {
        std::fill_n(&marks[at], kGroupGrains, word == 0 ? 0 : codes.once);
      } else {
        std::transform(shadow.owners.get() + grain, shadow.owners.get() + grain + kGroupGrains, &marks[at],
                       [codes](std::uint32_t each) -> std::uint8_t {
                         return each == 0 ? 0 : each >= kAgain ? codes.again : codes.once;
                       });
      }
      at += kGroupGrains;
      continue;
    }
    std::uint32_t least = UINT32_MAX;
    std::uint32_t most = 0;
    for (std::int64_t each = grain; each < grain + grains; ++each) {
      least = std::min(least, shadow.wordOf(each));
      most = std::max(most, shadow.wordOf(each));
    }
    marks[at++] = most == 0 ? 0 : least == 0 ? codes.partly : most >= kAgain ? codes.again : codes.once;
  }
}

const LowestPairs& Coverage::others() const {
  std::call_once(sorted_, [&] {
    others_.sort();
    beyond_.sort();
  });
  return others_;
}

void Coverage::forEachThread(std::int64_t first, std::int64_t end, const Visit& visit) const {
  const Shadow& shadow = shadows_.front();
  const std::int64_t grains = elementBytes_ >> shadow.grainShift;
  for (std::int64_t element = first; element < std::min(end, bytes_ / elementBytes_); ++element) {
    std::uint32_t last = 0;
    for (std::int64_t grain = element * grains; grain < (element + 1) * grains; ++grain) {
      const std::uint32_t word = shadow.wordOf(grain);
      if (word != 0 && std::exchange(last, word) != word) visit(element, (word & kOwner) - 1);
    }
  }
  for (const LowestPairs* pairs : {&others(), &std::as_const(beyond_)}) {
    for (const LowestPairs::Pair pair :
         pairs->between(first * elementBytes_, std::min(end * elementBytes_, 2 * kFurthestShown))) {
      visit(pair.place() / elementBytes_, pair.number());
    }
  }
}

}  // namespace gridlens::ptx
