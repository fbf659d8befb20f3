#pragma once

// Links and published files in the window. The page calls the first four.

#include "app/io/link.h"
#include "app/ui/shell/commands.h"

namespace gridlens {

// The address of the published file that a link opens; empty if it names none, or is bad. Before it opens the link, the
// page fetches that file to this place below WebPage::files.
std::string fileOfLink(std::string_view text);
// A bad link gives a message and the default scene.
void openLink(Workspace& work, std::string_view text);
// In place of openLink's message that the site lacks the file. `status` is that of HTTP, or 0 if no whole answer came.
void reportFailedDownload(Workspace& work, const std::string& file, int status);
// What the window shows, without the #. Nothing if no link can bring it back, as with an image of the user's own.
std::optional<std::string> currentFragment(const Workspace& work);

std::vector<WindowCommand> sharingCommands();

}  // namespace gridlens
