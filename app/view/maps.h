#pragma once

#include "app/model/kernel/idle_places.h"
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

struct CoverageChart {
  Pyramid looks;                      // by cell: the image and the launch that overhangs it
  std::array<Count, kLooks> cells{};  // of each look
  BlockAxes blockAxes;
  std::vector<Count> blockOfColumn;  // on that axis; -1 where no thread stands
  std::vector<Count> blockOfRow;
  Count beyondMap = 0;          // records whose (x, y) lies too far out to draw
  Count outOfBoundsOffMap = 0;  // threads that left a buffer and have no cell on the map
  Count idleOnMap = 0;          // with the helpers that stand there like them
  Count idleOffMap = 0;
  // The owners of every `latticeStep`th cell of every such row, where Maps::owners is not made at once.
  RecordLists lattice;
  Count latticeStep = 0;

  Count cellsOf(Look look) const { return cells.at(static_cast<std::size_t>(look)); }
};

struct MemoryChart {
  Pyramid looks;  // in one row: the buffer and the writes past its end
  Count beyondStrip = 0;
};

struct ThreadChart {
  static constexpr Count kRecordsPerBatch = 4096;

  Pyramid looks;                                                         // of the launch map, packed
  std::vector<std::array<std::uint16_t, kThreadStates>> statesPerBatch;  // lets a filter skip whole batches
};

// A Trace sorted by place, so that a view finds any cell's state and threads without a search. Each chart is made when
// it is first asked for, which may throw EngineFailure, unless chartAll has made them.
class Maps {
 public:
  // `trace` must outlive it.
  explicit Maps(const Trace& trace);
  Task<Done> chartAll(std::stop_token stop);

  const CoverageChart& coverage() const;
  const MemoryChart& memory() const;
  const ThreadChart& threads() const;
  const Pictures& pictures() const;

  bool onMap(Point place) const { return layout.cellOf(place).has_value(); }
  // Its place in `owners`.
  Count numberOf(Point cell) const { return cell.y * layout.size().x + cell.x; }
  // For a plot of the whole map, whose patches start on the lattice.
  std::optional<Count> firstOwner(Point cell) const;

  const std::optional<IdlePlaces> idlePlaces;
  const MapLayout layout;  // of the coverage map
  const LaunchLayout launch;
  const Count memoryLength;
  PlaceLists owners;   // by cell of the coverage map: the records with that (x, y)
  PlaceLists writers;  // by element of the memory strip

 private:
  enum class ChartKind : std::uint8_t { coverage, memory, threads, pictures };

  template <class Visit>
  Task<Done> forEachStanding(Visit visit, std::stop_token stop) const;
  template <class Visit>
  Task<Done> forEachWrite(Visit visit, std::stop_token stop) const;
  Task<CoverageChart> chartCoverage(Count latticeStep, std::stop_token stop) const;
  Task<MemoryChart> chartMemory(RecordLists* lists, std::stop_token stop) const;
  Task<ThreadChart> chartThreads(std::stop_token stop) const;
  Task<Done> chartPart(ChartKind part, std::stop_token stop);

  const Trace& trace_;
  OnDemand<CoverageChart> coverage_;
  OnDemand<MemoryChart> memory_;
  OnDemand<ThreadChart> threads_;
  OnDemand<Pictures> pictures_;
};

Look lookOf(ThreadState state);

}  // namespace gridlens
