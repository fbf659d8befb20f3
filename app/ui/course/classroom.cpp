#include "app/ui/course/classroom.h"

#include <random>
#include <utility>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "app/ui/course/course.h"

namespace gridlens {
namespace {

constexpr std::uint32_t kRandomPuzzles = 99999;

Restriction puzzleRestriction() {
  return {.views = std::set<std::string>{"coverage", "output"},
          .controls = std::set<std::string>(),
          .lockedCommands = {"new", "save", "export", "copy", "compare", "findings", "conceal", "add-scene"},
          .explains = false};
}

}  // namespace

void keepProgress(Workspace& work) {
  Classroom& room = classroomOf(work);
  try {
    // Another window may have saved since this one loaded.
    for (auto& [lesson, steps] : loadProgress().stepsDone) room.progress.stepsDone[lesson].merge(steps);
    saveProgress(room.progress);
  } catch (const Error& failure) {
    if (!std::exchange(room.saveFailed, true)) work.notify("Progress is not being kept: {0}"_t(failure.message()));
  }
}

void dismissOffer(Workspace& work) {
  Classroom& room = classroomOf(work);
  room.offersCourse = false;
  if (!std::exchange(room.progress.courseOffered, true)) keepProgress(work);
}

void stageScene(Workspace& work, Scene scene, Restriction restriction) {
  Classroom& room = classroomOf(work);
  dismissOffer(work);
  if (!room.ownHistory) room.ownHistory = work.history;
  scene.engine = work.scene().engine;
  scene.language = work.scene().language;
  work.history = History(std::move(scene));
  work.restriction = std::move(restriction);
  work.selection = {};
  work.playback = {};
  work.playing = work.concealed = false;
  work.compared = nullptr;
  for (auto& [id, state] : work.plots) state.camera = {};
}

void leaveCourse(Workspace& work) {
  Classroom& room = classroomOf(work);
  if (!room.ownHistory) return;
  Scene shown = work.scene();
  work.history = std::move(*room.ownHistory);
  work.history.settle();
  work.edit(std::move(shown));
  work.restriction = {};
  work.concealed = false;
  room.ownHistory.reset();
  room.lesson.reset();
  room.puzzle.reset();
}

const LaunchResult* currentResult(const Workspace& work) {
  return work.result() && work.result()->scene() == work.scene() ? work.result() : nullptr;
}

void startCourse(Workspace& work, const WindowRequest& request) {
  Classroom& room = classroomOf(work);
  room.offersCourse = !room.progress.courseOffered && !request.scene;
  if (!request.lesson.empty()) work.attempt([&] { openLesson(work, findLesson(request.lesson)); });
}

bool openIfLesson(Workspace& work, const Path& path) {
  const bool isToml = extensionOf(path) == ".toml";
  if (isToml && isLessonFile(path)) {
    openLesson(work, loadLesson(path));
    return true;
  }
  if (isToml || !work.showsControl("input")) leaveCourse(work);
  return false;
}

void openPuzzle(Workspace& work, std::optional<std::uint32_t> seed) {
  const std::uint32_t number = seed ? *seed : 1 + std::random_device()() % kRandomPuzzles;
  // A few launches of some hundred threads; the CPU has them done before a GPU would have started.
  Puzzle puzzle = makePuzzle(number, [&](Scene scene) {
    scene.engine = EngineChoice::cpu;
    return work.engines.launch(scene);
  });
  stageScene(work, puzzle.scene(), puzzleRestriction());
  Classroom& room = classroomOf(work);
  room.lesson.reset();
  room.puzzle = PuzzleRun{std::move(puzzle), std::to_string(number)};
}

void accuse(Workspace& work, PuzzleRun& run, std::size_t suspect) {
  const Feedback feedback = checkSuspect(run.puzzle, suspect);
  run.hint = feedback.hint;
  if (!feedback.right) {
    run.ruledOut.insert(suspect);
    return;
  }
  run.solved = true;
  work.restriction = {std::set<std::string>{"coverage", "output", "code"}, std::set<std::string>(), {"new"}};
  work.lowerTab = run.puzzle.scene().gridRule == GridRule::floor ? "host" : "code";
  if (!run.ruledOut.empty()) return;
  ++classroomOf(work).progress.puzzlesSolved;
  keepProgress(work);
}

}  // namespace gridlens
