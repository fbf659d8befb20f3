#pragma once

// What the window asks of the system that it runs on: a desktop, or a browser's page. Its events, clipboard and full
// screen are in display.h.

#include "app/ui/state/workspace.h"

namespace gridlens {

using FileAction = std::function<void(Workspace&, const Path&)>;

// Each calls its action once the user has chosen, now or in a later frame, and shows what the action throws.
void askToOpen(Workspace& work, Phrase title, std::vector<std::string> extensions, FileAction open);
// The file ends up where the user wants it, with the extension of `name`.
void askToSave(Workspace& work, Phrase title, const std::string& name, FileAction save);

// A further file that belongs to the one that askToSave is saving. Throws BadInput.
void saveBeside(const Path& path, std::string_view bytes);

// Saves a PNG file without asking where. Throws BadInput.
void keepScreenshot(Workspace& work, std::string_view png);

struct WindowCommand;
// Takes out the commands that mean nothing here, and the keys that belong to the system.
void fitToPlatform(std::vector<WindowCommand>& commands);

}  // namespace gridlens
