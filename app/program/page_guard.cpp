#include "app/program/page_guard.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace gridlens {
namespace {

// The system allows a process only so many differently protected pieces.
constexpr std::size_t kMostRuns = 16384;

}  // namespace

PageGuard::Level PageGuard::levelAt(Word address) const { return std::prev(levels_.upper_bound(address))->second; }

void PageGuard::change(Word first, Word end, const std::function<Level(Level)>& wanted) {
  if (first >= end) return;
  for (const Word edge : {first, end}) levels_.emplace(edge, levelAt(edge));
  for (auto run = levels_.find(first); run->first < end; ++run) {
    const Level level = wanted(run->second);
    if (std::exchange(run->second, level) != level) protect_(run->first, std::next(run)->first, level);
  }
  for (auto run = levels_.find(first); run != levels_.end() && run->first <= end;) {
    run = run != levels_.begin() && std::prev(run)->second == run->second ? levels_.erase(run) : std::next(run);
  }
}

void PageGuard::raise(Word begin, Word end, Level level, bool ownsPages) {
  if (levels_.size() > kMostRuns) return;
  change(ownsPages ? pageOf(begin) : pageAfter(begin), ownsPages ? pageAfter(end) : pageOf(end),
         [&](Level now) { return std::max(now, level); });
}

void PageGuard::lower(Word begin, Word end, Level level) {
  change(pageOf(begin), pageAfter(end), [&](Level now) { return std::min(now, level); });
}

void PageGuard::lifted(Word begin, Word end, const std::function<void()>& use) {
  std::vector<std::tuple<Word, Word, Level>> guarded;
  for (auto run = std::prev(levels_.upper_bound(begin)); run != levels_.end() && run->first < end; ++run) {
    if (run->second != Level::open) guarded.emplace_back(run->first, std::next(run)->first, run->second);
  }
  for (const auto& [first, last, level] : guarded) protect_(first, last, Level::open);
  use();
  for (const auto& [first, last, level] : guarded) protect_(first, last, level);
}

}  // namespace gridlens
