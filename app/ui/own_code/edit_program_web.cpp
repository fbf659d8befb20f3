#include "app/ui/own_code/edit_program.h"

#include <nlohmann/json.hpp>

#include "app/compile/sources.h"
#include "app/io/program.h"
#include "app/ui/own_code/editor.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/exercise_editor.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/toolkit/browser.h"

namespace gridlens {
namespace {

void openInEditor(const std::vector<SourceFile>& sources) {
  nlohmann::json files;
  for (const SourceFile& source : sources)
    files.push_back({{"name", utf8(source.path.filename())}, {"text", source.text}});
  browserTellEditor("open", files.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
}

void editLessonKernel(Workspace& work) {
  work.attempt([&] {
    if (!work.document.launches.isOfNewestScene()) throw BadInput("This scene did not run"_t);
    const LaunchResult& result = *work.result();
    openInEditor({{"threshold.cu", standaloneProgram(result.trace, result.analysis, "threshold.cu")}});
  });
}

}  // namespace

void checkExerciseHere(Workspace& work) { askToCheckExercise(work); }

void editAsProgram(Ui& ui) {
  Workspace& work = ui.work;
  if (openExercise(work) || showsEditorsCode(work) || work.document.awaitsRun()) return browserTellEditor("show", "");
  const Scene& scene = sceneToKeep(work);
  if (scene.isLesson()) return afterLaunch(work, editLessonKernel);
  work.attempt([&] {
    if (scene.codeFile().extension() == ".ptx") throw BadInput("The editor takes CUDA C++, and this is PTX."_t);
    openInEditor(readSources(scene.codeFile(), scene.kernel().compile));
  });
}

}  // namespace gridlens
