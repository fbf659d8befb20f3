#pragma once

// Where the cards stand: on a desk, in front of a class, on a phone, or one alone.

#include "app/ui/panel_contents.h"

namespace gridlens {

void drawCards(Ui& ui, PanelStates& states, Rect area, double gap);
// False if no view fills the window.
bool drawMaximised(Ui& ui, PanelStates& states, Rect area);

}  // namespace gridlens
