#pragma once

// All that the rest of the window calls of the course.

#include "app/ui/commands.h"

namespace gridlens {

// Opens the lesson that was asked for, or on a first start offers the course.
void startCourse(Workspace& work, const WindowRequest& request);
// True if the file is a lesson, and is now open. Any other scene ends the lesson or puzzle. Throws BadInput.
bool openIfLesson(Workspace& work, const Path& path);
std::vector<WindowCommand> courseCommands();

// Each cuts its room off `area`, and returns true if it has taken the place of the usual sidebar or verdict.
bool drawCourseSidebar(Ui& ui, Rect& area, double gap);
bool drawCourseBanner(Ui& ui, Rect& area, double gap);

PanelContent sizesPanel();

}  // namespace gridlens
