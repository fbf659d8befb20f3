#include "app/base/lowest_pairs.h"

#include <algorithm>
#include <utility>

namespace gridlens {
namespace {

constexpr std::size_t kMostKept = std::size_t{1} << 19;
constexpr std::size_t kRecent = 4093;

}  // namespace

void LowestPairs::keep(Pair pair) {
  if (recent_.empty()) recent_.assign(kRecent, {UINT64_MAX});
  if (std::exchange(recent_[pair.key % kRecent], pair) == pair) return;
  pairs_.push_back(pair);
  if (pairs_.size() >= 2 * kMostKept) sort();
}

void LowestPairs::merge(const LowestPairs& other) {
  cutoff_ = std::min(cutoff_, other.cutoff_);
  pairs_.insert(pairs_.end(), other.pairs_.begin(), other.pairs_.end());
  std::erase_if(pairs_, [&](Pair pair) { return pair >= cutoff_; });
}

void LowestPairs::sort() {
  std::ranges::sort(pairs_, {}, &Pair::key);
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
  if (pairs_.size() <= kMostKept) return;
  cutoff_ = pairs_[kMostKept];
  pairs_.resize(kMostKept);
}

std::span<const LowestPairs::Pair> LowestPairs::between(std::int64_t first, std::int64_t end) const {
  return {std::ranges::lower_bound(pairs_, pairOf(first, 0)), std::ranges::lower_bound(pairs_, pairOf(end, 0))};
}

}  // namespace gridlens
