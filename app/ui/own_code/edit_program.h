#pragma once

#include "app/ui/shell/ui.h"

namespace gridlens {

void editAsProgram(Ui& ui);
// Or offers the page, on a system that runs no whole programs.
void checkExerciseHere(Workspace& work);

}  // namespace gridlens
