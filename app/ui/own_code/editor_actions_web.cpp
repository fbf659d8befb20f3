#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/kernel_options.h"
#include "app/io/link.h"
#include "app/model/code/variants.h"
#include "app/ui/own_code/editor.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/kernel_state.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/browser.h"

namespace gridlens {
namespace {

bool isEditors(const Path& file) { return file.parent_path() == kEditorsFolder; }

void leaveEditorsKernel(Workspace& work) {
  if (!isEditors(work.scene().codeFile())) return;
  Scene scene = work.scene();
  chooseKernel(scene, "none");
  work.edit(scene);
}

void runAsProgram(Workspace& work, const ProgramRequest& request, const std::string& input) {
  if (work.document.program && work.document.program->request().words == request.words)
    return work.document.program->runAgain();
  closeProgram(work);
  leaveEditorsKernel(work);
  startProgram(work, request);
  work.document.program->runWith(request.arguments, {input});
}

// The copy of an example keeps that example's launch.
void launchAsKernel(Workspace& work, const Path& file) {
  closeProgram(work);
  Scene scene = work.scene();
  if (scene.codeFile() == file || scene.codeFile().filename() != file.filename()) return openKernel(work, file);
  scene.editKernel().file = file;
  scene.editKernel().compile = {};
  work.edit(scene);
}

}  // namespace

bool showsEditorsCode(const Workspace& work) {
  return isEditors(work.document.program ? work.document.program->file() : work.scene().codeFile());
}

void runEditorsCode(Workspace& work, const std::string& request) {
  if (openExercise(work)) return checkExerciseNow(work);
  work.attempt([&] {
    const nlohmann::json asked = nlohmann::json::parse(request);
    const Path folder = kEditorsFolder;
    ProgramRequest program{.arguments = asked.at("arguments")};
    for (const std::string name : asked.at("compiled")) {
      program.words.push_back(utf8(folder / name));
      if (program.file.empty() && readSource(folder / name).definesMain()) program.file = folder / name;
    }
    leaveCourse(work);
    work.document.sceneBeforeRun.reset();
    work.layout.concealed = false;
    if (program.file.empty()) return launchAsKernel(work, folder / asked.at("kernel").get<std::string>());
    runAsProgram(work, program, asked.at("input"));
  });
}

void leaveEditorsCode(Workspace& work, bool waits) {
  if (openExercise(work)) leaveCourse(work);
  if (showsEditorsCode(work)) closeProgram(work);
  leaveEditorsKernel(work);
  work.document.sceneBeforeRun = waits ? std::optional(work.scene()) : std::nullopt;
}

void copyLinkToCode(Workspace& work, const std::string& code) {
  work.attempt([&] {
    Link link{.language = work.languageOverride, .code = code};
    const Scene& scene = work.scene();
    if (!work.document.program && !scene.isLesson())
      link.options.push_back({"size", sizeText(scene.width, scene.height)});
    const std::string address = work.page->address + "#" + fragmentOf(link);
    if (address.size() > kLongestLink) {
      throw BadInput("A link holds up to {0} characters."_t(grouped(kLongestLink))
                         .then("This code needs {0}, so download its files instead."_t(grouped(std::ssize(address)))));
    }
    work.messages.forClipboard = address;
    work.notify("The link is on the clipboard."_t);
  });
}

}  // namespace gridlens
