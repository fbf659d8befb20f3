#pragma once

// The window's parts for a whole program.

#include "app/model/code/program.h"
#include "app/ui/shell/banner.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/toolkit/control_rows.h"

namespace gridlens {

ProgramRequest requestFor(const KernelChoice& kernel);
ControlRow runButtonRow(Ui& ui);
// Opens a dialog, whose own button runs the program.
ControlRow argumentsButtonRow(Ui& ui);
// At spaces outside quotes. Nothing is expanded. Throws BadInput.
std::vector<std::string> splitArguments(std::string_view line);
Banner awaitingRunBanner(const Ui& ui);
// What Run does, for someone who has not pressed it yet.
Phrase whatRunningMeans(const Workspace& work);
// The rest need an open program.
void addProgramControls(Ui& ui, ControlRows& rows);
Banner programBanner(Ui& ui);
// The verdict of a launch that the program did not make.
Banner whatIfBanner(const Workspace& work, Banner verdict);
// The timeline beside the output.
void drawProgramPanel(Ui& ui, Rect header, Rect body);

}  // namespace gridlens
