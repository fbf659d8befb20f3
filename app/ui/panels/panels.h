#pragma once

#include "app/ui/widgets.h"

namespace gridlens {

bool isOffered(Workspace& work, const Panel& panel);
// Whether presenter mode shows the input and the output.
bool presentsImages(const Workspace& work);
void bringForward(Workspace& work, const Panel& panel);

// Draws the tabs at the left of `header`, cuts them off it, and returns the one that is open.
const Panel& drawTabs(Ui& ui, Rect& header, const std::vector<const Panel*>& tabs, std::string& openTab);
void drawTabbedCard(Ui& ui, Rect area, const std::vector<const Panel*>& tabs, std::string& openTab);

// A plot with its legend and note, which the user can zoom, pan and point at.
void drawPlotPanel(Ui& ui, const std::string& id, const Plot& anyForm, const DrawContext& context, Rect header,
                   Rect body, const std::optional<Framing>& framing = {});
void drawMappingPanel(Ui& ui, Rect header, Rect body);
// How it would be fitted into `body`, above its legend.
Framing framingOf(Ui& ui, const Plot& plot, const DrawContext& context, Rect body);
void drawComparison(Ui& ui, Rect area, const std::vector<const Panel*>& tabs);

// The selected thread in one line.
Phrase threadNote(const DrawContext& context);
double lowerCardHeight(Ui& ui);
void drawKernelPanel(Ui& ui, Rect header, Rect body);
void drawHostPanel(Ui& ui, Rect header, Rect body);
void drawFlatIdPanel(Ui& ui, Rect header, Rect body);
void drawSelectionPanel(Ui& ui, Rect header, Rect body);
PanelContent recordsPanel();

}  // namespace gridlens
