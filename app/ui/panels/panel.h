#pragma once

#include <functional>

#include "app/view/plot.h"

namespace gridlens {

class BlockView;
struct Ui;
class Workspace;

// Main and lower panels are tabs of one card each. Side panels and strips get cards of their own.
enum class Slot : std::uint8_t { main, side, strip, lower };

// Draws a panel that is more than a plot, and owns its state. `header` is what the card's tabs leave free.
using PanelContent = std::function<void(Ui&, Rect header, Rect body)>;

struct Panel {
  std::string id;
  std::string view;  // the name by which a Restriction allows it
  Phrase title;
  Slot slot;
  int digitKey = 0;  // 0 for none
  const Plot* plot = nullptr;
  PanelContent draw;
  std::function<bool(Workspace&)> offered;  // always, if unset
  const BlockView* blockView = nullptr;
};

// A new view is one row here.
std::vector<Panel> makePanels();

}  // namespace gridlens
