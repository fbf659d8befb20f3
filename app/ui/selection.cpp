#include "app/ui/selection.h"

namespace gridlens {

Target sameTargetIn(const LaunchResult& other, const LaunchResult& own, const Focus& selected) {
  if (!selected.cell) return selected.target;
  const Point place = other.trace.shape().placeOf(own.trace.shape().coordinatesOf(*selected.cell));
  if (selected.target.kind != Target::Kind::thread) return {Target::Kind::cell, place, selected.target.which};
  // Several threads may share a place, and the same one is then the best match.
  const Count id = selected.target.at.x;
  const Count number = id < other.trace.threads ? other.trace.firstRecordOf(id) + selected.target.which : -1;
  const bool exists = number >= 0 && number < other.trace.firstRecordOf(id + 1);
  const std::optional<Record> record = exists ? other.record(number) : std::nullopt;
  return record && Point{record->x, record->y} == place ? selected.target : Target::cell(place);
}

}  // namespace gridlens
