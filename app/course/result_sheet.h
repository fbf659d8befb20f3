#pragma once

#include "app/course/progress.h"

namespace gridlens {

// CSV files to hand in, with a row for each step: its status, the tries and the answers given, and who saved it when.

// Scripts read its headings, so they are the same in every language.
std::string resultSheet(const Lesson& lesson, const Progress& progress, const Language& language);
// All built-in lessons, and then the puzzles that were tried.
std::string courseSheet(const Progress& progress, const Language& language);

// What a student changed in the step's scene, as the sheet gives the answer to a `make` task.
std::string changesMade(const LessonStep& step, const Scene& scene);

}  // namespace gridlens
