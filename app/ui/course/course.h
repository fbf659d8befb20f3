#pragma once

// All that the rest of the window calls of the course.

#include "app/ui/shell/banner.h"
#include "app/ui/shell/commands.h"

namespace gridlens {

std::vector<WindowCommand> courseCommands();
// In the open menu. Each leads to the first lesson of its chapter that is not finished.
void drawChapterItems(Ui& ui);

// The lesson or the puzzle, in place of the controls.
void drawCourseCard(Ui& ui, Rect inside);
// Each cuts its room off what it is given: the top, and the right.
void drawCourseOffer(Ui& ui, Rect& area, double gap);
void drawOfferButtons(Ui& ui, Rect& bar);
// In place of the verdict, where that would give the answer away. Only while work.result() is there.
std::optional<Banner> courseBanner(Ui& ui);

// Until an exercise is checked, it has no launch.
Banner uncheckedExerciseBanner(const Ui& ui);
void drawUncheckedExercise(Ui& ui, Rect area);

// In place of the panels, where the step has a program. False if it has none.
bool drawStoredRun(Ui& ui, Rect area, double gap);

}  // namespace gridlens
