#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace gridlens {

// The standard fixes mt19937's numbers, but not what distributions and std::shuffle make of them.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}
  std::uint32_t between(std::size_t low, std::size_t high) {
    return static_cast<std::uint32_t>(low + engine_() % (high - low + 1));
  }
  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t i = items.size() - 1; i > 0; --i) std::swap(items[i], items[between(0, i)]);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace gridlens
