#pragma once

#include "app/ui/state/layout.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {

constexpr double kCardHeader = 1.85;  // in ems

struct Tab {
  const View* view;
  Phrase title;
};

// Draws the tabs at the left of `header` and cuts them off it. Those that would leave less than `keptFree` go into a
// list. A double click on a title lets its view fill the window, or ends that. Returns the tab that was clicked.
const View* drawTabs(UiKit& ui, Layout& layout, Rect& header, const std::vector<Tab>& tabs, const View* open,
                     double keptFree);

}  // namespace gridlens
