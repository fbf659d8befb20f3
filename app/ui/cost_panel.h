#pragma once

#include "app/ui/shell/ui.h"

namespace gridlens {

// The tab Cost: a switch between its views, the GPU, and the open view.
void drawCostPanel(Ui& ui, const CostView& view, Rect header, Rect body);

}  // namespace gridlens
