#pragma once

#include "app/ui/shell/ui.h"
#include "app/ui/state/lens_state.h"

namespace gridlens {

// Cuts the rows that it needs off the bottom of `body`.
void drawLensControls(Ui& ui, LensState& state, Lens lens, Rect& body);
void drawOccupancyControls(Ui& ui, LensState& state, Rect& body);

inline Rect cutControlRow(const Ui& ui, Rect& body) { return body.cutBottom(ui.em * 1.75, ui.em * 0.3); }

}  // namespace gridlens
