#pragma once

#include "app/ui/state/workspace.h"

namespace gridlens {

// The lesson, link or program that the window was started with, and the first launch.
void openRequest(Workspace& work, const WindowRequest& request);
// A scene, a lesson, an image or a kernel, by what the file is.
void openPath(Workspace& work, const Path& path);
void chooseFileToOpen(Workspace& work);
void chooseImage(Workspace& work);
void chooseWhereToSaveScene(Workspace& work);

}  // namespace gridlens
