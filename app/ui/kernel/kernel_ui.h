#pragma once

// The window's parts for a kernel of the user's own.

#include "app/model/guess/binding.h"
#include "app/ui/controls.h"

namespace gridlens {

void openKernel(Workspace& work, const Path& path);
void chooseEntry(Workspace& work, const std::string& entry);
std::unique_ptr<Dialog> examplesDialog();

// The last run, if it is of the scene's kernel.
const KernelLaunch* currentRun(const Workspace& work);
// False if there is no result, or if it is of a kernel that the user has left and the new one has none to show.
bool showsResult(const Workspace& work);
// Why the scene's file did not run, if it was read.
std::optional<KernelError> kernelError(const Workspace& work);
// The scene with the block that was guessed for it, and the grid that it launches.
Scene sceneAsLaunched(const Workspace& work);
Dim3 launchedGrid(const Workspace& work);

void addOwnKernelControls(Ui& ui, ControlRows& rows);
ControlRow sharedBytesRow(Ui& ui, const std::string& guess);
// Which buffer the maps show, and what is allowed in it.
void addMapControls(Ui& ui, const Binding& binding, ControlRows& rows);

void drawSourcePanel(Ui& ui, Rect body);
bool hasPrinted(Workspace& work);
void drawPrintedPanel(Ui& ui, Rect header, Rect body);
// Empty unless the file does not compile, or one of its kernels must be chosen.
Phrase kernelProblem(const Workspace& work);
// In place of the panels: the errors at their lines, or the kernels to choose from. False if there is no such problem.
bool drawKernelProblem(Ui& ui, Rect area);

}  // namespace gridlens
