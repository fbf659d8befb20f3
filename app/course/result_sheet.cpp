#include "app/course/result_sheet.h"

#include "app/base/text.h"
#include "app/io/csv.h"
#include "app/io/scene_options.h"

namespace gridlens {
namespace {

// Without it, Excel reads the file in the system's code page.
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

std::string stepStatus(const LessonStep& step, bool isDone, const StepTries& tries) {
  if (!step.hasTask()) return isDone ? "read" : "open";
  if (tries.sawAnswer) return "shown";
  return isDone ? "right" : tries.count > 0 ? "wrong" : "open";
}

}  // namespace

std::string resultSheet(const Lesson& lesson, const Progress& progress, const Language& language) {
  std::string text = std::string(kUtf8Mark) + "lesson,step,title,question,status,tries,answers\n";
  for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
    const LessonStep& step = lesson.steps[i];
    const StepTries tries = progress.triesAt(lesson, i);
    const bool isDone = progress.isDone(lesson, i);
    text += join({csvField(lesson.title.in(language)), std::to_string(i + 1), csvField(step.title.in(language)),
                  csvField(replaceAll(step.question.in(language), "`", "")), stepStatus(step, isDone, tries),
                  step.hasTask() ? std::to_string(tries.count) : "", csvField(join(tries.answers, "\n"))},
                 ",") +
            "\n";
  }
  return text;
}

std::string changesMade(const LessonStep& step, const Scene& scene) {
  std::vector<std::string> changes;
  for (const CodeChoice& choice : step.choices) {
    const std::size_t pick = choice.pickIn(scene.kernel().compile);
    if (pick != choice.pickIn(step.scene.kernel().compile))
      changes.push_back(std::to_string(choice.line) + ": " + choice.alternatives[pick]);
  }
  Scene rest = scene;
  rest.engine = step.scene.engine;
  rest.language = step.scene.language;
  rest.editKernel().compile = step.scene.kernel().compile;
  for (const Option& option : optionsOf(rest, step.scene)) changes.push_back(option.key + " " + option.value);
  return join(changes, " | ");
}

}  // namespace gridlens
