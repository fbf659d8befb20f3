#pragma once

// What the files of the table of commands share.

#include "app/ui/shell/commands.h"

namespace gridlens {

using Work = Workspace&;
constexpr ImGuiKeyChord kCtrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord kShift = ImGuiMod_Shift;

inline WindowCommand repeating(WindowCommand entry) {
  entry.repeats = true;
  return entry;
}

inline WindowCommand newGroup(WindowCommand entry) {
  entry.startsGroup = true;
  return entry;
}

std::vector<WindowCommand> blockCommands();
std::vector<WindowCommand> viewCommands();

}  // namespace gridlens
