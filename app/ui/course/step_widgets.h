#pragma once

// What a step puts below its question. The results are set when the column is drawn.

#include "app/ui/shell/ui.h"
#include "app/ui/toolkit/column.h"

namespace gridlens {

void addFields(Ui& ui, LessonState& run, Column& column, bool& submits);
void addOptions(Ui& ui, const LessonState& run, Column& column, std::optional<std::size_t>& chosen);
// The budget, the cases, the hints so far and the buttons.
void addExercise(Ui& ui, LessonState& run, Column& column);
// The kernel's choices and sliders, and the quantities that the step watches.
void addKernelRows(Ui& ui, const LessonState& run, Column& column);

}  // namespace gridlens
