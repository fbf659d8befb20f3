#pragma once

// Which views the window has to show now.

#include "app/ui/state/workspace.h"

namespace gridlens {

using Views = std::vector<const View*>;

bool isOffered(const Workspace& work, const View& view);
Views offeredIn(const Workspace& work, std::initializer_list<Slot> slots);
// The one of that name, or else the first. `tabs` must not be empty.
const View& openTabOf(const Views& tabs, const std::string& name);
// The view in the main card, if that is one of a block.
const BlockView* openBlockView(const Workspace& work);

}  // namespace gridlens
