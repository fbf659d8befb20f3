#pragma once

#include "app/ui/widgets.h"

namespace gridlens {

// Main and lower panels are tabs of one card each. Side panels and strips get cards of their own.
enum class Slot : std::uint8_t { main, side, strip, lower };

struct Panel {
  std::string id;
  std::string view;  // the name by which a Restriction allows it
  Phrase title;
  Slot slot;
  ImGuiKey key = ImGuiKey_None;
  const Plot* plot = nullptr;
  // For a panel that is more than a plot. `header` is what its card's tabs leave free.
  std::function<void(Ui&, Rect header, Rect body)> draw;
  std::function<bool(Workspace&)> offered;  // always, if unset
};

// A new view is one row here.
const std::vector<Panel>& panels();
bool isOffered(Workspace& work, const Panel& panel);
void bringForward(Workspace& work, const Panel& panel);

// Presenter mode starts with few panels; a panel's key calls the lower card up and sends it away.
struct PresenterExtras {
  bool showsLowerCard = false;
};

// Draws the tabs at the left of `header`, cuts them off it, and returns the one that is open.
const Panel& drawTabs(Ui& ui, Rect& header, const std::vector<const Panel*>& tabs, std::string& openTab);
void drawTabbedCard(Ui& ui, Rect area, const std::vector<const Panel*>& tabs, std::string& openTab);

// A plot with its legend and note, which the user can zoom, pan and point at.
void drawPlotPanel(Ui& ui, const std::string& id, const Plot& plot, const DrawContext& context, Rect header, Rect body);
void drawComparison(Ui& ui, Rect area, const std::vector<const Panel*>& tabs);

double lowerCardHeight(Ui& ui);
void drawKernelPanel(Ui& ui, Rect header, Rect body);
void drawHostPanel(Ui& ui, Rect header, Rect body);
void drawFlatIdPanel(Ui& ui, Rect header, Rect body);
void drawSelectionPanel(Ui& ui, Rect header, Rect body);
void drawRecordsPanel(Ui& ui, Rect header, Rect body);

}  // namespace gridlens
