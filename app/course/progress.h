#pragma once

#include <set>

#include "app/course/lesson.h"

namespace gridlens {

// What a student has done so far.
struct Progress {
  std::map<std::string, std::set<std::size_t>> stepsDone;  // by a lesson's id, or the path of its file
  Count puzzlesSolved = 0;
  bool courseOffered = false;

  void markDone(const Lesson& lesson, std::size_t step);
  bool isDone(const Lesson& lesson, std::size_t step) const;
  std::size_t countDone(const Lesson& lesson) const;
  bool isFinished(const Lesson& lesson) const { return countDone(lesson) == lesson.steps.size(); }
  // The first step that is not done, or 0 in a finished lesson.
  std::size_t nextStep(const Lesson& lesson) const;

  friend bool operator==(const Progress&, const Progress&) = default;
};

Path progressFile();
// A missing or damaged file counts as no progress.
Progress loadProgress(const Path& file = progressFile());
// Throws BadInput.
void saveProgress(const Progress& progress, const Path& file = progressFile());

}  // namespace gridlens
