#include "app/ui/controls/controls.h"
#include "app/ui/own_code/kernel_ui.h"

namespace gridlens {
namespace {

ControlRows sceneRows(Ui& ui) {
  ControlRows rows;
  for (const auto add : {addOwnKernelControls, addImageControls, addLaunchControls, addKernelControls}) add(ui, rows);
  return rows;
}

// The kernel's controls share one heading.
Part sectionOf(Part part) {
  return part == Part::coords || part == Part::index || part == Part::write ? Part::guard : part;
}

}  // namespace

void drawAllControls(Ui& ui, Rect area) {
  ControlRows rows = sceneRows(ui);
  if (!ui.work.document.lacksLaunch()) addStepControls(ui, rows);
  drawControlRows(ui, "controls", rows, area);
}

void drawControlsInUse(Ui& ui, Rect area) {
  Layout& layout = ui.work.layout;
  std::vector<Phrase> titles;
  std::vector<Part> parts;
  std::vector<ControlRows> sections;
  for (ControlRow& row : sceneRows(ui)) {
    // What has no lines of its own, such as the choice of a kernel, shares the first tab.
    const bool startsSection = sections.empty() || (row.isHeading && row.changes != Part::other);
    if (startsSection) {
      titles.push_back(row.changes == Part::other ? "Kernel"_t : row.title);
      parts.push_back(row.changes);
      sections.emplace_back();
    }
    if (!startsSection || row.changes == Part::other) sections.back().push_back(std::move(row));
  }
  if (sections.empty()) return;
  const auto open =
      static_cast<std::size_t>(std::ranges::find(parts, sectionOf(layout.presenterCards.inUse)) - parts.begin()) %
      parts.size();
  if (const auto chosen =
          segments(ui, "section", area.cutTop(ui.em * 1.7, ui.em * 0.3), titles, open, Emphasis::selected))
    layout.putInUse(parts[*chosen]);
  drawControlRows(ui, "section." + std::to_string(open) + ".rows", sections[open], area);
}

}  // namespace gridlens
