#pragma once

// Cards, and the panel that each view has in one.

#include "app/ui/panels/panels.h"
#include "app/ui/shell/ui.h"
#include "app/ui/state/offered_views.h"

namespace gridlens {

// What panels keep from frame to frame.
struct PanelStates {
  RecordsView records;
  SizesView sizes;
};

PanelScope scopeOf(Ui& ui);
// With `openTab` open, or else the first. In Compare, a card of plots and block views shows both scenes.
void drawCard(Ui& ui, PanelStates& states, Rect area, const Views& tabs, std::string& openTab);
// Only its tabs, none of them open.
void drawFoldedCard(Ui& ui, Rect area, const Views& tabs);

}  // namespace gridlens
