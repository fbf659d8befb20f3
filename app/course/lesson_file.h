#pragma once

#include "app/course/lesson.h"
#include "app/io/published.h"

namespace gridlens {

constexpr int kLessonFormat = 1;

// Both throw BadInput that names the file, the line and the cause. Images are found beside the file.
Lesson parseLesson(std::string_view text, const Path& file);
Lesson loadLesson(const Path& file);
// Whether a TOML file is meant as a lesson and not as a scene. Throws BadInput if it is not TOML.
bool isLessonFile(const Path& file);

// The lessons in assets/lessons, in order of their files' names.
const std::vector<Lesson>& builtInLessons();
// By its id or number. Throws BadInput.
const Lesson& builtInLesson(const std::string& id);
// A built-in lesson, or a file. Throws BadInput.
Lesson findLesson(const std::string& idOrFile);

// The text of a published file. Only for a lesson that was read from a file.
// The solutions of its exercises are run, and only what they do is kept.
std::string publishLesson(const Lesson& lesson, const CompileKernel& compile,
                          const std::function<std::vector<ExpectedRun>(const LessonStep&)>& runSolution);

struct NewStep {
  Scene scene;
  std::string text;
  std::vector<std::string> views;
  std::optional<Point> selection;
  bool hidesAnswer = false;
};

// Adds a step at the end of a lesson file, or starts one, and gives the lesson as it then is. What the file held stays
// as it was written. Throws BadInput, with the file untouched, if the result would not be a lesson.
Lesson appendStep(const Path& file, const NewStep& step);

}  // namespace gridlens
