#pragma once

#include "app/view/launch_layout.h"
#include "app/view/palette.h"
#include "app/view/pictures.h"
#include "app/view/record_lists.h"

namespace gridlens {

// A Trace sorted by place, so that a view finds any cell's state and threads without a search.
struct Maps {
  Pyramid coverage;  // Looks in pixel space: the image and the launch that overhangs it
  Pyramid memory;    // Looks in one row: the buffer and the writes past its end
  Pyramid threads;   // Looks of the launch map, packed
  Pictures pictures;
  RecordLists owners;   // by cell of the coverage map: the records with that (x, y)
  RecordLists writers;  // by element of the memory strip
  LaunchLayout launch;
  static constexpr Count kRecordsPerBatch = 4096;
  std::vector<std::array<std::uint16_t, kThreadStates>> statesPerBatch;  // lets a filter skip whole batches
  Count beyondMap = 0;     // records whose (x, y) lies too far out to draw
  Count beyondMemory = 0;  // writes likewise

  bool onMap(Point at) const { return at.x >= 0 && at.y >= 0 && at.x < coverage.width() && at.y < coverage.height(); }
  Count placeOf(Point at) const { return at.y * coverage.width() + at.x; }
};

Maps makeMaps(const Trace& trace, const std::stop_token& stop);

Look lookOf(ThreadState state);

}  // namespace gridlens
