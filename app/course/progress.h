#pragma once

#include <set>

#include "app/course/lesson.h"

namespace gridlens {

// How a student came to a step's answer.
struct StepTries {
  Count count = 0;
  std::vector<std::string> answers;  // the last few, in order
  bool sawAnswer = false;

  friend bool operator==(const StepTries&, const StepTries&) = default;
};

// What a student has done so far.
struct Progress {
  std::map<std::string, std::set<std::size_t>> stepsDone;  // by a lesson's id, or the path of its file
  std::map<std::string, std::map<std::size_t, StepTries>> tries;
  Count puzzlesSolved = 0;
  bool courseOffered = false;

  void markDone(const Lesson& lesson, std::size_t step);
  // These two change nothing once the step is done.
  void noteAnswer(const Lesson& lesson, std::size_t step, std::string_view answer);
  void noteAnswerSeen(const Lesson& lesson, std::size_t step);
  // Takes in what another window has saved.
  void merge(const Progress& other);

  StepTries triesAt(const Lesson& lesson, std::size_t step) const;
  bool isDone(const Lesson& lesson, std::size_t step) const;
  std::size_t countDone(const Lesson& lesson) const;
  bool isFinished(const Lesson& lesson) const { return countDone(lesson) == lesson.steps.size(); }
  // The first step that is not done, or 0 in a finished lesson.
  std::size_t nextStep(const Lesson& lesson) const;

  friend bool operator==(const Progress&, const Progress&) = default;
};

Path progressFile();
// Of a damaged file, what stands before the damage. A file that cannot be read counts as no progress.
Progress loadProgress(const Path& file = progressFile());

// These throw BadInput.

bool isProgressDamaged(const Path& file = progressFile());
// Copies the file to a name beside it that is not taken, and gives that name.
Path keepCopyOfProgress(const Path& file = progressFile());
void saveProgress(const Progress& progress, const Path& file = progressFile());

}  // namespace gridlens
