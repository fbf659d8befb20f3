#pragma once

#include "app/course/progress.h"

namespace gridlens {

// A CSV file to hand in, with a row for each step: its status, the tries and the answers given.
std::string resultSheet(const Lesson& lesson, const Progress& progress, const Language& language);

// What a student changed in the step's scene, as the sheet gives the answer to a `make` task.
std::string changesMade(const LessonStep& step, const Scene& scene);

}  // namespace gridlens
