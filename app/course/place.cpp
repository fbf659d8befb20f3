#include "app/course/place.h"

#include <algorithm>

namespace gridlens {
namespace {

bool isBelow(Dim3 at, Dim3 size) { return at.x < size.x && at.y < size.y && at.z < size.z; }

std::optional<MapCell> cellAt(const Trace& trace, Point at) {
  MapCell cell{at, std::nullopt, 0};
  if (trace.records > 0) {
    forEachRecordRun(trace, [&](Count first, std::span<const Record> records) {
      if (cell.record) return;
      const auto found = std::ranges::find_if(records, [&](const Record& one) { return Point{one.x, one.y} == at; });
      if (found != records.end()) cell = {at, *found, first + (found - records.begin())};
    });
  }
  return cell.record || trace.scene.contains(at) ? std::optional(cell) : std::nullopt;
}

}  // namespace

MapCell cellOfRecord(const Trace& trace, Count number) {
  const Record record = trace.record(number);
  return {{record.x, record.y}, record, number};
}

std::optional<MapCell> findCell(const Trace& trace, const Place& place) {
  if (const auto* at = std::get_if<Point>(&place)) return cellAt(trace, *at);
  if (!isWithin(trace.scene, place)) return std::nullopt;
  if (const auto* index = std::get_if<IndexPlace>(&place)) return cellAt(trace, trace.scene.pixelOf(index->element));
  if (trace.threads == 0) return std::nullopt;
  const auto& [block, thread] = std::get<ThreadPlace>(place);
  const Count id = flatten(block, trace.grid) * trace.threadsPerBlock() + flatten(thread, trace.block);
  return cellOfRecord(trace, trace.firstRecordOf(id));
}

bool isWithin(const Scene& scene, const Place& place) {
  if (const auto* at = std::get_if<Point>(&place)) return scene.contains(*at);
  if (const auto* index = std::get_if<IndexPlace>(&place)) {
    return index->element >= 0 && scene.contains(scene.pixelOf(index->element));
  }
  const auto& [block, thread] = std::get<ThreadPlace>(place);
  return isBelow(block, scene.grid()) && isBelow(thread, scene.block);
}

}  // namespace gridlens
