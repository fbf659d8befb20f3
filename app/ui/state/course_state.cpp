#include "app/ui/state/course_state.h"

#include <random>
#include <utility>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/state/workspace.h"

namespace gridlens {
namespace {

constexpr std::uint32_t kRandomPuzzles = 99999;

std::set<std::string> puzzleViews(const Puzzle& puzzle) {
  if (puzzle.isInBlock()) return {"shared", "banks", "coverage"};
  return {"coverage", "output"};
}

Restriction puzzleRestriction(const Puzzle& puzzle) {
  return {.views = puzzleViews(puzzle),
          .controls = std::set<std::string>(),
          .lockedCommands = {"new", "save", "export", "copy", "compare", "findings", "conceal", "add-scene"},
          .explains = false};
}

// Throws BadInput, and the file must then stay as it is.
void setAsideDamagedProgress(Workspace& work) {
  if (!isProgressDamaged()) return;
  const Path copy = keepCopyOfProgress();
  saveProgress(work.course.progress);
  work.open(messageDialog(
      "Your saved progress was damaged"_t,
      "What could still be read is kept, but some steps may no longer count as done. A copy of the damaged file is in {0}."_t(
          work.page ? "this browser's storage"_t : utf8(copy))));
}

void tryToKeepProgress(Workspace& work, const std::function<void()>& keep) {
  try {
    keep();
  } catch (const Error& failure) {
    // Each time, since a notice is brief and the next one takes its place.
    work.notify("Progress is not being kept: {0}"_t(failure.message()));
  }
}

}  // namespace

std::optional<CodeMistake> CourseState::knownMistake() const {
  if (!puzzle || !puzzle->solved) return std::nullopt;
  const PossibleCause& cause = puzzle->puzzle.causes[puzzle->puzzle.answer];
  return CodeMistake{cause.line, cause.part};
}

void changeProgress(Workspace& work, const std::function<void(Progress&)>& change) {
  Progress& progress = work.course.progress;
  const Progress saved = loadProgress();
  progress.merge(saved);
  change(progress);
  tryToKeepProgress(work, [&] {
    setAsideDamagedProgress(work);
    if (progress != saved) saveProgress(progress);
  });
}

void followProgress(Workspace& work) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(progressFile(), missing);
  // Saving too puts back what this window did, if another wrote over it at the same moment.
  if (!missing && std::exchange(work.course.progressSeenAt, time) != time) changeProgress(work, [](Progress&) {});
}

void dismissOffer(Workspace& work) {
  CourseState& course = work.course;
  course.offersCourse = false;
  if (!course.progress.courseOffered) changeProgress(work, [](Progress& progress) { progress.courseOffered = true; });
}

void showCourseScene(Workspace& work, Scene scene, Restriction restriction) {
  CourseState& course = work.course;
  dismissOffer(work);
  closeProgram(work);
  if (!course.ownHistory) course.ownHistory = work.document.history;
  scene.engine = work.scene().engine;
  scene.language = work.scene().language;
  work.document.history = History(std::move(scene));
  work.layout.restriction = std::move(restriction);
  work.selection.clear();
  work.selection.playback = {};
  work.selection.inside = {};
  work.selection.playing = work.layout.concealed = false;
  work.document.compared = nullptr;
  work.layout.resetCameras();
  work.layout.maximised = nullptr;
  work.layout.wantsLowerCard = false;
  work.layout.narrowTab = "controls";
}

void leaveCourse(Workspace& work) {
  CourseState& course = work.course;
  if (!course.ownHistory) return;
  closeProgram(work);
  Scene shown = shownRun(work) || openExercise(work) ? course.ownHistory->current() : work.scene();
  work.document.history = std::move(*course.ownHistory);
  work.document.history.settle();
  work.edit(std::move(shown));
  work.layout.restriction = {};
  work.layout.concealed = false;
  course.ownHistory.reset();
  course.lesson.reset();
  course.puzzle.reset();
}

const LaunchResult* currentResult(const Workspace& work) {
  return work.result() && work.result()->scene() == work.scene() ? work.result() : nullptr;
}

void startCourse(Workspace& work, const WindowRequest& request) {
  CourseState& course = work.course;
  tryToKeepProgress(work, [&] { setAsideDamagedProgress(work); });
  course.offersCourse = !course.progress.courseOffered && !request.scene;
  if (!request.lesson.empty()) work.attempt([&] { openLesson(work, findLesson(request.lesson)); });
}

bool openIfLesson(Workspace& work, const Path& path) {
  const bool isToml = extensionOf(path) == ".toml" || isPublishedFile(path);
  if (isToml && isLessonFile(path)) {
    openLesson(work, loadLesson(path));
    return true;
  }
  if (isToml || !work.layout.showsControl("input")) leaveCourse(work);
  return false;
}

const StoredRun* shownRun(const Workspace& work) {
  const std::optional<LessonState>& run = work.course.lesson;
  if (!run || run->step().program.empty()) return nullptr;
  const CompileOptions& options = work.scene().kernel().compile;
  auto& last = run->attempt.lastRun;
  if (!last || last->first != options) last.emplace(options, storedRun(run->step().program, options));
  return &last->second;
}

void openPuzzle(Workspace& work, std::optional<std::uint32_t> seed) {
  const std::uint32_t number = seed ? *seed : 1 + std::random_device()() % kRandomPuzzles;
  // A few launches of some hundred threads; the CPU has them done before a GPU would have started.
  Puzzle puzzle = makePuzzle(number, [&](Scene scene) {
    scene.engine = EngineChoice::cpu;
    return work.document.engines.start(scene);
  });
  showCourseScene(work, puzzle.scene(), puzzleRestriction(puzzle));
  work.layout.mainTab = puzzle.isInBlock() ? "shared" : "coverage";
  CourseState& course = work.course;
  course.lesson.reset();
  course.puzzle = PuzzleState{std::move(puzzle), std::to_string(number)};
}

void openRandomBlockPuzzle(Workspace& work) {
  work.attempt([&] { openPuzzle(work, kFirstBlockPuzzle + std::random_device()() % kBlockPuzzles); });
}

void chooseCause(Workspace& work, PuzzleState& run, std::size_t cause) {
  const Feedback feedback = checkCause(run.puzzle, cause);
  changeProgress(work, [&](Progress& progress) {
    const std::string answer = std::to_string(cause + 1) + ". " + run.puzzle.causes[cause].name.in(work.language());
    progress.noteAnswer(puzzleLesson(), run.puzzle.seed, answer);
    if (feedback.right) progress.markDone(puzzleLesson(), run.puzzle.seed);
  });
  run.hint = feedback.hint;
  if (!feedback.right) {
    run.ruledOut.insert(cause);
    return;
  }
  run.solved = true;
  std::set<std::string> views = puzzleViews(run.puzzle);
  views.insert("code");
  work.layout.restriction = {std::move(views), std::set<std::string>(), {"new"}};
  work.layout.lowerTab = run.puzzle.scene().gridRule == GridRule::floor ? "host" : "code";
}

}  // namespace gridlens
