#pragma once

// Opening scenes and lessons whose images may not have come with them.

#include "app/io/document_file.h"
#include "app/ui/state/workspace.h"

namespace gridlens {

// Asks first for each image that is missing. A lesson opens at `step`, if it has that many. Throws BadInput.
void openDocument(Workspace& work, const DocumentFile& document, bool isLesson, std::size_t step = 0);
// False, and nothing happens, unless the file is a scene or lesson that lacks an image.
bool askForMissingImage(Workspace& work, const Path& file);
// True if an image is being asked for, and this file is one.
bool offerMissingImage(Workspace& work, const Path& file);

}  // namespace gridlens
