#pragma once

// All that the rest of the window calls of the course.

#include "app/ui/banner.h"
#include "app/ui/commands.h"

namespace gridlens {

// Opens the lesson that was asked for, or on a first start offers the course.
void startCourse(Workspace& work, const WindowRequest& request);
// True if the file is a lesson, and is now open. Any other scene ends the lesson or puzzle. Throws BadInput.
bool openIfLesson(Workspace& work, const Path& path);
std::vector<WindowCommand> courseCommands();

// Each cuts its room off `area`. The first returns true if it has taken the place of the usual sidebar.
bool drawCourseSidebar(Ui& ui, Rect& area, double gap);
void drawCourseOffer(Ui& ui, Rect& area, double gap);
// In place of the verdict, where that would give the answer away. Only while work.result() is there.
std::optional<Banner> courseBanner(Ui& ui);

// In place of the panels, where the step has a program. False if it has none.
bool drawStoredRun(Ui& ui, Rect area, double gap);

PanelContent sizesPanel();

}  // namespace gridlens
