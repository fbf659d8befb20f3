#pragma once

// Checks a student's program against an exercise's solution. Both run in a sandbox.

#include "app/course/lesson.h"
#include "app/program/run.h"

namespace gridlens {

// Where programs are built and run: in this process, or in the page's worker, which keeps only the last one built.
struct ProgramRunner {
  // The file's folder is its sandbox.
  std::function<Task<Executable>(Path file, std::string arch, std::stop_token)> build;
  std::function<Task<ProgramRun>(Executable, RunOptions, std::stop_token)> run;
};

// Inline, so that the page's window, which has no compiler, does not link one.
inline ProgramRunner runnerInThisProcess() {
  return {[](Path file, std::string arch, std::stop_token stop) -> Task<Executable> {
            co_return buildProgram({utf8(file)}, arch, stop, file.parent_path());
          },
          runProgram};
}

// The first case that fails, or else the first of all.
struct CheckedRun {
  std::size_t caseNumber = 0;  // from 0
  ProgramRun run;              // with what the exercise objects to among its faults
  bool passes = false;
  std::vector<ExpectedRun> expected;        // of every case, to be kept for the next check; empty if not needed yet
  std::optional<std::size_t> outputLaunch;  // whose output is compared, counted from 1
};

// The step's task must be an exercise. Both throw as buildProgram and runProgram do, and BadInput if the solution does
// not pass its own exercise.
Task<std::vector<ExpectedRun>> runSolution(LessonStep step, ProgramRunner runner, std::stop_token stop);
// `student` must be what the runner has built last. `onChange` hears of each run as it goes.
Task<CheckedRun> checkExercise(LessonStep step, Executable student, ProgramRunner runner,
                               std::function<void(const ProgramRun&)> onChange, std::stop_token stop);

// launchAgain, with the output beside these bytes of the solution's.
Task<Trace> launchBesideSolution(std::shared_ptr<const LaunchInput> input, Scene scene, RowLengths rows,
                                 std::string expected, std::stop_token stop);

// The exercise's code with the built-in course's comments in this language.
std::string inLanguage(std::string_view code, const Lesson& lesson, const Language& language);
// "It fails with the arguments 70 45."
Phrase verdictOf(const ExerciseTask& task, const CheckedRun& checked);
// "70 45", or a phrase that says that there are none.
Phrase argumentsOf(const ExerciseTask& task, std::size_t caseNumber);

}  // namespace gridlens
