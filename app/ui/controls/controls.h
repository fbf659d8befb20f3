#pragma once

#include "app/ui/shell/ui.h"
#include "app/ui/toolkit/control_rows.h"

namespace gridlens {

// "45 pixels", or elements where the data need not be an image.
Phrase dataCount(const Scene& scene, Count count);

// Each adds those of its rows that the workspace's restriction allows.
void addImageControls(Ui& ui, ControlRows& rows);
void addLaunchControls(Ui& ui, ControlRows& rows);
void addKernelControls(Ui& ui, ControlRows& rows);
void addStepControls(Ui& ui, ControlRows& rows);
// The step controls in one line.
void drawStepBar(Ui& ui, Rect row);
void drawAllControls(Ui& ui, Rect area);
// For presenter mode: one section at a time, that of the last change.
void drawControlsInUse(Ui& ui, Rect area);

}  // namespace gridlens
