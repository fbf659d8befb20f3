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

#include "app/device/program_run.h"
#include "app/program/build.h"

namespace gridlens {

inline constexpr std::size_t kMostCaptured = 1 << 20;

struct RunOptions {
  std::vector<std::string> arguments;
  Scene scene;                   // for its arch and its checks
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

}  // namespace gridlens
