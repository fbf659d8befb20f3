#pragma once

// What the window gives the views of cost, and the choice of their GPU.

#include "app/ui/state/workspace.h"

namespace gridlens {

RunPosition runPositionOf(const Workspace& work);
// There must be a result. It lasts until the next update.
CostSubject costSubjectOf(const Workspace& work);
// As --gpu does. An open program runs again.
void chooseGpu(Workspace& work, const std::string& name);

}  // namespace gridlens
