#include "app/ui/course/course_state.h"

#include <random>
#include <utility>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "app/ui/course/course.h"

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

}  // namespace

void keepProgress(Workspace& work) {
  CourseState& course = work.course;
  try {
    // Another window may have saved since this one loaded.
    course.progress.merge(loadProgress());
    saveProgress(course.progress);
  } catch (const Error& failure) {
    if (!std::exchange(course.saveFailed, true)) work.notify("Progress is not being kept: {0}"_t(failure.message()));
  }
}

void dismissOffer(Workspace& work) {
  CourseState& course = work.course;
  course.offersCourse = false;
  if (!std::exchange(course.progress.courseOffered, true)) keepProgress(work);
}

void showCourseScene(Workspace& work, Scene scene, Restriction restriction) {
  CourseState& course = work.course;
  dismissOffer(work);
  if (!course.ownHistory) course.ownHistory = work.history;
  scene.engine = work.scene().engine;
  scene.language = work.scene().language;
  work.history = History(std::move(scene));
  work.restriction = std::move(restriction);
  work.selection = {};
  work.playback = {};
  work.inside = {};
  work.playing = work.concealed = false;
  work.compared = nullptr;
  for (auto& [id, state] : work.plots) state.camera = {};
}

void leaveCourse(Workspace& work) {
  CourseState& course = work.course;
  if (!course.ownHistory) return;
  Scene shown = shownRun(work) ? course.ownHistory->current() : work.scene();
  work.history = std::move(*course.ownHistory);
  work.history.settle();
  work.edit(std::move(shown));
  work.restriction = {};
  work.concealed = false;
  course.ownHistory.reset();
  course.lesson.reset();
  course.puzzle.reset();
}

const LaunchResult* currentResult(const Workspace& work) {
  return work.result() && work.result()->scene() == work.scene() ? work.result() : nullptr;
}

void startCourse(Workspace& work, const WindowRequest& request) {
  CourseState& course = work.course;
  course.offersCourse = !course.progress.courseOffered && !request.scene;
  if (!request.lesson.empty()) work.attempt([&] { openLesson(work, findLesson(request.lesson)); });
}

bool openIfLesson(Workspace& work, const Path& path) {
  const bool isToml = extensionOf(path) == ".toml" || isPublishedFile(path);
  if (isToml && isLessonFile(path)) {
    openLesson(work, loadLesson(path));
    return true;
  }
  if (isToml || !work.showsControl("input")) leaveCourse(work);
  return false;
}

std::optional<StoredRun> shownRun(const Workspace& work) {
  const std::optional<LessonState>& run = work.course.lesson;
  if (!run || run->step().program.empty()) return std::nullopt;
  return storedRun(run->step().program, work.scene().kernel.compile);
}

void openPuzzle(Workspace& work, std::optional<std::uint32_t> seed) {
  const std::uint32_t number = seed ? *seed : 1 + std::random_device()() % kRandomPuzzles;
  // A few launches of some hundred threads; the CPU has them done before a GPU would have started.
  Puzzle puzzle = makePuzzle(number, [&](Scene scene) {
    scene.engine = EngineChoice::cpu;
    return work.engines.start(scene);
  });
  showCourseScene(work, puzzle.scene(), puzzleRestriction(puzzle));
  work.mainTab = puzzle.isInBlock() ? "shared" : "coverage";
  CourseState& course = work.course;
  course.lesson.reset();
  course.puzzle = PuzzleState{std::move(puzzle), std::to_string(number)};
}

void openRandomBlockPuzzle(Workspace& work) {
  work.attempt([&] { openPuzzle(work, kFirstBlockPuzzle + std::random_device()() % kBlockPuzzles); });
}

void chooseCause(Workspace& work, PuzzleState& run, std::size_t cause) {
  const Feedback feedback = checkCause(run.puzzle, cause);
  run.hint = feedback.hint;
  if (!feedback.right) {
    run.ruledOut.insert(cause);
    return;
  }
  run.solved = true;
  std::set<std::string> views = puzzleViews(run.puzzle);
  views.insert("code");
  work.restriction = {std::move(views), std::set<std::string>(), {"new"}};
  work.lowerTab = run.puzzle.scene().gridRule == GridRule::floor ? "host" : "code";
  if (!run.ruledOut.empty()) return;
  ++work.course.progress.puzzlesSolved;
  keepProgress(work);
}

}  // namespace gridlens
