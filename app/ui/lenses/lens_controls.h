#pragma once

#include "app/ui/lenses/lens_state.h"
#include "app/ui/ui.h"

namespace gridlens {

// Cuts the rows that it needs off the bottom of `body`.
void drawLensControls(Ui& ui, LensState& state, Lens lens, Rect& body);
void drawOccupancyControls(Ui& ui, LensState& state, Rect& body);

inline Rect cutControlRow(const Ui& ui, Rect& body) { return body.cutBottom(ui.em * 1.75, ui.em * 0.3); }

}  // namespace gridlens
