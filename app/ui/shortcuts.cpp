#include <imgui_internal.h>

#include <utility>

#include "app/base/text.h"
#include "app/ui/commands.h"

namespace gridlens {
namespace {

// While Tab has put a focus ring on a widget, these keys are that widget's.
constexpr std::array kNavigationKeys{ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow, ImGuiKey_DownArrow,
                                     ImGuiKey_Space,     ImGuiKey_Home,       ImGuiKey_End,     ImGuiKey_Escape};

// A slow frame can take in both a key's press and the release of its Ctrl, so the events are read in order.
ImGuiKeyChord modifiersAtPress(ImGuiKey key, ImGuiKeyChord modifiers) {
  for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
    if (event.Type != ImGuiInputEventType_Key) continue;
    if (event.Key.Key == key && event.Key.Down) break;
    const ImGuiKeyChord changed = event.Key.Key & ImGuiMod_Mask_;
    modifiers = event.Key.Down ? modifiers | changed : modifiers & ~changed;
  }
  return modifiers;
}

bool isPressed(const WindowCommand& entry, bool navigating, ImGuiKeyChord modifiersBefore) {
  return std::ranges::any_of(entry.keys, [&](ImGuiKeyChord chord) {
    const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
    if (navigating && std::ranges::count(kNavigationKeys, key) > 0) return false;
    return ImGui::IsKeyPressed(key, entry.repeats) &&
           modifiersAtPress(key, modifiersBefore) == (chord & ImGuiMod_Mask_);
  });
}

}  // namespace

std::string WindowCommand::keyName() const {
  if (keys.empty()) return {};
  std::string name = ImGui::GetKeyChordName(keys.front());
  for (const auto& [word, sign] : {std::pair{"LeftArrow", "←"},
                                   {"RightArrow", "→"},
                                   {"UpArrow", "↑"},
                                   {"DownArrow", "↓"},
                                   {"Equal", "="},
                                   {"Minus", "−"},
                                   {"Period", "."},
                                   {"Escape", "Esc"},
                                   {"PageDown", "PgDn"},
                                   {"PageUp", "PgUp"}}) {
    name = replaceAll(name, word, sign);
  }
  return name;
}

const WindowCommand& command(std::string_view id) {
  const auto found = std::ranges::find(commands(), id, &WindowCommand::id);
  if (found == commands().end()) throw std::logic_error("no command " + std::string(id));
  return *found;
}

void runShortcuts(Ui& ui) {
  Workspace& work = ui.work;
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  const bool captured =
      context.IO.WantTextInput || !work.dialogs.empty() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  // Escape drops ImGui's focus but leaves its cursor on, and Tab then finds no widget to go on from.
  if (!captured && context.NavId == 0) ImGui::SetNavCursorVisible(false);
  // ImGui acts on Escape before a frame's own code runs, so how the last frame ended counts too.
  const bool wasCaptured = std::exchange(ui.keyboard.captured, captured);
  const bool navigating = std::exchange(ui.keyboard.navigating, context.NavCursorVisible) || context.NavCursorVisible;
  const ImGuiKeyChord modifiers = std::exchange(ui.keyboard.modifiers, context.IO.KeyMods);
  if (captured || wasCaptured) return;
  if (!navigating) {
    for (const ImGuiKey key : kNavigationKeys) {
      if (key != ImGuiKey_Escape) ImGui::SetKeyOwner(key, ImGui::GetID("shortcuts"));
    }
  }
  for (const WindowCommand& entry : commands()) {
    if (isPressed(entry, navigating, modifiers) && entry.isEnabled(work)) entry.run(work);
  }
}

void commandButton(Ui& ui, const std::string& id, Rect rect, const Phrase& label, Emphasis emphasis) {
  const WindowCommand& entry = command(id);
  const bool pressed = button(ui, id, rect, label, emphasis, entry.isEnabled(ui.work));
  tooltip(ui, "{0} ({1})"_t(entry.label, entry.keyName()));
  if (pressed) entry.run(ui.work);
}

}  // namespace gridlens
