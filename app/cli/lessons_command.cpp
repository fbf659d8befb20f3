#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/course/catalogue.h"
#include "app/course/lesson_file.h"
#include "app/course/quantities.h"
#include "app/course/result_sheet.h"

namespace gridlens {
namespace {

using LessonJson = nlohmann::ordered_json;

std::string taskName(const LessonStep& step) {
  constexpr std::array kNames{"read", "predict", "click", "make", "choose", "answer", "exercise"};
  static_assert(kNames.size() == std::variant_size_v<decltype(step.task)>);
  return kNames.at(step.task.index());
}

// All but the answer.
LessonJson stepJson(const LessonStep& step, const Language& language) {
  const Path file = step.exercise()        ? pathFromUtf8(step.exercise()->name)
                    : step.program.empty() ? step.scene.codeFile()
                                           : step.program;
  LessonJson json{{"title", step.title.in(language)},
                  {"text", step.text.in(language)},
                  {"question", step.question.in(language)},
                  {"task", taskName(step)},
                  {"source", file.empty() ? LessonJson() : LessonJson(utf8(file.filename()))}};
  if (const auto* task = std::get_if<PredictTask>(&step.task)) {
    for (const Quantity* quantity : task->quantities) json["quantities"].push_back(quantity->name);
  }
  if (const auto* task = std::get_if<ChooseTask>(&step.task)) {
    for (const LessonText& option : task->options) json["options"].push_back(option.in(language));
  }
  return json;
}

LessonJson lessonJson(const Lesson& lesson, const Progress& progress, const Language& language) {
  return {{"id", lesson.id},
          {"title", lesson.title.in(language)},
          {"summary", lesson.summary.in(language)},
          {"steps", lesson.steps.size()},
          {"steps_done", progress.countDone(lesson)}};
}

void printLessons(const Invocation& invocation, const LessonJson& list, const std::string& text) {
  print(invocation.has("json") ? list.dump(-1, ' ', false, LessonJson::error_handler_t::replace) + "\n" : text);
}

void listCourse(const Invocation& invocation, const Progress& progress) {
  const Language& language = *invocation.language;
  LessonJson list = LessonJson::array();
  std::string text;
  for (const Chapter& chapter : courseChapters()) {
    text += chapter.title.in(language) + "\n";
    for (const Lesson& lesson : chapter.lessons) {
      list.push_back(lessonJson(lesson, progress, language));
      list.back()["chapter"] = chapter.title.in(language);
      text += fmt::format("{:2}  {:<20}{}/{}  {}\n", list.size(), lesson.id, progress.countDone(lesson),
                          lesson.steps.size(), lesson.title.in(language));
    }
    text += "\n";
  }
  printLessons(invocation, list, text + invocation.say("Open one with: gridlens --lesson ID"_t) + "\n");
}

void describeLesson(const Invocation& invocation, const Lesson& lesson, const Progress& progress) {
  const Language& language = *invocation.language;
  LessonJson json = lessonJson(lesson, progress, language);
  std::string text = fmt::format("{}  {}/{}\n", excerpt(lesson.title.in(language), 200), progress.countDone(lesson),
                                 lesson.steps.size());
  for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
    const LessonStep& step = lesson.steps[i];
    json["step_list"].push_back(stepJson(step, language));
    json["step_list"].back()["done"] = progress.isDone(lesson, i);
    const LessonText& name = !step.title.empty() ? step.title : !step.question.empty() ? step.question : step.text;
    text += fmt::format("{:2}  {:<9}{}\n", i + 1, taskName(step), excerpt(name.in(language)));
  }
  printLessons(invocation, LessonJson::array({json}), text);
}

void writeSheet(const Invocation& invocation, const std::string& text, const std::vector<Path>& inputs) {
  const Path sheet = pathFromUtf8(invocation.value("sheet"));
  if (extensionOf(sheet) != ".csv") throw fileError(sheet, "the name must end in one of {0}"_t(".csv"));
  refuseToReplace(sheet, inputs);
  writeFile(sheet, text);
}

ExitStatus runLessons(Invocation& invocation) {
  Progress progress = loadProgress();
  if (invocation.has("name")) progress.name.set(invocation.value("name"));
  try {
    if (isProgressDamaged()) throw fileError(progressFile(), "the file is damaged, so some progress may be missing"_t);
  } catch (const BadInput& failure) {
    printNote(invocation.say(failure.message()));
  }
  if (!invocation.has("lesson")) {
    if (invocation.has("sheet")) writeSheet(invocation, courseSheet(progress, *invocation.language), {});
    listCourse(invocation, progress);
    return ExitStatus::clean;
  }
  const Lesson lesson = findLesson(invocation.value("lesson"));
  if (invocation.has("sheet"))
    writeSheet(invocation, resultSheet(lesson, progress, *invocation.language), {lesson.file});
  describeLesson(invocation, lesson, progress);
  return ExitStatus::clean;
}

}  // namespace

Command lessonsCommand() {
  return {"lessons",
          "List the course's lessons, with the steps done",
          false,
          {{"json", "", "Print JSON"},
           {"lesson", "ID|FILE", "Describe this lesson and its steps"},
           {"sheet", "FILE.csv", "Write the result sheet of the course, or of that lesson"},
           {"name", "NAME", "The student's name on the sheet"}},
          runLessons};
}

}  // namespace gridlens
