#pragma once

// Where and when a GPU ran each block. Always measured: nothing in gridlens makes one up.

#include "app/model/scene.h"
#include "kernels/block_run.h"

namespace gridlens {

constexpr Count kMostScheduledBlocks = Count{1} << 20;

// Where measured numbers come from.
struct Origin {
  std::string device;
  bool shipped = false;  // recorded earlier and built into gridlens, not run on this machine
};

struct Schedule {
  Origin origin;
  Scene scene;
  Count multiprocessors = 0;
  std::vector<BlockRun> runs;  // in order of blockId, in nanoseconds from the first start

  std::vector<std::uint32_t> startOrder;  // blockIds; those that start on one tick keep their order
  std::vector<std::uint32_t> turns;       // for each block, its place in that order
  std::vector<std::uint16_t> slots;       // for each block, a row of its SM that is free while it runs
  Count mostOnOneSm = 0;
  Count mostAtOnce = 0;
  Count usedMultiprocessors = 0;
  Count nanoseconds = 0;
  std::size_t fingerprint = 0;  // tells two schedules apart

  Count lastStart() const { return runs[startOrder.back()].start; }
};

// Works out the second half of a Schedule from the GPU's raw clock readings.
Schedule makeSchedule(Origin origin, Scene scene, Count multiprocessors, std::vector<BlockRun> runs);

// Whether two scenes run the same threads through the same code, whatever their pixels and engines.
bool sameLaunch(const Scene& one, const Scene& other);

}  // namespace gridlens
