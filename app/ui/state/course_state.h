#pragma once

// Where the student is in the course, and how they move through it. It knows nothing of ImGui.

#include "app/course/progress.h"
#include "app/course/puzzle.h"
#include "app/ui/state/history.h"
#include "app/view/draw_context.h"

namespace gridlens {

class Workspace;
struct ExerciseVerdict;
struct Restriction;
struct WindowRequest;

// ImGui learns the new height of a scrolling area one frame late.
constexpr int kFramesToScroll = 3;

struct ExerciseAttempt {
  std::string text;                     // in the editor
  std::optional<std::string> keptText;  // in the student's progress, when that was last seen; none at first
  bool isInEditor = false;              // not if its file could not be written
  const Language* startsIn = nullptr;   // while the text is the starting code, the language of its comments
  std::shared_ptr<const ExerciseVerdict> judged;
  std::size_t hintsShown = 0;
  double fileReadAt = 0;  // in seconds
};

// One visit to a step.
struct Attempt {
  enum class State : std::uint8_t { open, solved, shown };

  State state = State::open;
  std::vector<std::string> typed;
  std::optional<std::size_t> fieldToFocus;
  std::set<std::size_t> ruledOut;  // options
  std::optional<Target> judgedTarget;
  std::string judgedChanges;  // to the step's scene
  Phrase hint;
  int misses = 0;         // wrong answers, or hints asked for
  bool launched = false;  // the step's own launch has come back
  bool hasLaterViews = false;
  bool wasDone = false;  // at an earlier visit
  int framesToScroll = 0;
  ExerciseAttempt exercise;
  std::optional<std::pair<FindingCode, std::vector<int>>> chosenFinding;  // of a stored run, with its lines
  mutable std::optional<std::pair<CompileOptions, StoredRun>> lastRun;    // kept by shownRun
};

struct LessonState {
  Lesson lesson;
  std::size_t position = 0;
  Attempt attempt;

  const LessonStep& step() const { return lesson.steps[position]; }
  bool awaitsAnswer() const { return step().hasTask() && attempt.state == Attempt::State::open; }
};

struct PuzzleState {
  Puzzle puzzle;
  std::string typedNumber;
  std::set<std::size_t> ruledOut;
  Phrase hint;
  bool solved = false;
};

struct CourseState {
  Progress progress = loadProgress();
  std::filesystem::file_time_type progressSeenAt;  // the time of its file, when that was last followed
  std::optional<LessonState> lesson;
  std::optional<PuzzleState> puzzle;
  std::optional<History> ownHistory;  // the user's, put aside during a lesson or puzzle
  bool offersCourse = false;
  bool editsExercise = false;  // the editor holds one
  Path myLesson;               // where the last scene was added

  bool isOpen() const { return lesson || puzzle; }
  // That of a puzzle, once it is solved.
  std::optional<CodeMistake> knownMistake() const;
};

// Opens the lesson that was asked for, or on a first start offers the course.
void startCourse(Workspace& work, const WindowRequest& request);
// True if the file is a lesson, and is now open. Any other scene ends the lesson or puzzle. Throws BadInput.
bool openIfLesson(Workspace& work, const Path& path);

// Makes the change on top of what other windows have saved, and saves.
void changeProgress(Workspace& work, const std::function<void(Progress&)>& change);
// Takes in what other windows have saved since the last call.
void followProgress(Workspace& work);
void dismissOffer(Workspace& work);
// Shows a scene with a history of its own, and nothing left over from the scene before.
void showCourseScene(Workspace& work, Scene scene, Restriction restriction);
// The scene stays, and Undo leads back to the user's own.
void leaveCourse(Workspace& work);
// The launch of the current scene, once it is back.
const LaunchResult* currentResult(const Workspace& work);

// At the first step that is not done, unless another is given.
void openLesson(Workspace& work, Lesson lesson, std::optional<std::size_t> position = std::nullopt);
// A step that is done comes with its answer, except in front of a class.
void enterStep(Workspace& work, LessonState& run, std::size_t position);
void tryStepAgain(Workspace& work, LessonState& run);
// Null after the last lesson, and after a lecturer's own.
const Lesson* lessonAfter(const Lesson& lesson);
void goForward(Workspace& work, LessonState& run);

// Judges a new click or a new launch, as the step's task asks.
void watchStep(Workspace& work, LessonState& run, bool handsOff);
// Judges what is typed or selected now; for a launch that is to be made, gives the next hint.
void submitAnswer(Workspace& work, LessonState& run);
void submitOption(Workspace& work, LessonState& run, std::size_t option);
void showAnswer(Workspace& work, LessonState& run);

// What is on screen in place of a launch, or null if the step has no program. Valid until the step or scene changes.
const StoredRun* shownRun(const Workspace& work);

void openPuzzle(Workspace& work, std::optional<std::uint32_t> seed = std::nullopt);
void openRandomBlockPuzzle(Workspace& work);
void chooseCause(Workspace& work, PuzzleState& run, std::size_t cause);

}  // namespace gridlens
