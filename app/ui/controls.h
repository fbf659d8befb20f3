#pragma once

#include "app/ui/ui.h"

namespace gridlens {

// One line of the sidebar. Lines are listed before they are drawn, so that their height can fit the window.
struct ControlRow {
  std::function<void(Rect)> draw;
  bool isHeading = false;
};
using ControlRows = std::vector<ControlRow>;

ControlRow headingRow(Ui& ui, const Phrase& title, Color color, const Phrase& note = {});
// A name at the left, and a widget in the rest of the line.
ControlRow namedRow(Ui& ui, const Phrase& name, std::function<void(Rect)> widget);

// "45 pixels", or elements where the data need not be an image.
Phrase dataCount(const Scene& scene, Count count);

// Each adds those of its rows that the workspace's restriction allows.
void addImageControls(Ui& ui, ControlRows& rows);
void addLaunchControls(Ui& ui, ControlRows& rows);
void addKernelControls(Ui& ui, ControlRows& rows);
void addStepControls(Ui& ui, ControlRows& rows);
// The slowest of the speeds on offer that is at least this one, or else the fastest.
Count offeredSpeed(Count stepsPerSecond);
// The step controls in one line.
void drawStepBar(Ui& ui, Rect row);
// Those that change the scene, for presenter mode, which has no sidebar.
void drawControlsPanel(Ui& ui, Rect header, Rect body);

// Scrolls if even tight rows do not fit.
void drawControlRows(Ui& ui, const std::string& id, const ControlRows& rows, Rect area);

}  // namespace gridlens
