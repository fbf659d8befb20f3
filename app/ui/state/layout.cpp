#include "app/ui/state/layout.h"

namespace gridlens {

void Layout::bringForward(const View& view, bool comparing) {
  if (view.plot) activePlot = view.name;
  if (maximised) maximised = &view;
  if (view.slot != Slot::main) narrowTab = view.name;
  if (view.slot == Slot::side) sideTab = view.name;
  if (view.slot == Slot::main || (view.slot == Slot::side && cards.side == 0 && shape != WindowShape::narrow) ||
      (comparing && view.plot)) {
    // The launch map and the derivation of the flat id explain each other.
    if (view.name == "launch" && lowerTab == "code") lowerTab = "flat-id";
    if (view.name == "coverage" && lowerTab == "flat-id") lowerTab = "code";
    mainTab = view.name;
    wantsLowerCard = false;
  } else if (view.slot == Slot::strip && presentsCards()) {
    presenterCards.memory = !presenterCards.memory;
  } else if (view.slot == Slot::strip || view.slot == Slot::lower) {
    presenterCards.code = wantsLowerCard = true;
    lowerTab = view.name;
  }
}

void Layout::putInUse(Part part) {
  presenterCards.inUse = part;
  lowerTab = part == Part::grid || part == Part::block || part == Part::launch ? "host" : "code";
}

void Layout::resetCameras() {
  for (auto& [id, state] : plots) state.camera = {};
  times.reset();
}

}  // namespace gridlens
