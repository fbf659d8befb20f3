#pragma once

// The fixed parts around the panels.

#include "app/ui/ui.h"

namespace gridlens {

void drawTopBar(Ui& ui, Rect area);
void drawSidebar(Ui& ui, Rect area);
double verdictHeight(const Ui& ui, double width);
void drawVerdict(Ui& ui, Rect area);

}  // namespace gridlens
