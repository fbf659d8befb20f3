#pragma once

#include "app/view/launch_layout.h"
#include "app/view/palette.h"
#include "app/view/pictures.h"
#include "app/view/record_lists.h"

namespace gridlens {

// The axis of blockIdx that all threads in a column of the map share, and likewise in a row; null if there is none.
struct BlockAxes {
  std::uint32_t Dim3::* ofColumns = nullptr;
  std::uint32_t Dim3::* ofRows = nullptr;
};

// A Trace sorted by place, so that a view finds any cell's state and threads without a search.
struct Maps {
  MapLayout layout;  // of the coverage map
  BlockAxes blockAxes;
  Pyramid coverage;  // Looks by cell: the image and the launch that overhangs it
  Pyramid memory;    // Looks in one row: the buffer and the writes past its end
  Pyramid threads;   // Looks of the launch map, packed
  Pictures pictures;
  RecordLists owners;   // by cell of the coverage map: the records with that (x, y)
  RecordLists writers;  // by element of the memory strip
  LaunchLayout launch;
  static constexpr Count kRecordsPerBatch = 4096;
  std::vector<std::array<std::uint16_t, kThreadStates>> statesPerBatch;  // lets a filter skip whole batches
  Count beyondMap = 0;          // records whose (x, y) lies too far out to draw
  Count beyondMemory = 0;       // writes likewise
  Count outOfBoundsOffMap = 0;  // threads that left a buffer and have no cell on the map

  bool onMap(Point place) const { return layout.cellOf(place).has_value(); }
  // Its place in `owners`.
  Count numberOf(Point cell) const { return cell.y * coverage.width() + cell.x; }
};

// `trace` must outlive the task.
Task<Maps> makeMaps(const Trace& trace, std::stop_token stop);

Look lookOf(ThreadState state);

}  // namespace gridlens
