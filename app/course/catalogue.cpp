#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/lesson_file.h"

namespace gridlens {

const std::vector<Lesson>& builtInLessons() {
  static const std::vector<Lesson> lessons = [] {
    std::vector<Lesson> all;
    for (const Asset& file : assetsIn("lessons/")) {
      Lesson& lesson = all.emplace_back(parseLesson(file.bytes, pathFromUtf8(file.name)));
      lesson.id.erase(0, lesson.id.find('-') + 1);  // the number before it only sets the order
    }
    return all;
  }();
  return lessons;
}

Lesson findLesson(const std::string& idOrFile) {
  const std::vector<Lesson>& lessons = builtInLessons();
  std::vector<std::string> ids;
  for (const Lesson& lesson : lessons) {
    ids.push_back(lesson.id);
    if (idOrFile == lesson.id || parseInteger(idOrFile) == std::ssize(ids)) return lesson;
  }
  const Path file = pathFromUtf8(idOrFile);
  std::error_code missing;
  if (file.has_extension() || file.has_parent_path() || is_regular_file(file, missing)) return loadLesson(file);
  return lessons[findChoice(idOrFile, ids)];
}

}  // namespace gridlens
