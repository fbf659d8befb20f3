#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gridlens {

// A set of (place, number) pairs in bounded memory: when there are too many, it keeps those at the lowest places.
class LowestPairs {
 public:
  struct Pair {
    std::uint64_t key;

    std::int64_t place() const { return static_cast<std::int64_t>(key >> kNumberBits); }
    std::int64_t number() const { return static_cast<std::int64_t>(key & ((1 << kNumberBits) - 1)); }
    friend auto operator<=>(const Pair&, const Pair&) = default;
  };

  // A place has up to 35 bits, and a number up to 28.
  void add(std::int64_t place, std::int64_t number) {
    if (const Pair pair = pairOf(place, number); pair < cutoff_) keep(pair);
  }
  void merge(const LowestPairs& other);
  // Call this before the rest.
  void sort();

  std::span<const Pair> all() const { return pairs_; }
  std::span<const Pair> between(std::int64_t first, std::int64_t end) const;
  // No pair before this place was dropped, and none after it is kept.
  std::int64_t cutoff() const { return cutoff_.place(); }

 private:
  static constexpr int kNumberBits = 28;
  static Pair pairOf(std::int64_t place, std::int64_t number) {
    return {static_cast<std::uint64_t>(place) << kNumberBits | static_cast<std::uint64_t>(number)};
  }
  void keep(Pair pair);

  std::vector<Pair> pairs_;
  std::vector<Pair> recent_;  // spares sorting the repeats of a loop
  Pair cutoff_{UINT64_MAX};
};

}  // namespace gridlens
