#pragma once

// The launches that the views of cost show, whether they come from scenes or from a whole program.

#include "app/view/launch_result.h"

namespace gridlens {

struct LaunchCost;
struct ProgramRun;

// In microseconds from the start of a run.
struct TimeRange {
  double from = 0;
  double to = 0;

  double length() const { return to - from; }
};

// Where the user is in a whole program. Launches count from 1, and 0 is none.
struct RunPosition {
  std::shared_ptr<const ProgramRun> run;
  std::size_t launch = 0;
  std::size_t rival = 0;  // to set beside it; its neighbour unless told
  bool isWhatIf = false;  // the launch on screen is no longer as it ran
};

struct CostedLaunch {
  std::size_t number = 0;  // in the run, if it is of one
  std::string_view kernel;
  const LaunchCost* cost = nullptr;
  Dim3 grid, block;
  Phrase detail;  // what tells it from another of the same kernel
  Phrase measuredOn;

  Phrase label() const;
};

// Refers to its arguments.
struct CostSubject {
  CostSubject(const LaunchResult& result, const LaunchResult* other, const RunPosition& position,
              std::optional<TimeRange> shownTimes);

  const CostedLaunch* chosen() const { return chosenAt ? &launches[*chosenAt] : nullptr; }
  const CostedLaunch* rival() const { return rivalAt ? &launches[*rivalAt] : nullptr; }

  const Trace& shown;
  const ProgramRun* run;
  std::optional<TimeRange> times;  // that the timeline is zoomed to
  std::vector<CostedLaunch> launches;
  std::optional<std::size_t> chosenAt, rivalAt;

 private:
  std::optional<std::size_t> find(std::size_t number) const;
  std::optional<std::size_t> add(const Trace& trace, const Phrase& detail);
};

}  // namespace gridlens
