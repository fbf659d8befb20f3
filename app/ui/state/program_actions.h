#pragma once

#include "app/ui/state/workspace.h"

namespace gridlens {

// The only way for host code to run. Only `gridlens run` and buttons that say so may call it.
void startProgram(Workspace& work, ProgramRequest request);
void closeProgram(Workspace& work);
void updateProgram(Workspace& work);
bool programIsRunning(const Workspace& work);
// Whether a program is open, and the scene is no "what if" of the chosen launch.
bool showsProgramAsItRan(const Workspace& work);
// For the next start. That of a program's launch means nothing without the program's data.
const Scene& sceneToKeep(const Workspace& work);

// Runs the program or launches the kernel again if one of its files was saved. False if there is none to follow.
bool followFiles(Workspace& work, double now);
// Needs an open program.
void stopProgram(Workspace& work);

}  // namespace gridlens
