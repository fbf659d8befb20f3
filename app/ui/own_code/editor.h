#pragma once

// Only in the page: the window's side of the editor (app/web/editor), whose files lie in one folder.

#include "app/ui/state/workspace.h"

namespace gridlens {

// Whether the scene or the open program is made of the editor's files.
bool showsEditorsCode(const Workspace& work);
// Runs the program, or launches the kernel if no file has a main. `request` is a RunRequest of app/web/editor/page.ts.
void runEditorsCode(Workspace& work, const std::string& request);
// Takes the editor's last code off the screen. If it `waits`, the views stay away until the next Run.
void leaveEditorsCode(Workspace& work, bool waits);
// `code` is packed already.
void copyLinkToCode(Workspace& work, const std::string& code);

// These two give the JSON of a Look and of a Report (app/web/editor/page.ts).
std::string editorLook(const Workspace& work);
std::string editorReport(Workspace& work);
// Goes to the thread or cell of a finding, by its number in the report.
void showReportedFinding(Workspace& work, std::size_t number);

}  // namespace gridlens
