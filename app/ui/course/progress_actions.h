#pragma once

// What a student does with their progress as a whole.

#include "app/ui/state/workspace.h"

namespace gridlens {

// The course's sheet, or that of a lecturer's lesson while one is open.
void askForResultSheet(Workspace& work);
void askToSaveProgress(Workspace& work);
void askToReadProgress(Workspace& work);
void askToStartAfresh(Workspace& work);

}  // namespace gridlens
