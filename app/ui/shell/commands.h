#pragma once

// One table feeds the menus, the shortcuts and the help.

#include "app/ui/shell/ui.h"

namespace gridlens {

enum class Menu : std::uint8_t { file, edit, view, lenses, select, step, lessons, help };
const std::vector<Phrase>& menuTitles();

struct WindowCommand {
  std::string id;
  Menu menu;
  Phrase label;
  std::vector<ImGuiKeyChord> keys;  // the first is the one shown
  std::function<void(Workspace&)> run;
  std::function<bool(Workspace&)> enabled;  // always, if unset
  std::function<bool(Workspace&)> checked;  // for one that switches something on
  bool repeats = false;                     // while its key is held
  bool startsGroup = false;

  bool isEnabled(Workspace& work) const {
    return !work.layout.restriction.lockedCommands.contains(id) && (!enabled || enabled(work));
  }
  std::string keyName() const;
};

const std::vector<WindowCommand>& commands();
const WindowCommand& command(std::string_view id);

void runShortcuts(Ui& ui);
// At the end of a frame, when a box that was being typed in has handed over its value.
void finishShortcuts(Ui& ui);
}  // namespace gridlens
