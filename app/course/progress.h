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

// Of two versions, the later one holds.
struct DatedText {
  std::string text;
  Count time = 0;  // in milliseconds since 1970

  void set(std::string_view newText);

  friend bool operator==(const DatedText&, const DatedText&) = default;
};

constexpr std::size_t kLargestStepText = 200'000;

// Puzzles are remembered as the steps of this lesson, each by its number.
const Lesson& puzzleLesson();

// What a student has done so far.
struct Progress {
  std::map<std::string, std::set<std::size_t>> stepsDone;  // by a lesson's id, or the path of its file
  std::map<std::string, std::map<std::size_t, StepTries>> tries;
  std::map<std::string, std::map<std::size_t, DatedText>> texts;
  std::map<std::string, std::map<std::size_t, DatedText>> solvingTexts;  // the last with which each step was solved
  DatedText name;
  Count unnumberedPuzzles = 0;  // solved at first try, in a version that only counted them
  Count startedAfreshAt = 0;
  bool courseOffered = false;

  void markDone(const Lesson& lesson, std::size_t step);
  void markSolvedBy(const Lesson& lesson, std::size_t step, std::string_view text);
  // These two change nothing once the step is done. An answer that was given before is no new try.
  void noteAnswer(const Lesson& lesson, std::size_t step, std::string_view answer);
  void noteAnswerSeen(const Lesson& lesson, std::size_t step);
  // Throws BadInput if the text is larger than kLargestStepText, and keeps the one before.
  void keepText(const Lesson& lesson, std::size_t step, std::string_view text);
  void startAfresh();
  // Takes in what another window has saved. What either did before the other started afresh is dropped.
  void merge(const Progress& other);
  // Takes in all of it, however old it is.
  void add(const Progress& other);

  // Empty if the student has written none.
  std::string textAt(const Lesson& lesson, std::size_t step) const;
  // When that was written, or else when the student started afresh.
  Count timeOfText(const Lesson& lesson, std::size_t step) const;
  // The text that last solved the step, whatever the student has made of it since; or else their latest.
  std::string textToHandIn(const Lesson& lesson, std::size_t step) const;
  // The numbers of those that were answered.
  std::vector<std::size_t> puzzlesTried() const;
  Count puzzlesSolvedAtFirstTry() const;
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

// A file that the student has saved, which must be whole.
Progress readSavedProgress(const Path& file);
bool isProgressDamaged(const Path& file = progressFile());
// Copies the file to a name beside it that is not taken, and gives that name.
Path keepCopyOfProgress(const Path& file = progressFile());
void saveProgress(const Progress& progress, const Path& file = progressFile());

}  // namespace gridlens
