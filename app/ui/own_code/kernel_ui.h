#pragma once

// The window's parts for a kernel of the user's own.

#include "app/model/guess/binding.h"
#include "app/ui/shell/ui.h"
#include "app/ui/state/kernel_state.h"
#include "app/ui/toolkit/control_rows.h"

namespace gridlens {

std::unique_ptr<Dialog> examplesDialog();

void addOwnKernelControls(Ui& ui, ControlRows& rows);
ControlRow sharedBytesRow(Ui& ui, const std::string& guess);
// Which buffer the maps show, and what is allowed in it.
void addMapControls(Ui& ui, const Binding& binding, ControlRows& rows);

// Empty unless the file does not compile, or one of its kernels must be chosen.
Phrase kernelProblem(const Workspace& work);
// In place of the panels: the errors at their lines, or the kernels to choose from. False if there is no such problem.
bool drawKernelProblem(Ui& ui, Rect area);

}  // namespace gridlens
