#pragma once

// The window's parts for a whole program.

#include "app/model/kernel/program.h"
#include "app/ui/banner.h"
#include "app/ui/controls.h"

namespace gridlens {

bool definesMain(const SourceFile& source);
// With the buttons below, the only way for host code to run.
void startProgram(Workspace& work, ProgramRequest request);
ProgramRequest requestFor(const KernelChoice& kernel);
ControlRow runButtonRow(Ui& ui);
// Opens a dialog, whose own button runs the program.
ControlRow argumentsButtonRow(Ui& ui);
// At spaces outside quotes. Nothing is expanded. Throws BadInput.
std::vector<std::string> splitArguments(std::string_view line);
void closeProgram(Workspace& work);
void updateProgram(Workspace& work);
bool programIsRunning(const Workspace& work);
// Whether a program is open, and none of its launches is chosen.
bool lacksLaunch(const Workspace& work);
// Whether a program is open, and the scene is no "what if" of the chosen launch.
bool showsProgramAsItRan(const Workspace& work);
// For the next start. That of a program's launch means nothing without the program's data.
const Scene& sceneToKeep(const Workspace& work);

// The rest need an open program.
void stopProgram(Workspace& work);
void followProgramFiles(Workspace& work, double now);
void addProgramControls(Ui& ui, ControlRows& rows);
Banner programBanner(Ui& ui);
// The verdict of a launch that the program did not make.
Banner whatIfBanner(const Workspace& work, Banner verdict);
// The timeline beside the output.
void drawProgramPanel(Ui& ui, Rect header, Rect body);

}  // namespace gridlens
