#include "app/base/files.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/findings_report.h"
#include "app/cli/output.h"
#include "app/cli/process_guards.h"
#include "app/course/exercise.h"
#include "app/course/lesson_file.h"

namespace gridlens {
namespace {

constexpr Count kMemoryForCheck = Count{4} << 30;

LessonStep exerciseAskedFor(const Invocation& invocation) {
  if (!invocation.has("lesson")) throw BadInput("Name the lesson, as in --lesson write-vectors --step 1."_t);
  const Lesson lesson = findLesson(invocation.value("lesson"));
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
    if (!lesson.steps[i].exercise()) continue;
    if (numbers.emplace_back(std::to_string(i + 1)) == narrowed(invocation.value("step"))) return lesson.steps[i];
  }
  if (numbers.empty()) throw BadInput("This lesson has no exercise in code."_t);
  throw BadInput("--step must name one of the lesson's exercises: {0}."_t(join(numbers, ", ")));
}

void writeStartingCode(const LessonStep& step, const Invocation& invocation) {
  const Path file = pathFromUtf8(invocation.value("start"));
  if (std::error_code error; exists(file, error)) throw fileError(file, "it exists already, and may hold your work"_t);
  writeFile(file, step.exercise()->code.start);
  for (const LessonText* text : {&step.title, &step.text, &step.question}) {
    if (!text->empty()) print(text->in(*invocation.language) + "\n\n");
  }
}

// The copy keeps the rest of the student's folder out of the sandbox.
bool checkFile(const LessonStep& step, const Path& file, const Invocation& invocation) {
  capMemory(kMemoryForCheck);
  const ProgramRunner runner = runnerInThisProcess();
  const WorkFolder folder;
  const Path copy = folder.path() / file.filename();
  writeFile(copy, readTextFile(file));
  const Executable built = runner.build(copy, step.scene.arch, invocation.stop).finish();
  const CheckedRun checked = checkExercise(step, built, runner, {}, invocation.stop).finish();
  print(invocation.say(verdictOf(*step.exercise(), checked)) + "\n" +
        findingsText(checked.run.findings, *invocation.language));
  return checked.passes;
}

ExitStatus runExercise(Invocation& invocation) {
  const LessonStep step = exerciseAskedFor(invocation);
  if (invocation.operands.size() + (invocation.has("start") ? 1 : 0) != 1)
    throw BadInput("Give either --start FILE.cu to begin, or one file to check."_t);
  if (!invocation.has("start"))
    return checkFile(step, pathFromUtf8(invocation.operands[0]), invocation) ? ExitStatus::clean : ExitStatus::fault;
  writeStartingCode(step, invocation);
  return ExitStatus::clean;
}

}  // namespace

Command exerciseCommand() {
  return {"exercise",
          "Check a program against an exercise of a lesson; it runs in a sandbox",
          false,
          {{"lesson", "ID|FILE", "The lesson"},
           {"step", "N", "Its step, from 1"},
           {"start", "FILE.cu", "Write the starting code there, and print the task"}},
          runExercise,
          "The program to check"};
}

}  // namespace gridlens
