#pragma once

// A lesson as data. docs/lessons.md describes the file that it is read from.

#include <algorithm>
#include <map>
#include <variant>

#include "app/base/language.h"
#include "app/course/place.h"
#include "app/model/code/exercise_code.h"
#include "app/model/code/variants.h"

namespace gridlens {

struct Quantity;

// An author's words in one language or several.
struct LessonText {
  std::map<std::string, std::string, std::less<>> byLanguage;

  bool empty() const { return byLanguage.empty(); }
  // Falls back on English, and then on any language.
  const std::string& in(const Language& language) const;
};

enum class LessonControl : std::uint8_t { size, input, pitch, block, grid, coords, guard, index, threshold, step };
GRIDLENS_NAMES(LessonControl, "size", "input", "pitch", "block", "grid", "coords", "guard", "index", "threshold",
               "step")

enum class LessonLabels : std::uint8_t { automatic, index, xy, thread, id, none };
GRIDLENS_NAMES(LessonLabels, "auto", "index", "xy", "thread", "id", "none")

// Type the value of each quantity.
struct PredictTask {
  std::vector<const Quantity*> quantities;
  std::optional<Place> about;
};

enum class CellKind : std::uint8_t { idleRight, idleBelow, stray, outOfBounds, missed, duplicate };
GRIDLENS_NAMES(CellKind, "idle-right", "idle-below", "stray", "out-of-bounds", "missed", "duplicate")

// Click one thread or pixel, or any of a kind.
struct ClickTask {
  std::variant<Place, CellKind> target;
};

// `correct` allows warnings, and `clean` does not.
enum class Goal : std::uint8_t { clean, correct, faulty, fail };
GRIDLENS_NAMES(Goal, "clean", "correct", "faulty", "fail")

struct QuantityLimit {
  const Quantity* quantity;
  Count bound;
};

// Change the scene, with the step's controls alone, until the launch meets the goal.
struct MakeTask {
  Goal goal = Goal::clean;
  std::vector<QuantityLimit> upperLimits;
  std::vector<QuantityLimit> lowerLimits;
  std::vector<FindingCode> with;  // findings and hints that it must have
  std::vector<FindingCode> without;
};

// Pick one of the author's options.
struct ChooseTask {
  std::vector<LessonText> options;
  std::size_t right = 0;
};

// Type any of the author's own answers.
struct AnswerTask {
  std::vector<std::string> accepted;  // at least one
};

// Complete a program, so that in every case it has no fault, does as the solution does, and keeps to the budget.
struct ExerciseTask {
  std::string name;  // of its file
  ExerciseCode code;
  std::vector<std::vector<std::string>> cases;  // the arguments of its main; at least one case
  std::string output;                           // a kernel's parameter whose buffer is compared; may be empty
  std::vector<QuantityLimit> upperLimits;       // for each launch
  std::vector<FindingCode> without;
  std::vector<LessonText> hints;
};

// For a scalar parameter of the step's kernel.
struct ArgumentSlider {
  std::string name;
  Count least = 0;
  Count most = 0;
};

struct LessonStep {
  LessonText title;
  LessonText text;
  LessonText question;
  LessonText hint;         // after a second wrong answer
  LessonText explanation;  // after the right one
  Scene scene;
  Path program;  // whose stored run takes the place of the views; the scene's macros pick its variant
  std::vector<std::string> views;
  std::vector<std::string> laterViews;  // those that join once the answer is out
  std::vector<LessonControl> controls;
  std::vector<ArgumentSlider> sliders;
  std::vector<CodeChoice> choices;       // those of the kernel or program that the student may change
  std::vector<const Quantity*> watched;  // shown with their values once the outcome is
  LessonLabels labels = LessonLabels::automatic;
  bool hidesAnswer = false;
  std::optional<Place> selection;
  std::optional<int> phase;  // where the views of a block start
  std::optional<int> line;
  std::variant<std::monostate, PredictTask, ClickTask, MakeTask, ChooseTask, AnswerTask, ExerciseTask> task;

  bool hasTask() const { return task.index() != 0; }
  const ExerciseTask* exercise() const { return std::get_if<ExerciseTask>(&task); }
  // What the student made has to be launched again to be seen.
  bool isOpenAtEachVisit() const { return exercise() || std::holds_alternative<MakeTask>(task); }
  bool hasControls() const { return !controls.empty() || !sliders.empty() || !choices.empty(); }
  bool offers(LessonControl control) const { return std::ranges::count(controls, control) > 0; }
};

struct Lesson {
  std::string id;
  Path file;  // empty for a lesson of the built-in course
  LessonText title;
  LessonText summary;
  std::vector<LessonStep> steps;  // at least one
};

}  // namespace gridlens
