#pragma once

// What the page keeps of a scene or lesson that no link can hold, for Back and for a reload.

#include "app/ui/state/workspace.h"

namespace gridlens {

// JSON. Its "files" are the paths of the files that it needs. Empty if even this cannot hold what the window shows.
std::string ownWorkOf(const Workspace& work);
// Shows what goes wrong, and asks for an image that is gone.
void openOwnWork(Workspace& work, const std::string& kept);

}  // namespace gridlens
