#pragma once

// The fixed parts around the panels.

#include "app/ui/shell/ui.h"

namespace gridlens {

// True if it has found room for the offer of the course, which a low window cannot give a line of its own.
bool drawTopBar(Ui& ui, Rect area);
// In presenter mode: the step controls, and buttons that show and hide the rest.
void drawPresenterBar(Ui& ui, Rect area);
// Whether one of the top bar's menus is open, or about to open.
bool menuIsOpen(const Workspace& work);

}  // namespace gridlens
