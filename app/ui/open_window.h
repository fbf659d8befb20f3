#pragma once

// The command line's way into the window.

#include "app/ui/state/window_request.h"

namespace gridlens {

// Returns when the user closes the window. Throws Error when there is no display or no OpenGL 3.3.
void openWindow(const WindowRequest& request);

struct FrameTimes {
  double hoveringMs;
  double panningMs;
};

// The median time of a frame that shows each scene, in one hidden 1600x900 window. Throws as openWindow does.
std::vector<FrameTimes> measureFrames(const std::vector<Scene>& scenes);

}  // namespace gridlens
