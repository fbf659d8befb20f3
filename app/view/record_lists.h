#pragma once

#include <array>
#include <functional>
#include <optional>

#include "app/base/lowest_pairs.h"
#include "app/base/on_demand.h"
#include "app/base/zeroed.h"
#include "app/model/image.h"

namespace gridlens {

// For each place (a cell or an element), the records that belong to it, in order. Memory follows the places: where
// too many records share them, the later places list only their first.
class RecordLists {
 public:
  RecordLists() = default;
  // From the place `listed` on, the caller knows of only the first.
  RecordLists(Count places, Count listed) : first_(zeroedArray<std::uint32_t>(places)), listed_(listed) {}

  void add(Count place, Count record) {
    std::uint32_t& first = first_.get()[place];
    const auto added = static_cast<std::uint32_t>(record + 1);
    if (first != 0 && first != added) others_.add(place, std::max(first, added) - 1);
    if (first == 0 || added < first) first = added;
  }
  // After the last add().
  void finish() { others_.sort(); }

  std::optional<Count> first(Count place) const {
    const std::uint32_t first = first_.get()[place];
    return first == 0 ? std::nullopt : std::optional<Count>(first - 1);
  }
  bool isComplete(Count place) const { return place < std::min(listed_, others_.cutoff()) || !first(place); }

  // Calls visit(record) until it returns false.
  template <class Visit>
  void forEach(Count place, Visit visit) const {
    if (!first(place) || !visit(*first(place))) return;
    for (const LowestPairs::Pair other : others_.between(place, place + 1)) {
      if (!visit(other.number())) return;
    }
  }

 private:
  std::shared_ptr<std::uint32_t> first_;  // a record's number plus one, and 0 for none
  LowestPairs others_;
  Count listed_ = 0;
};

// The lists of all places. Unless they are handed over whole, each band of places is listed when it is first asked
// about, so that a figure of one corner does not pay for the rest.
class PlaceLists {
 public:
  using Add = std::function<void(Count place, Count record)>;

  // `scan` goes through all records.
  PlaceLists(Count places, Count listed, std::function<void(const Add&)> scan)
      : listed_(listed), scan_(std::move(scan)) {
    while (places > kBands << shift_) ++shift_;
    bandLength_ = std::min(places, Count{1} << shift_);
  }
  void adopt(RecordLists whole) {
    shift_ = kWholeShift;
    bands_.front().set(std::move(whole));
  }

  std::optional<Count> first(Count place) const { return bandOf(place).first(within(place)); }
  bool isComplete(Count place) const { return bandOf(place).isComplete(within(place)); }
  template <class Visit>
  void forEach(Count place, Visit visit) const {
    bandOf(place).forEach(within(place), visit);
  }

 private:
  static constexpr Count kBands = 4;
  static constexpr int kWholeShift = 62;

  Count within(Count place) const { return place & ((Count{1} << shift_) - 1); }
  const RecordLists& bandOf(Count place) const {
    return bands_[place >> shift_].get([&] {
      RecordLists lists(bandLength_, listed_ - (place - within(place)));
      scan_([&](Count other, Count record) {
        if (other >> shift_ == place >> shift_) lists.add(within(other), record);
      });
      lists.finish();
      return lists;
    });
  }

  Count listed_;
  std::function<void(const Add&)> scan_;
  int shift_ = 22;
  Count bandLength_ = 0;
  std::array<OnDemand<RecordLists>, kBands> bands_;
};

}  // namespace gridlens
