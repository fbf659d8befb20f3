#include "app/ui/state/program_actions.h"

#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_state.h"

namespace gridlens {

void startProgram(Workspace& work, ProgramRequest request) {
  work.document.program = std::make_shared<ProgramState>(std::move(request), work.scene(), work.document.history);
  work.layout.times.reset();
  work.layout.rivalLaunch = 0;
  work.wake();
}

void closeProgram(Workspace& work) {
  if (!work.document.program) return;
  work.document.history = work.document.program->before;
  work.document.history.settle();
  work.document.program.reset();
  work.document.launches.replay = nullptr;
  work.selection.clear();
  if (work.layout.lowerTab == "program") work.layout.lowerTab = "code";
  work.document.relaunch();
}

void updateProgram(Workspace& work) {
  if (!work.document.program) return;
  if (work.scene().codeFile() != work.document.program->sceneFile) {
    const Scene wanted = work.scene();
    closeProgram(work);
    return work.edit(wanted);
  }
  if (work.document.program->wantsToClose) return closeProgram(work);
  work.document.program->update(work);
}

void stopProgram(Workspace& work) { work.document.program->stop(); }

bool followFiles(Workspace& work, double now) {
  if (openExercise(work)) {
    double& readAt = work.course.lesson->attempt.exercise.fileReadAt;
    if (now - readAt >= FileWatcher::kPeriodSeconds) {
      readAt = now;
      followExerciseFile(work);
    }
  }
  if (!work.document.program) return work.document.followKernelFile(now) || (openExercise(work) && !work.page);
  if (work.page) return false;  // there only Run runs it
  work.document.program->followFiles(work, now);
  return true;
}

const Scene& sceneToKeep(const Workspace& work) {
  return work.document.program ? work.document.program->before.current() : work.scene();
}

bool programIsRunning(const Workspace& work) { return work.document.program && work.document.program->isRunning(); }

bool showsProgramAsItRan(const Workspace& work) {
  if (!work.document.program) return false;
  if (!work.document.program->launch) return true;
  const Scene& ran = work.document.program->launch->scene;
  const Scene& now = work.scene();
  return now.block == ran.block && now.gridRule == ran.gridRule && now.gridByHand == ran.gridByHand &&
         now.sharedBytes == ran.sharedBytes;
}

}  // namespace gridlens
