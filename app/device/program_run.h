#pragma once

// What a device has done for its host.

#include "app/base/task.h"
#include "app/checks/analysis.h"
#include "app/device/stream_timeline.h"
#include "app/model/cost/launch_cost.h"
#include "app/model/warps.h"

namespace gridlens {

// A launch's code and arguments, and the memory that it used, as it was before.
struct LaunchInput;

// One entry of the timeline. Repeats share that of the first.
struct Step {
  enum class Kind : std::uint8_t { allocation, release, copyIn, copyOut, copy, fill, launch };

  Kind kind;
  FileLine place;
  std::string name;  // of the kernel, or of the buffer as the program calls it
  Count bytes = 0;   // for a launch, of dynamic shared memory
  Count times = 1;

  // The rest is for launches.
  std::optional<std::size_t> launch;  // counted from 1
  Scene scene;                        // with its grid and block
  WarpAnalysis figures;               // without the kinds
  std::optional<WarpCosts> costs;
  std::optional<LaunchCost> cost;  // of its first time, unless that was refused or cut short
  // Null unless the options asked for it, or once the inputs have taken a quarter of the machine's memory.
  std::shared_ptr<const LaunchInput> input;
};

struct ProgramRun {
  std::vector<Step> timeline;
  StreamTimeline streams;
  std::vector<Finding> findings;  // worst first, once the program has ended
  std::vector<Finding> hints;
  std::vector<Phrase> notes;
  std::string output;           // the first megabyte of both streams, if they are captured
  Phrase progress;              // of the launch that a long run is waiting for; otherwise empty
  std::optional<int> exitCode;  // none while it runs, or if a signal ended it

  // `--launch N` is the Nth of these.
  std::vector<const Step*> launches() const;
  bool passes() const;
};

// Elements in a row, by the name of a Trace's buffer. One that does not divide the buffer is ignored.
using RowLengths = std::map<std::string, Count, std::less<>>;

// Runs a launch on a copy of its input; no host code runs. Start from the step's scene, and change its block, grid or
// grid rule, shared bytes, or its checks' `output` and `reads`. The trace has the coverage of every buffer, and its
// scene has the size of the output. Bound to an input, this is a Launcher for findFix.
Task<Trace> launchAgain(std::shared_ptr<const LaunchInput> input, Scene scene, RowLengths rows, std::stop_token stop);

}  // namespace gridlens
