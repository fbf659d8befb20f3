#include <imgui_internal.h>

#include <utility>

#include "app/base/text.h"
#include "app/ui/bars.h"
#include "app/ui/shell/commands.h"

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

// The chords that a text box has no use for.
bool worksWhileTyping(ImGuiKeyChord chord) {
  const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
  if ((chord & ImGuiMod_Ctrl) != 0) return key != ImGuiKey_C && key != ImGuiKey_Y && key != ImGuiKey_Z;
  return (key >= ImGuiKey_F1 && key <= ImGuiKey_F12) || key == ImGuiKey_PageUp || key == ImGuiKey_PageDown;
}

bool isDigitKey(ImGuiKeyChord chord) { return chord >= ImGuiKey_0 && chord <= ImGuiKey_9; }

// A clicker sends PageDown and PageUp. Outside a lesson, they reveal the answer and then step.
void followClicker(Workspace& work) {
  const bool forward = ImGui::IsKeyPressed(ImGuiKey_PageDown);
  if (!forward && !ImGui::IsKeyPressed(ImGuiKey_PageUp)) return;
  for (const char* id : {forward ? "inside-next" : "inside-back", forward ? "step" : "back"}) {
    if (command(id).isEnabled(work)) return command(id).run(work);
  }
  if (forward && command("conceal").isEnabled(work)) work.layout.concealed = false;
}

}  // namespace

std::string WindowCommand::keyName() const {
  if (keys.empty()) return {};
  std::string name = ImGui::GetKeyChordName(keys.front());
  for (const auto& [word, sign] : {std::pair{"LeftArrow", "←"},
                                   {"RightArrow", "→"},
                                   {"UpArrow", "↑"},
                                   {"DownArrow", "↓"},
                                   {"LeftBracket", "["},
                                   {"RightBracket", "]"},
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
  const bool typing = context.IO.WantTextInput;
  const bool inPopup = !work.messages.dialogs.empty() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  // Escape drops ImGui's focus but leaves its cursor on, and Tab then finds no widget to go on from.
  if (!typing && !inPopup && context.NavId == 0) ImGui::SetNavCursorVisible(false);
  // When a step goes with its answer box, ImGui would put the focus ring on the first menu.
  const ImGuiWindow* holder = ImGui::FindWindowByID(ui.keyboard.focusHolder);
  if (holder && !holder->WasActive && (holder->RootWindow->Flags & ImGuiWindowFlags_Popup) == 0 && !inPopup)
    ImGui::SetNavCursorVisible(false);
  ui.keyboard.focusHolder = context.NavWindow ? context.NavWindow->ID : 0;
  // A menu that closes gives the arrow keys back to the map.
  if (std::exchange(ui.keyboard.inMenu, menuIsOpen(work)) && !inPopup) ImGui::SetNavCursorVisible(false);
  // ImGui acts on Escape before a frame's own code runs, so how the last frame ended counts too.
  const bool captured = std::exchange(ui.keyboard.captured, typing || inPopup) || typing || inPopup;
  const bool navigating = std::exchange(ui.keyboard.navigating, context.NavCursorVisible) || context.NavCursorVisible;
  const ImGuiKeyChord modifiers = std::exchange(ui.keyboard.modifiers, context.IO.KeyMods);
  const auto keepFromImGui = [](ImGuiKey key) { ImGui::SetKeyOwner(key, ImGui::GetID("shortcuts")); };
  for (const ImGuiKey key : kNavigationKeys) {
    if (!captured && !navigating && key != ImGuiKey_Escape) keepFromImGui(key);
  }
  for (const ImGuiKey key : {ImGuiKey_PageUp, ImGuiKey_PageDown}) {
    // A clicker must not move the focus.
    if (!inPopup && (work.course.lesson || work.layout.presenting || !navigating)) keepFromImGui(key);
  }
  if (work.layout.presenting && !work.course.lesson && !inPopup) followClicker(work);
  // The user may have left to copy the page's address, which must then hold what they typed.
  if (context.IO.AppFocusLost && !ui.keyboard.editedBox.empty()) ImGui::ClearActiveID();
  const std::optional<LessonState>& lesson = work.course.lesson;
  const bool digitsAnswer = lesson && lesson->awaitsAnswer() && !lesson->attempt.typed.empty();
  for (const WindowCommand& entry : commands()) {
    const auto isPressed = [&](ImGuiKeyChord chord) {
      const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
      if ((captured && !worksWhileTyping(chord)) || (navigating && std::ranges::count(kNavigationKeys, key) > 0))
        return false;
      if (digitsAnswer && isDigitKey(chord)) return false;
      return ImGui::IsKeyPressed(key, entry.repeats) && modifiersAtPress(key, modifiers) == (chord & ImGuiMod_Mask_);
    };
    if ((inPopup && entry.id != "quit") || !std::ranges::any_of(entry.keys, isPressed) || !entry.isEnabled(work))
      continue;
    if (typing) {
      ImGui::ClearActiveID();
      ImGui::SetNavCursorVisible(false);  // gives the arrow keys back to the map
    }
    if (typing && !ui.keyboard.editedBox.empty()) {
      ui.keyboard.waitingCommand = entry.id;
    } else {
      entry.run(work);
    }
  }
}

void finishShortcuts(Ui& ui) {
  const std::string id = std::exchange(ui.keyboard.waitingCommand, {});
  if (!id.empty() && command(id).isEnabled(ui.work)) command(id).run(ui.work);
}

}  // namespace gridlens
