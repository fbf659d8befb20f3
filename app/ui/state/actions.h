#pragma once

// What commands and buttons do to the workspace.

#include "app/ui/state/workspace.h"

namespace gridlens {

bool canFix(const Workspace& work);
void applyFix(Workspace& work);
std::optional<Target> firstPlaceOf(const LaunchResult& result, const Finding& finding);
// The worst finding or else hint, if it has a place to show.
const Finding* firstFault(const Workspace& work);
void showFinding(Workspace& work, const Finding& finding);

// Moves the selection through the active plot.
void walk(Workspace& work, Point step);
void selectNextThreadHere(Workspace& work);
void activateNextPlot(Workspace& work);
void zoom(Workspace& work, double factor);

bool canPlay(const Workspace& work);
void step(Workspace& work, Count steps);
void togglePlay(Workspace& work);

const Language& nextLanguage(const Workspace& work);
void switchLanguage(Workspace& work);

}  // namespace gridlens
