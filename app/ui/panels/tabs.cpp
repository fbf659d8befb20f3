#include "app/ui/panels/tabs.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kBetweenTabs = 0.95;
constexpr double kListButton = 1.7;

double tabWidth(UiKit& ui, const Tab& tab) {
  return ui.canvas.widthOf(ui.say(tab.title), ui.heading()) + ui.em * kBetweenTabs;
}

// Takes the last tabs out of `shown` until the rest fit. The open one stays.
std::vector<Tab> takeOverflow(UiKit& ui, std::vector<Tab>& shown, const View* open, double room) {
  std::vector<Tab> overflow;
  double needed = 0;
  for (const Tab& tab : shown) needed += tabWidth(ui, tab);
  for (auto i = std::ssize(shown) - 1;
       i >= 0 && shown.size() > 1 && needed + (overflow.empty() ? 0 : ui.em * kListButton) > room; --i) {
    if (shown[i].view == open) continue;
    needed -= tabWidth(ui, shown[i]);
    overflow.insert(overflow.begin(), shown[i]);
    shown.erase(shown.begin() + i);
  }
  return overflow;
}

const View* drawOverflow(UiKit& ui, const std::string& id, Rect rect, const std::vector<Tab>& overflow) {
  if (button(ui, id, rect.inset(0, ui.em * 0.15), "»", Emphasis::quiet)) ImGui::OpenPopup(id.c_str());
  tooltip(ui, "More views"_t);
  if (!ImGui::BeginPopup(id.c_str())) return nullptr;
  const View* chosen = nullptr;
  for (const Tab& tab : overflow) {
    if (ImGui::MenuItem(ui.say(tab.title).c_str())) chosen = tab.view;
    ui.widgetRects["tab." + tab.view->name] = lastItemRect();
  }
  ImGui::EndPopup();
  return chosen;
}

}  // namespace

const View* drawTabs(UiKit& ui, Layout& layout, Rect& header, const std::vector<Tab>& tabs, const View* open,
                     double keptFree) {
  std::vector<Tab> shown = tabs;
  const std::vector<Tab> overflow = takeOverflow(ui, shown, open, header.w - keptFree);
  const View* chosen = nullptr;
  for (const Tab& tab : shown) {
    const Rect rect = header.cutLeft(tabWidth(ui, tab) - ui.em * kBetweenTabs, ui.em * kBetweenTabs);
    const Rect target = ui.widgetRects["title." + tab.view->name] = rect.inset(-ui.em * 0.4, 0);
    TextStyle style = ui.heading();
    if (tabs.size() > 1 || !open) {
      const ButtonState state = invisibleButton(ui, "tab." + tab.view->name, target);
      if (state.pressed && tab.view != open) chosen = tab.view;
      if (tab.view == open)
        ui.canvas.fill({rect.x, rect.bottom() - ui.em * 0.2, rect.w, ui.em * 0.16}, ui.palette.accent, ui.em);
      if (tab.view != open) style = {Font::text, ui.em, state.hovered ? ui.palette.text : ui.palette.muted};
    }
    const bool isUnderPointer = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                                target.contains(vec(ImGui::GetMousePos()));
    if (isUnderPointer && ImGui::IsMouseDoubleClicked(0)) layout.maximised = layout.maximised ? nullptr : tab.view;
    ui.canvas.text(rect.centre(), ui.say(tab.title), style.aligned(Align::centre));
  }
  if (overflow.empty()) return chosen;
  header.x -= ui.em * 0.4;
  header.w += ui.em * 0.4;
  const View* listed =
      drawOverflow(ui, "more." + tabs.front().view->name, header.cutLeft(ui.em * kListButton, ui.em * 0.4), overflow);
  return listed ? listed : chosen;
}

}  // namespace gridlens
