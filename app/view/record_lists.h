#pragma once

#include <optional>

#include "app/view/pyramid.h"

namespace gridlens {

// For each place (a cell or an element), the records that belong to it, in order. Each list is a ring entered at its
// last record, so a launch without duplicates never touches the links.
class RecordLists {
 public:
  RecordLists() = default;
  RecordLists(Count places, Count records)
      : last_(zeroedArray<std::uint32_t>(places)), next_(zeroedArray<std::uint32_t>(records + 1)) {}

  void append(Count place, Count record) {
    std::uint32_t& last = last_.get()[place];
    const auto added = static_cast<std::uint32_t>(record + 1);
    if (last != 0) {
      next_.get()[added] = after(last);
      next_.get()[last] = added;
    }
    last = added;
  }

  std::optional<Count> first(Count place) const {
    const std::uint32_t last = last_.get()[place];
    return last == 0 ? std::nullopt : std::optional<Count>(after(last) - 1);
  }

  // Calls visit(record) until it returns false.
  template <class Visit>
  void forEach(Count place, Visit visit) const {
    const std::uint32_t last = last_.get()[place];
    if (last == 0) return;
    std::uint32_t entry = after(last);
    while (visit(Count{entry} - 1) && entry != last) entry = after(entry);
  }

  Count count(Count place, Count most = INT64_MAX) const {
    Count found = 0;
    forEach(place, [&](Count) { return ++found < most; });
    return found;
  }

 private:
  std::uint32_t after(std::uint32_t entry) const { return next_.get()[entry] != 0 ? next_.get()[entry] : entry; }

  // Both hold a record's number plus one, and 0 for none.
  std::shared_ptr<std::uint32_t> last_;
  std::shared_ptr<std::uint32_t> next_;
};

}  // namespace gridlens
