#include "app/course/progress.h"

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

using nlohmann::json;

constexpr std::size_t kAnswersKept = 30;

std::string keyOf(const Lesson& lesson) { return lesson.file.empty() ? lesson.id : utf8(lesson.file); }

void readTries(const json& list, Progress& progress) {
  for (const json& one : list) {
    StepTries& tries = progress.tries[one.at("lesson").get<std::string>()][one.at("step").get<std::size_t>()];
    tries.count = std::clamp<Count>(one.at("count").get<Count>(), 0, INT32_MAX);
    one.at("answers").get_to(tries.answers);
    one.at("saw_answer").get_to(tries.sawAnswer);
  }
}

json triesJson(const Progress& progress) {
  json list = json::array();
  for (const auto& [lesson, steps] : progress.tries) {
    for (const auto& [step, tries] : steps) {
      list.push_back({{"lesson", lesson},
                      {"step", step},
                      {"count", tries.count},
                      {"answers", tries.answers},
                      {"saw_answer", tries.sawAnswer}});
    }
  }
  return list;
}

}  // namespace

void Progress::markDone(const Lesson& lesson, std::size_t step) { stepsDone[keyOf(lesson)].insert(step); }

void Progress::noteAnswer(const Lesson& lesson, std::size_t step, std::string_view answer) {
  if (isDone(lesson, step)) return;
  StepTries& kept = tries[keyOf(lesson)][step];
  ++kept.count;
  kept.answers.push_back(excerpt(answer, 300));
  if (kept.answers.size() > kAnswersKept) kept.answers.erase(kept.answers.begin());
}

void Progress::noteAnswerSeen(const Lesson& lesson, std::size_t step) {
  if (!isDone(lesson, step)) tries[keyOf(lesson)][step].sawAnswer = true;
}

void Progress::merge(const Progress& other) {
  for (const auto& [lesson, steps] : other.stepsDone) stepsDone[lesson].insert(steps.begin(), steps.end());
  for (const auto& [lesson, steps] : other.tries) {
    for (const auto& [step, theirs] : steps) {
      StepTries& own = tries[lesson][step];
      own.sawAnswer = own.sawAnswer || theirs.sawAnswer;
      if (theirs.count > own.count) own = {theirs.count, theirs.answers, own.sawAnswer};
    }
  }
}

StepTries Progress::triesAt(const Lesson& lesson, std::size_t step) const {
  const auto steps = tries.find(keyOf(lesson));
  return steps != tries.end() && steps->second.contains(step) ? steps->second.at(step) : StepTries();
}

bool Progress::isDone(const Lesson& lesson, std::size_t step) const {
  const auto steps = stepsDone.find(keyOf(lesson));
  return steps != stepsDone.end() && steps->second.contains(step);
}

std::size_t Progress::countDone(const Lesson& lesson) const {
  std::size_t count = 0;
  for (std::size_t step = 0; step < lesson.steps.size(); ++step) count += isDone(lesson, step) ? 1 : 0;
  return count;
}

std::size_t Progress::nextStep(const Lesson& lesson) const {
  for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
    if (!isDone(lesson, step)) return step;
  }
  return 0;
}

Path progressFile() { return configFolder() / "progress.json"; }

Progress loadProgress(const Path& file) {
  try {
    const json saved = json::parse(readTextFile(file));
    Progress progress;
    saved.at("steps_done").get_to(progress.stepsDone);
    progress.puzzlesSolved = std::clamp<Count>(saved.at("puzzles_solved").get<Count>(), 0, INT32_MAX);
    saved.at("course_offered").get_to(progress.courseOffered);
    if (saved.contains("tries")) readTries(saved.at("tries"), progress);
    return progress;
  } catch (const json::exception&) {
    return {};
  } catch (const BadInput&) {
    return {};
  }
}

void saveProgress(const Progress& progress, const Path& file) {
  std::error_code reportedByWriteFile;
  std::filesystem::create_directories(file.parent_path(), reportedByWriteFile);
  const json saved{{"format", 1},
                   {"steps_done", progress.stepsDone},
                   {"tries", triesJson(progress)},
                   {"puzzles_solved", progress.puzzlesSolved},
                   {"course_offered", progress.courseOffered}};
  writeFile(file, saved.dump(-1, ' ', false, json::error_handler_t::replace) + "\n");
}

}  // namespace gridlens
