#include "app/ptx/observers/coverage.h"

#include <algorithm>

#include "app/base/zeroed.h"
#include "app/ptx/observers/sighting.h"

namespace gridlens::ptx {
namespace {

// A grain's word is 0, or its owner's id plus 1 and these flags. The owner is the lowest thread with a plain access, or
// else the lowest with an atomic one.
constexpr std::uint32_t kOwner = (1U << 28) - 1;
constexpr std::uint32_t kPlain = 1U << 28;
constexpr std::uint32_t kAgain = 1U << 29;

constexpr std::int64_t kFurthestShown = std::int64_t{1} << 34;

// Whether lower threads have had each grain more than once. That stays true, so it needs no lock.
[[gnu::no_sanitize_thread]] bool allTaken(const std::uint32_t* owners, int count, std::uint32_t first) {
  std::uint32_t open = 0;
  for (int i = 0; i < count; ++i) open |= (owners[i] ^ (kPlain | kAgain)) > first + i;
  return open == 0;
}

}  // namespace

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
    // A loop that stays at its elements tells nothing new.
    const Seen seen{&event.instruction, thread, event.base, pattern.hash()};
    if (std::exchange(seen_[reinterpret_cast<std::uintptr_t>(&event.instruction) / sizeof(Instruction) % seen_.size()],
                      seen) == seen)
      return;
    if (event.outside != 0) noteBeyond(event);
    if (event.performed == 0) return;
    const Store store{thread + std::countr_zero(event.performed), event.instruction.site()};
    if (event.instruction.op == Op::store) keepLowest(firstStore_, std::optional(store));

    const int shift = std::countr_zero(pattern.bytes());
    if (shift < all_.shadow_.load(std::memory_order_acquire)->grainShift) all_.splitGrains(shift);
    StripedLock::Holder holder(all_.lock_);
    LaneMask left = event.performed;
    if (plain && left == pattern.lanes()) {
      for (const AddressPattern::Run& run : pattern.runs()) {
        const auto self = static_cast<std::uint32_t>(thread + run.lane + 1);
        if (takeRun(holder, event.offset(run.lane), run, shift, self)) left &= ~(lowBits(run.count) << run.lane);
      }
    }
    forEachLane(left, [&](int lane) {
      const std::int64_t offset = event.offset(lane);
      const Shadow& shadow = lock(holder, offset);
      for (std::int64_t at = offset; at < offset + pattern.bytes(); at += 1 << shadow.grainShift) {
        take(shadow.owners.get()[at >> shadow.grainShift], at, thread + lane, plain);
      }
    });
  }

  void finish() override {
    all_.others_.merge(others_);
    all_.beyond_.merge(beyond_);
    all_.furthest_ = std::max(all_.furthest_, furthest_);
    keepLowest(all_.firstStore_, firstStore_);
  }

 private:
  using Seen = std::tuple<const Instruction*, std::int64_t, std::int64_t, Word>;

  const Shadow& lock(StripedLock::Holder& holder, std::int64_t offset) const {
    holder.moveTo(offset);
    return *all_.shadow_.load(std::memory_order_relaxed);
  }

  // The usual cases for a whole run of lanes. False if it has to go lane by lane.
  bool takeRun(StripedLock::Holder& holder, std::int64_t offset, AddressPattern::Run run, int shift,
               std::uint32_t self) {
    const int grains = run.sameAddress ? 1 : run.count;
    if (offset > others_.cutoff()) {
      const Shadow& shadow = *all_.shadow_.load(std::memory_order_acquire);
      if (shadow.grainShift == shift && allTaken(shadow.owners.get() + (offset >> shift), grains, self)) return true;
    }
    if (run.sameAddress || StripedLock::spansStripes(offset, grains << shift)) return false;
    const Shadow& shadow = lock(holder, offset);
    if (shadow.grainShift != shift) return false;
    std::uint32_t* owners = shadow.owners.get() + (offset >> shift);
    self |= kPlain;
    std::uint32_t foreign = 0;
    for (int i = 0; i < grains; ++i) foreign |= (owners[i] != 0) & (owners[i] != self + i);
    if (foreign != 0) return false;
    for (int i = 0; i < grains; ++i) owners[i] = self + i;
    return true;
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
  std::array<Seen, 16> seen_{};
  LowestPairs others_;
  LowestPairs beyond_;
  std::int64_t furthest_ = -1;
  std::optional<Store> firstStore_;
};

Coverage::Coverage(int allocation, bool reads, std::int64_t bytes, std::int64_t elementBytes)
    : allocation_(allocation), reads_(reads), bytes_(bytes), elementBytes_(elementBytes) {
  const int shift = std::countr_zero(static_cast<Word>(elementBytes) | 16);
  shadow_ = &shadows_.emplace_front(shift, zeroedArray<std::uint32_t>((bytes >> shift) + 1));
}

std::unique_ptr<Observer> Coverage::observer() { return std::make_unique<OnCore>(*this); }

void Coverage::splitGrains(int grainShift) {
  std::vector<std::unique_lock<StripedLock::Stripe>> locks;
  locks.reserve(lock_.stripes.size());
  for (StripedLock::Stripe& stripe : lock_.stripes) locks.emplace_back(stripe);
  const Shadow& coarse = shadows_.front();
  if (coarse.grainShift <= grainShift) return;
  const Shadow& fine = shadows_.emplace_front(grainShift, zeroedArray<std::uint32_t>((bytes_ >> grainShift) + 16));
  const int parts = 1 << (coarse.grainShift - grainShift);
  for (std::int64_t grain = 0; grain < bytes_ >> coarse.grainShift; ++grain) {
    if (const std::uint32_t word = coarse.owners.get()[grain])
      std::fill_n(fine.owners.get() + grain * parts, parts, word);
  }
  shadow_.store(&fine, std::memory_order_release);
}

void Coverage::mark(std::int64_t first, std::span<std::uint8_t> marks, Marks codes) const {
  const std::int64_t grains = elementBytes_ >> shadows_.front().grainShift;
  const std::uint32_t* words = shadows_.front().owners.get() + first * grains;
  if (grains == 1) {
    std::transform(words, words + marks.size(), marks.begin(), [codes](std::uint32_t word) -> std::uint8_t {
      return word == 0 ? 0 : word >= kAgain ? codes.again : codes.once;
    });
    return;
  }
  for (std::uint8_t& mark : marks) {
    const auto [least, most] = std::ranges::minmax(std::span(std::exchange(words, words + grains), grains));
    mark = most == 0 ? 0 : least == 0 ? codes.partly : most >= kAgain ? codes.again : codes.once;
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
    for (const std::uint32_t word : std::span(shadow.owners.get() + element * grains, grains)) {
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
