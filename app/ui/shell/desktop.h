#pragma once

// What differs between the desktops. The page has none of it.

#include <string>

namespace gridlens {

// Hands a file's whole path or a web address to the user's own program for it, which may outlive us. False if the
// system has no way to.
bool openInOwnProgram(const std::string& target);

bool desktopRunsWholePrograms();

}  // namespace gridlens
