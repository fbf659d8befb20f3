#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/course/lesson_file.h"
#include "app/course/progress.h"

namespace gridlens {
namespace {

ExitStatus runLessons(Invocation& invocation) {
  const Language& language = *invocation.language;
  const Progress progress = loadProgress();
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  std::string text;
  for (const Lesson& lesson : builtInLessons()) {
    list.push_back({{"id", lesson.id},
                    {"title", lesson.title.in(language)},
                    {"summary", lesson.summary.in(language)},
                    {"steps", lesson.steps.size()},
                    {"steps_done", progress.countDone(lesson)}});
    text += fmt::format("{:2}  {:<20}{}/{}  {}\n", list.size(), lesson.id, progress.countDone(lesson),
                        lesson.steps.size(), lesson.title.in(language));
  }
  text += "\n" + invocation.say("Open one with: gridlens --lesson ID"_t) + "\n";
  print(invocation.has("json") ? list.dump() + "\n" : text);
  return ExitStatus::clean;
}

}  // namespace

Command lessonsCommand() {
  return {"lessons", "List the course's lessons, with the steps done", false, {{"json", "", "Print JSON"}}, runLessons};
}

}  // namespace gridlens
