#pragma once

// The course's cards and dialogs.

#include "app/ui/shell/banner.h"
#include "app/ui/state/course_state.h"

namespace gridlens {

void drawLessonCard(Ui& ui, LessonState& run, Rect area);
void drawPuzzleCard(Ui& ui, PuzzleState& run, Rect area);

// "5. Round the grid up"; a lecturer's lesson has no number.
std::string numberedTitle(const Lesson& lesson, const Language& language);
// Tells the steps that are done from the rest.
Color stepColor(Ui& ui, const Lesson& lesson, std::size_t step);

Banner storedRunBanner(const Ui& ui, const StoredRun& run);

std::unique_ptr<Dialog> courseDialog();
std::unique_ptr<Dialog> addSceneDialog(Workspace& work);

}  // namespace gridlens
