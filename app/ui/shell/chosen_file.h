#pragma once

// What follows the choice of a file, in whichever dialog. Both show what goes wrong.

#include "app/ui/shell/platform.h"

namespace gridlens {

bool openChosenFile(Workspace& work, const Path& path, const FileAction& open);
// Never replaces an input, and asks before it replaces any other file, unless the user has agreed already.
void saveChosenFile(Workspace& work, const Path& path, bool mayReplace, const FileAction& save,
                    const std::function<void()>& onSaved);

}  // namespace gridlens
