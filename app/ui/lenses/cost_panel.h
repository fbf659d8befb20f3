#pragma once

#include "app/ui/shell/ui.h"

namespace gridlens {

struct CostSubject;

// The tab Cost: a switch between its views, the GPU, and the open view.
void drawCostPanel(Ui& ui, const CostView& view, Rect header, Rect body);
// Its words, picture and legend, without the controls.
void drawCostView(Ui& ui, const CostView& view, const CostSubject& subject, Rect body);

}  // namespace gridlens
