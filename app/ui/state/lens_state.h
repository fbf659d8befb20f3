#pragma once

#include "app/engine/probe.h"
#include "app/model/kernel/launch_occupancy.h"
#include "app/ui/toolkit/background_task.h"
#include "app/view/lenses/lens_plots.h"

namespace gridlens {

class Workspace;

// The lenses' part of the workspace. While no lens is on, it does no work.
class LensState {
 public:
  static constexpr const char* kTextbookSm = "threads=1536,blocks=8";

  // The lens that a lesson shows, or else the one that the user switched on.
  std::optional<Lens> shown(const Workspace& work) const;
  // Takes in finished tasks, and brings `current` and `pinned` up to date. Call it once in a frame.
  void refresh(Workspace& work);

  // What the occupancy lens goes by, and so do a lesson's marks.
  OccupancyBasis occupancyBasis(const Workspace& work, const Trace& trace) const;
  // A lesson speaks of its own SM and kernel.
  void forgetOccupancyChoices();

  // Plays the schedule's blocks in their order, at a speed of its own that lasts until it is over.
  void startReplay(Workspace& work);
  void startRecording(Workspace& work);
  void startMeasuring(Workspace& work);

  std::optional<Lens> chosen;
  LensData current;
  LensData pinned;  // for the scene in Compare
  Phrase failure;

  // What the user has put in place of the GPU at hand and its compiled kernel.
  std::optional<Multiprocessor> sm;
  std::optional<Count> registers;
  std::optional<Count> sharedBytes;
  std::string madeUpText = kTextbookSm;
  std::optional<GpuFacts> gpu;

  ProbeFactory makeProbe = makeCudaProbe;
  BackgroundTask<Schedule> recording;
  BackgroundTask<Measurement> measuring;

  const WarpMap warpMap{current};
  const ScheduleMap scheduleMap{current};
  const SectorStrip sectorStrip{current};

 private:
  struct Counting {
    std::size_t serial = 0;
    BackgroundTask<WarpAnalysis> task;
  };

  struct ReplaySpeed {
    Count own;
    Count before;
  };

  void countWarps(Workspace& work, const std::shared_ptr<const LaunchResult>& result, Counting& counting,
                  LensData& data);
  void refreshWarps(Workspace& work);
  void refreshOccupancy(Workspace& work);
  void refreshRecordings(Lens lens, const Scene& scene);
  void refreshReplay(Workspace& work);
  template <class Value>
  void collect(BackgroundTask<Value>& task, std::shared_ptr<const Value>& into);

  Counting countingCurrent_;
  Counting countingPinned_;
  std::size_t gpuAskedAbout_ = 0;
  std::optional<ReplaySpeed> replaySpeed_;
  std::shared_ptr<const Schedule> ownSchedule_;
  std::shared_ptr<const Measurement> ownMeasurement_;
};

}  // namespace gridlens
