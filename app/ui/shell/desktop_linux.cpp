#include "app/base/process.h"
#include "app/ui/shell/desktop.h"

namespace gridlens {

bool openInOwnProgram(const std::string& target) {
  const Path opener = programOnPath("xdg-open");
  if (opener.empty()) return false;
  // It may last as long as the editor does, so a shell starts it and leaves.
  const ChildProcess shell("/bin/sh", {"sh", "-c", R"("$0" "$1" &)", utf8(opener), target},
                           {{{0, -1}, {1, -1}, {2, -1}}});
  return shell.wait() == 0;
}

bool desktopRunsWholePrograms() { return true; }

}  // namespace gridlens
