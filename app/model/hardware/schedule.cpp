#include "app/model/hardware/schedule.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>

namespace gridlens {

Schedule makeSchedule(Origin origin, Scene scene, Count multiprocessors, std::vector<BlockRun> runs) {
  Schedule schedule{std::move(origin), std::move(scene), multiprocessors, std::move(runs)};
  if (schedule.runs.empty()) return schedule;
  const Count zero = std::ranges::min(schedule.runs, {}, &BlockRun::start).start;
  for (BlockRun& run : schedule.runs) run = {run.sm, run.start - zero, run.end - zero};

  schedule.startOrder.resize(schedule.runs.size());
  std::iota(schedule.startOrder.begin(), schedule.startOrder.end(), 0U);
  std::ranges::stable_sort(schedule.startOrder, {}, [&](std::uint32_t block) { return schedule.runs[block].start; });

  schedule.slots.resize(schedule.runs.size());
  schedule.turns.resize(schedule.runs.size());
  std::uint32_t turn = 0;
  std::map<Count, std::vector<Count>> busyUntil;
  std::priority_queue<Count, std::vector<Count>, std::greater<>> running;
  for (const std::uint32_t block : schedule.startOrder) {
    const BlockRun& run = schedule.runs[block];
    schedule.turns[block] = turn++;
    schedule.fingerprint = (schedule.fingerprint * 1000003 + run.end) * 1009 + run.sm;
    std::vector<Count>& slots = busyUntil[run.sm];
    auto slot = std::ranges::find_if(slots, [&](Count until) { return until <= run.start; });
    if (slot == slots.end()) slot = slots.emplace(slot);
    *slot = run.end;
    schedule.slots[block] = static_cast<std::uint16_t>(slot - slots.begin());
    while (!running.empty() && running.top() <= run.start) running.pop();
    running.push(run.end);
    schedule.mostOnOneSm = std::max<Count>(schedule.mostOnOneSm, std::ssize(slots));
    schedule.mostAtOnce = std::max<Count>(schedule.mostAtOnce, std::ssize(running));
    schedule.nanoseconds = std::max(schedule.nanoseconds, run.end);
  }
  schedule.usedMultiprocessors = std::ssize(busyUntil);
  // CUDA allows gaps in the numbering of SMs.
  schedule.multiprocessors = std::max(multiprocessors, busyUntil.rbegin()->first + 1);
  return schedule;
}

bool sameLaunch(const Scene& one, const Scene& other) {
  const auto launchOf = [](const Scene& scene) {
    return std::tuple(scene.width, scene.height, scene.depth, scene.pitch(), scene.block, scene.grid(), scene.coords,
                      scene.guard, scene.index);
  };
  return launchOf(one) == launchOf(other);
}

}  // namespace gridlens
