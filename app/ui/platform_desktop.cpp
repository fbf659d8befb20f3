#include "app/base/files.h"
#include "app/base/interrupt.h"
#include "app/base/process.h"
#include "app/ui/shell/commands.h"
#include "app/ui/shell/desktop.h"
#include "app/ui/shell/platform.h"
#include "app/ui/window.h"

namespace gridlens {
namespace {

Path unusedScreenshotName(const Path& folder) {
  std::error_code unreadable;
  for (int number = 1;; ++number) {
    Path path = folder / ("gridlens-" + std::to_string(number) + ".png");
    if (!exists(path, unreadable)) return path;
  }
}

// Where the archive for Linux and the zip for Windows have them.
void showLicences(Workspace& work) {
  for (const char* place : {"../share/doc/gridlens/licenses", "third_party/licences.txt"}) {
    std::error_code missing;
    const Path path = canonical(ownProgram().parent_path() / place, missing);
    if (missing) continue;
    if (!openInOwnProgram(utf8(path))) work.open(messageDialog("Licences"_t, utf8(path)));
    return;
  }
  work.open(
      messageDialog("Licences"_t, "This copy was built from the source, whose third_party/NOTICES.md lists them."_t));
}

}  // namespace

void saveBeside(const Path& path, std::string_view bytes) { writeFile(path, bytes); }

void keepScreenshot(Workspace& work, std::string_view png) {
  const Path path = unusedScreenshotName(picturesFolder());
  writeFile(path, png);
  work.notify("Saved {0}"_t(utf8(path)));
}

void fitToPlatform(std::vector<WindowCommand>& commands) {
  commands.push_back({"licences", Menu::help, "Licences"_t, {}, showLicences});
}

void openWindow(const WindowRequest& request) {
  Window window(request);
  const std::stop_callback wake(interruption(), Display::wake);
  while (!interruption().stop_requested() && window.turn(3600)) {
  }
  window.work.store();
}

}  // namespace gridlens
