#pragma once

#include <variant>

#include "app/model/trace.h"

namespace gridlens {

struct ThreadPlace {
  Dim3 block;
  Dim3 thread;
};

struct IndexPlace {
  Count element;
};

// How a lesson points at something: by its (x, y), its blockIdx and threadIdx, or its index in the buffers.
using Place = std::variant<Point, ThreadPlace, IndexPlace>;

// A cell of the coverage map and a thread there. A missed pixel may have no thread.
struct MapCell {
  Point at;
  std::optional<Record> record;
  Count recordNumber = 0;
};

// Nothing if the launch has no such thread, or neither a pixel nor a thread at that place.
std::optional<MapCell> findCell(const Trace& trace, const Place& place);
MapCell cellOfRecord(const Trace& trace, Count number);

// Whether the scene has this place, as far as can be told without a launch.
bool isWithin(const Scene& scene, const Place& place);

}  // namespace gridlens
