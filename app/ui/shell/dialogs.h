#pragma once

#include "app/ui/shell/platform.h"
#include "app/ui/shell/ui.h"

namespace gridlens {

void drawTopDialog(Ui& ui, Rect window);
// Cuts a row of buttons off `body`: the dialog's action, if it has one, and one that closes it. True when the action
// is chosen.
bool dialogButtons(Ui& ui, Dialog& dialog, Rect& body, const Phrase& action, bool enabled = true);

// Runs `action` once the scene's launch has ended: now, or behind a dialog that keeps the scene as it is.
void afterLaunch(Workspace& work, std::function<void(Workspace&)> action);

std::unique_ptr<Dialog> confirmDialog(Phrase title, Phrase text, Phrase action, std::function<void(Workspace&)> run);
// Some lines of code below a text. One that starts with - or + has the colour of a mistake or its mend.
std::unique_ptr<Dialog> codeDialog(Phrase title, Phrase text, std::string_view code);
// For a desktop that has none of its own. All other code calls askToOpen and askToSave.
std::unique_ptr<Dialog> openDialog(Workspace& work, Phrase title, std::vector<std::string> extensions, FileAction open);
// Asks before it overwrites, and stays open if `save` throws. The name's extension is added where the user leaves it
// out.
std::unique_ptr<Dialog> saveDialog(Workspace& work, Phrase title, const std::string& name, FileAction save);
// Asks for a line of text. `accept` throws BadInput to keep the dialog open.
using TextAction = std::function<void(Workspace&, const std::string&)>;
std::unique_ptr<Dialog> entryDialog(Phrase title, Phrase help, std::string text, TextAction accept);
// Keeps the address of the page in the settings. `then` may be empty.
void askForSite(Workspace& work, const std::function<void(Workspace&)>& then);
std::unique_ptr<Dialog> goToDialog();
std::unique_ptr<Dialog> pixelsDialog(Workspace& work);
std::unique_ptr<Dialog> newRowDialog(Workspace& work);
std::unique_ptr<Dialog> findingsDialog();
std::unique_ptr<Dialog> helpDialog();
std::unique_ptr<Dialog> exportDialog(Workspace& work);

}  // namespace gridlens
