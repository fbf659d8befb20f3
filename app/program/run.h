#pragma once

// A user's whole program: its main runs in a child process, and this process is its GPU. This header and build.h are
// all that the command line and the window need:
//
//   const Executable built = buildProgram({"blur.cu", "-O2"}, scene.arch, stop);
//   const ProgramRun run = co_await runProgram(built, {.scene = scene, .keepsInputs = true}, stop);
//   const Step& step = *run.launches().front();
//   const Trace trace = co_await launchAgain(step.input, step.scene, {}, stop);
//
// Call runProgram only when the user has asked for it by name.

#include "app/base/task.h"
#include "app/model/analysis.h"
#include "app/model/warps.h"
#include "app/program/build.h"

namespace gridlens {

struct FileLine {
  Path file;
  int line = 0;  // 0 if it is not known

  // "blur.cu:12"
  Phrase text() const;
  friend auto operator<=>(const FileLine&, const FileLine&) = default;
};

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
  Scene scene;           // with its grid and block
  WarpAnalysis figures;  // without the kinds
  std::optional<WarpCosts> costs;
  // Null unless RunOptions asked for it, or once the inputs have taken a quarter of the machine's memory.
  std::shared_ptr<const LaunchInput> input;
};

struct ProgramRun {
  std::vector<Step> timeline;
  std::vector<Finding> findings;  // worst first, once the program has ended
  std::vector<Finding> hints;
  std::vector<Phrase> notes;
  std::string output;           // the first megabyte of both streams, if they are captured
  std::optional<int> exitCode;  // none while it runs, or if a signal ended it

  // `--launch N` is the Nth of these.
  std::vector<const Step*> launches() const;
  bool passes() const;
};

struct RunOptions {
  std::vector<std::string> arguments;
  Scene scene;                   // for its arch, and what its kernel says of checks and of the time limit
  bool capturesOutput = false;   // and gives the program `input`; otherwise it has this process's streams
  bool keepsInputs = false;      // of every launch
  std::size_t keepsInputOf = 0;  // or of one, counted from 1
  // Called between slices of the task, when there is more to see.
  std::function<void(const ProgramRun&)> onChange;
  std::string input;
};

// A stop, or the end of the task or of the thread that started it, ends the program. Throws BadInput if the program
// needs what gridlens cannot run, Error if the machine fails, or Cancelled.
Task<ProgramRun> runProgram(Executable executable, RunOptions options, std::stop_token stop);

// Elements in a row, by the name of a Trace's buffer. One that does not divide the buffer is ignored.
using RowLengths = std::map<std::string, Count, std::less<>>;

// Runs a launch on a copy of its input; no host code runs. Start from the step's scene, and change its block, grid or
// grid rule, shared bytes, or its kernel's `output` and `reads`. The trace has the coverage of every buffer, and its
// scene has the size of the output. Bound to an input, this is a Launcher for findFix.
Task<Trace> launchAgain(std::shared_ptr<const LaunchInput> input, Scene scene, RowLengths rows, std::stop_token stop);

}  // namespace gridlens
