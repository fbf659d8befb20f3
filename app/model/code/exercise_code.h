#pragma once

// An exercise's file is a whole program whose solved parts are marked:
//
//   #ifdef SOLUTION
//     c[i] = a[i] + b[i];
//   #else
//     // what the student starts with; this branch may be left out
//   #endif

#include "app/model/code/program.h"

namespace gridlens {

// What the solution does with one case's arguments.
struct ExpectedRun {
  std::string printed;
  int exitCode = 0;
  bool launches = false;
  std::string output;  // the bytes of the buffer that is compared; empty if none is

  friend bool operator==(const ExpectedRun&, const ExpectedRun&) = default;
};

// It has the solution, or in a published file what that does.
struct ExerciseCode {
  std::string start;
  std::string solution;  // each line stays where the file has it
  std::vector<std::string> solvedParts;
  std::vector<ExpectedRun> expected;

  friend bool operator==(const ExerciseCode&, const ExerciseCode&) = default;
};

// Throws BadInput that names the line.
ExerciseCode splitExercise(const SourceFile& source);

}  // namespace gridlens
