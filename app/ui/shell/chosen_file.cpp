#include "app/ui/shell/chosen_file.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/sources.h"
#include "app/ui/shell/dialogs.h"

namespace gridlens {
namespace {

std::vector<Path> inputFilesOf(const Workspace& work) {
  std::vector<Path> files;
  addInputFiles(work.scene(), files);
  if (work.document.compared) addInputFiles(work.document.compared->scene(), files);
  if (work.course.lesson) {
    files.push_back(work.course.lesson->lesson.file);
    for (const LessonStep& step : work.course.lesson->lesson.steps) addInputFiles(step.scene, files);
  }
  return files;
}

bool actOnFile(Workspace& work, const Path& path, const FileAction& action) {
  if (!work.attempt([&] { action(work, path); })) return false;
  work.settings.folder = utf8(path.parent_path());
  return true;
}

}  // namespace

bool openChosenFile(Workspace& work, const Path& path, const FileAction& open) { return actOnFile(work, path, open); }

void saveChosenFile(Workspace& work, const Path& path, bool mayReplace, const FileAction& save,
                    const std::function<void()>& onSaved) {
  const auto write = [=](Workspace& saving) {
    if (!actOnFile(saving, path, save)) return;
    saving.notify("Saved {0}"_t(excerpt(utf8(path), 300)));
    onSaved();
  };
  if (std::error_code unreadable; !exists(path, unreadable)) return write(work);
  if (!work.attempt([&] { refuseToReplace(path, inputFilesOf(work)); })) return;
  if (mayReplace) return write(work);
  work.open(
      confirmDialog("Replace the file?"_t, "{0} already exists."_t(excerpt(utf8(path), 300)), "Replace"_t, write));
}

}  // namespace gridlens
