#include "app/ui/opening.h"

#include "app/base/files.h"
#include "app/io/image_file.h"
#include "app/io/kernel_options.h"
#include "app/io/scene_file.h"
#include "app/io/scene_options.h"
#include "app/model/code/package.h"
#include "app/model/input.h"
#include "app/ui/course/documents.h"
#include "app/ui/sharing.h"
#include "app/ui/shell/platform.h"
#include "app/ui/state/kernel_state.h"
#include "app/ui/state/program_actions.h"

namespace gridlens {
namespace {

void openImage(Workspace& work, const Path& path) {
  Scene scene = work.scene();
  scene.chosenPitch.reset();  // it was chosen for another width
  const Option image{"image", utf8(path)};
  work.edit(suitedToPhoto(applyOptions(scene, {&image, 1}), work.layout.showsControl("block")));
}

}  // namespace

void openRequest(Workspace& work, const WindowRequest& request) {
  startCourse(work, request);
  if (!request.link.empty()) {
    openLink(work, request.link);
    if (!request.language.empty()) work.languageOverride = request.language;
    if (request.scene && !work.course.lesson && !work.course.puzzle) work.document.history = History(*request.scene);
  }
  // The user is asked once, so the scene that lacks its image is not kept.
  if (!request.scene && request.link.empty() && request.lesson.empty() && askForMissingImage(work, lastSceneFile()))
    work.forgetStoredScene();
  if (request.program) startProgram(work, *request.program);
  work.document.relaunch();
}

void openPath(Workspace& work, const Path& path) {
  work.attempt([&] {
    if (offerMissingImage(work, path)) return;
    if (extensionOf(path) == ".toml" && askForMissingImage(work, path)) return;
    closeProgram(work);
    if (openIfLesson(work, path)) return;
    if (isKernelFile(path)) return openKernel(work, path);
    if (extensionOf(path) != ".toml" && !isPublishedFile(path)) return openImage(work, path);
    openDocument(work, DocumentFile::read(path), false);
  });
}

void chooseFileToOpen(Workspace& work) {
  std::vector<std::string> extensions = imageExtensions();
  extensions.insert(extensions.end(), {".toml", ".cu", ".ptx", std::string(kPublishedExtension)});
  askToOpen(work, "Open a scene, an image or a kernel"_t, extensions, openPath);
}

void chooseImage(Workspace& work) { askToOpen(work, "Open an image"_t, imageExtensions(), openPath); }

void chooseWhereToSaveScene(Workspace& work) {
  askToSave(work, "Save the scene"_t, "scene.toml", [](Workspace& saving, const Path& path) {
    writeFile(path, withAnswerHidden(sceneFileText(saving.scene(), path), saving.layout.concealed));
  });
}

}  // namespace gridlens
