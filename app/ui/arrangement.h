#pragma once

#include "app/ui/panel_contents.h"

namespace gridlens {

struct WindowScale {
  double em;
  WindowShape shape;
};

// `systemScale` is how much larger than usual the system wants things drawn.
WindowScale scaleOf(const Workspace& work, Vec2 room, double systemScale);
// Draws all of the window into the current ImGui frame.
void drawWindow(Ui& ui, PanelStates& states, Rect area);

}  // namespace gridlens
