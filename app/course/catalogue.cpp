#include "app/course/catalogue.h"

#include <nlohmann/json.hpp>

#include "app/base/assets.h"
#include "app/base/text.h"
#include "app/course/lesson_file.h"

namespace gridlens {

const std::vector<Lesson>& builtInLessons() {
  static const std::vector<Lesson> lessons = [] {
    std::vector<Lesson> all;
    for (const Asset& file : assetsIn("lessons/")) {
      if (!file.name.ends_with(".toml")) continue;
      Lesson& lesson = all.emplace_back(parseLesson(file.bytes, Path(kExampleFolder) / pathFromUtf8(file.name)));
      lesson.id.erase(0, lesson.id.find('-') + 1);  // the number before it only sets the order
    }
    return all;
  }();
  return lessons;
}

const Lesson& builtInLesson(const std::string& id) {
  const std::vector<Lesson>& lessons = builtInLessons();
  std::vector<std::string> ids;
  for (const Lesson& lesson : lessons) {
    ids.push_back(lesson.id);
    if (parseInteger(id) == std::ssize(ids)) return lesson;
  }
  return lessons[findChoice(id, ids)];
}

const std::vector<Chapter>& courseChapters() {
  static const std::vector<Chapter> chapters = [] {
    std::vector<Chapter> all;
    const Lesson* end = builtInLessons().data() + builtInLessons().size();
    for (const nlohmann::json& entry : nlohmann::json::parse(asset("lessons/chapters.json"))) {
      const Lesson* first = &builtInLesson(entry.at("first"));
      if (!all.empty()) all.back().lessons = {all.back().lessons.data(), first};
      all.push_back({.lessons = {first, end}});
      entry.at("title").get_to(all.back().title.byLanguage);
    }
    return all;
  }();
  return chapters;
}

Lesson findLesson(const std::string& idOrFile) {
  const std::vector<Lesson>& lessons = builtInLessons();
  const Count number = parseInteger(idOrFile).value_or(0);
  const bool isBuiltIn =
      (number >= 1 && number <= std::ssize(lessons)) || std::ranges::count(lessons, idOrFile, &Lesson::id) > 0;
  const Path file = pathFromUtf8(idOrFile);
  std::error_code missing;
  const bool isFile = file.has_extension() || file.has_parent_path() || is_regular_file(file, missing);
  return isFile && !isBuiltIn ? loadLesson(file) : builtInLesson(idOrFile);
}

std::string publishLesson(const Lesson& lesson, const CompileKernel& compile,
                          const std::function<std::vector<ExpectedRun>(const LessonStep&)>& runSolution) {
  std::vector<PublishedStep> steps;
  for (const LessonStep& step : lesson.steps) {
    PublishedStep& published = steps.emplace_back(PublishedStep{step.scene});
    if (!step.exercise()) continue;
    published.exerciseName = step.exercise()->name;
    published.exercise.start = step.exercise()->code.start;
    published.exercise.expected = runSolution(step);
  }
  return publishLesson(lesson.file, steps, compile);
}

}  // namespace gridlens
