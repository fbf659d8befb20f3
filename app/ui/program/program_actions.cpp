#include "app/base/text.h"
#include "app/ui/program/program_state.h"
#include "app/ui/program/program_ui.h"

namespace gridlens {

bool definesMain(const SourceFile& source) {
  constexpr std::string_view kName = "main";
  const std::string_view text = source.text;
  for (std::size_t at = text.find(kName); at != std::string_view::npos; at = text.find(kName, at + 1)) {
    const std::string_view before = trim(text.substr(0, at));
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const bool hasType = line.ends_with("int") || line.ends_with("void") || line.ends_with("auto");
    const bool isWord = hasType && std::isspace(static_cast<unsigned char>(text[at - 1])) != 0;
    if (isWord && line.find("//") == std::string_view::npos && trim(text.substr(at + kName.size())).starts_with('('))
      return true;
  }
  return false;
}

void startProgram(Workspace& work, ProgramRequest request) {
  work.program = std::make_shared<ProgramState>(std::move(request), work.scene(), work.history);
  work.wake();
}

void closeProgram(Workspace& work) {
  if (!work.program) return;
  work.history = work.program->before;
  work.history.settle();
  work.program.reset();
  work.launches.replay = nullptr;
  work.selection = {};
  if (work.lowerTab == "program") work.lowerTab = "code";
  work.relaunch();
}

void updateProgram(Workspace& work) {
  if (!work.program) return;
  if (work.scene().kernel.file != work.program->sceneFile || work.course.lesson || work.course.puzzle) {
    const Scene wanted = work.scene();
    closeProgram(work);
    return work.edit(wanted);
  }
  if (work.program->wantsToClose) return closeProgram(work);
  work.program->update(work);
}

void stopProgram(Workspace& work) { work.program->stop(); }

void followProgramFiles(Workspace& work, double now) { work.program->followFiles(work, now); }

const Scene& sceneToKeep(const Workspace& work) { return work.program ? work.program->before.current() : work.scene(); }

bool programIsRunning(const Workspace& work) { return work.program && work.program->isRunning(); }

bool lacksLaunch(const Workspace& work) { return work.program && !work.program->launch; }

bool showsProgramAsItRan(const Workspace& work) {
  if (!work.program) return false;
  if (!work.program->launch) return true;
  const Scene& ran = work.program->launch->scene;
  const Scene& now = work.scene();
  return now.block == ran.block && now.gridRule == ran.gridRule && now.gridByHand == ran.gridByHand &&
         now.sharedBytes == ran.sharedBytes;
}

}  // namespace gridlens
