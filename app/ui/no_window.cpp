// Takes the place of the window in a build without ImGui and OpenGL.

#include "app/base/error.h"
#include "app/ui/open_window.h"

namespace gridlens {
namespace {

Error builtWithoutWindow() { return Error("This build has no window."_t); }

}  // namespace

void openWindow(const WindowRequest& /*request*/) { throw builtWithoutWindow(); }
std::vector<FrameTimes> measureFrames(const std::vector<Scene>& /*scenes*/) { throw builtWithoutWindow(); }

}  // namespace gridlens
