#include "app/course/result_sheet.h"

#include <ctime>

#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/course/puzzle.h"
#include "app/io/csv.h"
#include "app/io/scene_options.h"

namespace gridlens {
namespace {

struct Status {
  std::string name;
  Phrase words;
};

Status statusOf(bool hasTask, bool isDone, const StepTries& tries) {
  if (!hasTask && isDone) return {"read", "Has been read"_t};
  if (hasTask && tries.sawAnswer) return {"shown", "Saw the answer"_t};
  if (isDone) return {"right", "Solved"_t};
  return tries.count > 0 ? Status{"wrong", "Not solved yet"_t} : Status{"open", "Not answered"_t};
}

std::string localTime() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread asks for the date
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", std::localtime(&now))};
}

struct StepWords {
  std::string lesson;
  std::size_t number = 0;
  std::string title;
  std::string question;
  bool hasTask = true;
};

class Sheet {
 public:
  Sheet(const Progress& progress, const Language& language, const Language& ofHeadings)
      : progress_(progress), language_(language) {
    text_ += "lesson,step,title,question,status,tries,answers,result,id,name,date,code"_t.in(ofHeadings) + "\n";
  }

  void addLesson(const Lesson& lesson) {
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
      const LessonStep& step = lesson.steps[i];
      addRow(lesson, i,
             {lesson.title.in(language_), i + 1, step.title.in(language_),
              replaceAll(step.question.in(language_), "`", ""), step.hasTask()});
    }
  }

  void addPuzzles() {
    for (const std::size_t number : progress_.puzzlesTried()) {
      const Phrase kind = isBlockPuzzle(number) ? "Find the bug in a block"_t : "Find the bug"_t;
      addRow(puzzleLesson(), number,
             {kind.in(language_), number, "Puzzle {0}"_t(std::to_string(number)).in(language_),
              "Which fault made this picture?"_t.in(language_)});
    }
  }

  const std::string& text() const { return text_; }

 private:
  void addRow(const Lesson& lesson, std::size_t step, const StepWords& words) {
    const StepTries tries = progress_.triesAt(lesson, step);
    const Status status = statusOf(words.hasTask, progress_.isDone(lesson, step), tries);
    std::vector<std::string> fields{words.lesson,
                                    std::to_string(words.number),
                                    words.title,
                                    words.question,
                                    status.name,
                                    words.hasTask ? std::to_string(tries.count) : "",
                                    join(tries.answers, "\n"),
                                    status.words.in(language_),
                                    lesson.id,
                                    progress_.name.text,
                                    date_,
                                    progress_.textToHandIn(lesson, step)};
    std::ranges::transform(fields, fields.begin(), csvField);
    text_ += join(fields, ",") + "\n";
  }

  const Progress& progress_;
  const Language& language_;
  std::string date_ = localTime();
  std::string text_{kUtf8Mark};
};

}  // namespace

std::string resultSheet(const Lesson& lesson, const Progress& progress, const Language& language) {
  Sheet sheet(progress, language, Language::english());
  sheet.addLesson(lesson);
  return sheet.text();
}

std::string courseSheet(const Progress& progress, const Language& language) {
  Sheet sheet(progress, language, language);
  for (const Lesson& lesson : builtInLessons()) sheet.addLesson(lesson);
  sheet.addPuzzles();
  return sheet.text();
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
