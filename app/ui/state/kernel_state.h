#pragma once

#include "app/model/kernel/launch.h"
#include "app/ui/state/workspace.h"

namespace gridlens {

void openKernel(Workspace& work, const Path& path);
void chooseEntry(Workspace& work, const std::string& entry);

// The last run, if it is of the scene's kernel.
const KernelLaunch* currentRun(const Workspace& work);
// False if there is no result, or if it is of a kernel that the user has left and the new one has none to show.
bool showsResult(const Workspace& work);
// Why the scene's file did not run, if it was read.
std::optional<KernelError> kernelError(const Workspace& work);
// The scene with the block that was guessed for it, and the grid that it launches.
Scene sceneAsLaunched(const Workspace& work);
Dim3 launchedGrid(const Workspace& work);

}  // namespace gridlens
