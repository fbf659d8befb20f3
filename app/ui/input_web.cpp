// Hands the events of app/web/site/input.js to ImGui.

#include <imgui.h>

#include <algorithm>

#include "app/ui/shell/commands.h"
#include "app/ui/toolkit/browser.h"

namespace gridlens {
namespace {

ImGuiKey keyNamed(std::string_view name) {
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
    if (name == ImGui::GetKeyName(static_cast<ImGuiKey>(key))) return static_cast<ImGuiKey>(key);
  }
  return ImGuiKey_None;
}

// Function keys and chords with Ctrl stay the browser's, unless a command or a text box has a use for them.
bool takesKey(ImGuiKey key, bool ctrl, bool shift) {
  if (!ctrl && (key < ImGuiKey_F1 || key > ImGuiKey_F24)) return key != ImGuiKey_None;
  constexpr std::array kEditing{ImGuiKey_A,      ImGuiKey_X,         ImGuiKey_Backspace,
                                ImGuiKey_Delete, ImGuiKey_LeftArrow, ImGuiKey_RightArrow,
                                ImGuiKey_Home,   ImGuiKey_End,       ImGuiKey_Enter};
  if (ImGui::GetIO().WantTextInput && std::ranges::count(kEditing, key) > 0) return true;
  const ImGuiKeyChord chord = key | (ctrl ? ImGuiMod_Ctrl : 0) | (shift ? ImGuiMod_Shift : 0);
  return std::ranges::any_of(commands(),
                             [&](const WindowCommand& entry) { return std::ranges::count(entry.keys, chord) > 0; });
}

}  // namespace

extern "C" {

void GRIDLENS_EXPORT(pageModifiers)(bool ctrl, bool shift) {
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, ctrl);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, shift);
}

void GRIDLENS_EXPORT(pagePointer)(float x, float y, bool isFinger) {
  ImGui::GetIO().AddMouseSourceEvent(isFinger ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
  ImGui::GetIO().AddMousePosEvent(x, y);
}

void GRIDLENS_EXPORT(pagePointerLeft)() { ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX); }
void GRIDLENS_EXPORT(pageButton)(bool down) { ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, down); }
void GRIDLENS_EXPORT(pageWheel)(float across, float up) { ImGui::GetIO().AddMouseWheelEvent(across, up); }
void GRIDLENS_EXPORT(pageFocus)(bool has) { ImGui::GetIO().AddFocusEvent(has); }
void GRIDLENS_EXPORT(pageText)(const char* text) { ImGui::GetIO().AddInputCharactersUTF8(text); }

// Keys have ImGui's names. False if the key is left to the browser.
bool GRIDLENS_EXPORT(pageKeyDown)(const char* name, bool ctrl, bool shift) {
  const ImGuiKey key = keyNamed(name);
  if (!takesKey(key, ctrl, shift)) return false;
  ImGui::GetIO().AddKeyEvent(key, true);
  return true;
}

void GRIDLENS_EXPORT(pageKeyUp)(const char* name) {
  if (const ImGuiKey key = keyNamed(name); key != ImGuiKey_None) ImGui::GetIO().AddKeyEvent(key, false);
}

// A page sees the clipboard only when the browser hands it over, so Ctrl+V is played to ImGui afterwards.
void GRIDLENS_EXPORT(pagePaste)(const char* text) {
  static std::string pasted;
  pasted = text;
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = [](ImGuiContext*) { return pasted.c_str(); };
  pageModifiers(true, false);
  ImGui::GetIO().AddKeyEvent(ImGuiKey_V, true);
  ImGui::GetIO().AddKeyEvent(ImGuiKey_V, false);
  pageModifiers(false, false);
}
}

}  // namespace gridlens
