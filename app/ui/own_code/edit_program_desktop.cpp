#include "app/ui/own_code/edit_program.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/sources.h"
#include "app/io/link.h"
#include "app/io/program.h"
#include "app/model/code/package.h"
#include "app/ui/shell/desktop.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/exercise_editor.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/state/program_state.h"

namespace gridlens {
namespace {

void openInEditor(Workspace& work, const Path& file) {
  const std::string path = utf8(absolute(file));
  if (openInOwnProgram(path)) return;
  work.open(messageDialog(
      "Open it in your editor"_t,
      "No editor could be started. Open {0} in yours, and gridlens follows each save."_t(excerpt(path, 300))));
}

void openPage(Workspace& work) {
  if (work.settings.site.empty()) return askForSite(work, openPage);
  work.attempt([&] {
    const LessonState* exercise = openExercise(work) ? &*work.course.lesson : nullptr;
    const bool isOwn = exercise && !exercise->lesson.file.empty();  // the student drops that file on the page
    const Link link = isOwn      ? Link()
                      : exercise ? Link{.lesson = exercise->lesson.id, .step = exercise->position + 1}
                                 : linkTo(work.scene());
    const std::string address = work.settings.site + "#" + fragmentOf(link);
    if (openInOwnProgram(address)) return;
    work.messages.forClipboard = address;
    work.notify("The link is on the clipboard."_t);
  });
}

void offerPage(Workspace& work) {
  work.open(confirmDialog("Edit it in the page"_t,
                          "On Windows, whole programs are edited and run in gridlens's web page."_t, "Open the page"_t,
                          openPage));
}

void saveAndRun(Workspace& work, const std::string& name, const std::function<std::string(const Path&)>& textFor) {
  if (!desktopRunsWholePrograms()) return offerPage(work);
  askToSave(work, "Save the program, edit it and run it"_t, name, [textFor](Workspace& saving, const Path& path) {
    writeFile(path, textFor(path));
    leaveCourse(saving);
    startProgram(saving, {path, {utf8(path)}});
    openInEditor(saving, path);
  });
}

void editLessonKernel(Workspace& work) {
  if (!work.result()) return work.notify("There is no launch to edit."_t);
  saveAndRun(work, "threshold.cu", [&work](const Path& path) {
    return standaloneProgram(work.result()->trace, work.result()->analysis, utf8(path.filename()));
  });
}

// A kernel without a main keeps its launch and its sliders. So does a published one, whose host code is a stranger's.
void editCopy(Workspace& work) {
  const KernelChoice& kernel = work.scene().kernel();
  const std::vector<SourceFile> sources = readSources(kernel.file, kernel.compile);
  if (sources.size() > 1) throw BadInput("This kernel has headers, so it cannot be saved as one file."_t);
  const std::string name = sources.front().name();
  const std::string& text = sources.front().text;
  if (kernel.isExample() && sources.front().definesMain())
    return saveAndRun(work, name, [text](const Path&) { return text; });
  askToSave(work, "Save the kernel and edit it"_t, name, [text](Workspace& saving, const Path& path) {
    writeFile(path, text);
    Scene scene = saving.scene();
    KernelChoice& copy = scene.editKernel();
    if (copy.keepsInputsOf == copy.file) copy.keepsInputsOf = path;
    copy.file = path;
    leaveCourse(saving);
    saving.edit(scene);
    openInEditor(saving, path);
  });
}

}  // namespace

void checkExerciseHere(Workspace& work) { desktopRunsWholePrograms() ? askToCheckExercise(work) : offerPage(work); }

void editAsProgram(Ui& ui) {
  Workspace& work = ui.work;
  if (openExercise(work))
    return desktopRunsWholePrograms() ? openInEditor(work, exerciseFile(*work.course.lesson)) : offerPage(work);
  if (work.document.program) return openInEditor(work, work.document.program->file());
  const Path file = work.scene().codeFile();
  if (file.empty()) return afterLaunch(work, editLessonKernel);
  if (!work.scene().kernel().isExample() && !isPacked(file)) return openInEditor(work, file);
  work.attempt([&] { editCopy(work); });
}

}  // namespace gridlens
