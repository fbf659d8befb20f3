#pragma once

#include "app/ui/state/workspace.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {

// For controls, dialogs and cards that act on the whole window. A panel gets a PanelScope instead.
struct Ui : UiKit {
  Workspace& work;

  // Only while work.result() is there.
  DrawContext context() const { return work.contextOf(*work.result(), em); }
};

}  // namespace gridlens
