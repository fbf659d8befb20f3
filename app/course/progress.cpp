#include "app/course/progress.h"

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

using nlohmann::json;

constexpr std::size_t kAnswersKept = 30;

std::string keyOf(const Lesson& lesson) { return lesson.file.empty() ? lesson.id : utf8(lesson.file); }

void readTries(const json& one, Progress& progress) {
  StepTries& tries = progress.tries[one.at("lesson").get<std::string>()][one.at("step").get<std::size_t>()];
  tries.count = std::clamp<Count>(one.at("count").get<Count>(), 0, INT32_MAX);
  one.at("answers").get_to(tries.answers);
  one.at("saw_answer").get_to(tries.sawAnswer);
}

// Takes each part as soon as it is parsed, so that a file that is cut short loses only its end. False if it is damaged.
bool readProgress(const std::string& text, Progress& progress) {
  using Event = json::parse_event_t;
  std::string section;
  std::string lesson;
  const auto take = [&](int depth, Event event, const json& part) {
    if (event == Event::key && depth <= 2) part.get_to(depth == 1 ? section : lesson);
    if (event == Event::value && section == "course_offered") part.get_to(progress.courseOffered);
    if (event == Event::value && section == "puzzles_solved")
      progress.puzzlesSolved = std::clamp<Count>(part.get<Count>(), 0, INT32_MAX);
    if (event == Event::array_end && depth == 2 && section == "steps_done") part.get_to(progress.stepsDone[lesson]);
    if (event == Event::object_end && depth == 2 && section == "tries") readTries(part, progress);
    return true;
  };
  try {
    const json steps = std::move(json::parse(text, take).at("steps_done"));
    return steps.is_object() && std::ranges::all_of(steps, &json::is_array);
  } catch (const json::exception&) {
    return false;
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
  puzzlesSolved = std::max(puzzlesSolved, other.puzzlesSolved);
  courseOffered = courseOffered || other.courseOffered;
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
    Progress progress;
    readProgress(readTextFile(file), progress);
    return progress;
  } catch (const BadInput&) {
    return {};
  }
}

bool isProgressDamaged(const Path& file) {
  std::error_code missing;
  Progress ignored;
  return std::filesystem::exists(file, missing) && !readProgress(readTextFile(file), ignored);
}

Path keepCopyOfProgress(const Path& file) {
  const std::string bytes = readFile(file, SIZE_MAX);
  for (int number = 1;; ++number) {
    Path copy = file.parent_path() / ("progress-damaged-" + std::to_string(number) + ".json");
    std::error_code reportedByWriteFile;
    // The same copy is there already if the file could not be replaced last time.
    if (std::filesystem::exists(copy, reportedByWriteFile) && startOfFile(copy, bytes.size() + 1) != bytes) continue;
    writeFile(copy, bytes);
    return copy;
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
