#include "app/base/files.h"
#include "app/base/interrupt.h"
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

}  // namespace

void saveBeside(const Path& path, std::string_view bytes) { writeFile(path, bytes); }

void keepScreenshot(Workspace& work, std::string_view png) {
  const Path path = unusedScreenshotName(picturesFolder());
  writeFile(path, png);
  work.notify("Saved {0}"_t(utf8(path)));
}

void fitToPlatform(std::vector<WindowCommand>& /*commands*/) {}

void openWindow(const WindowRequest& request) {
  Window window(request);
  const std::stop_callback wake(interruption(), Display::wake);
  while (!interruption().stop_requested() && window.turn(3600)) {
  }
  window.work.store();
}

}  // namespace gridlens
