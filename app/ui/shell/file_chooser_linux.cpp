#include "app/ui/shell/dialogs.h"
#include "app/ui/shell/platform.h"

namespace gridlens {

void askToOpen(Workspace& work, Phrase title, std::vector<std::string> extensions, FileAction open) {
  work.open(openDialog(work, std::move(title), std::move(extensions), std::move(open)));
}

void askToSave(Workspace& work, Phrase title, const std::string& name, FileAction save) {
  work.open(saveDialog(work, std::move(title), name, std::move(save)));
}

}  // namespace gridlens
