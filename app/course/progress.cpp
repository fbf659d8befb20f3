#include "app/course/progress.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/recent.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

using nlohmann::json;

constexpr std::size_t kAnswersKept = 30;
constexpr std::size_t kLargestProgress = std::size_t{16} << 20;  // readTextFile takes no more

std::string keyOf(const Lesson& lesson) { return lesson.file.empty() ? lesson.id : utf8(lesson.file); }

// Later than `before`, even if the clock has been set back.
Count timeAfter(Count before) {
  using namespace std::chrono;
  return std::max<Count>(before + 1, duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count());
}

template <class Value>
Value keptAt(const std::map<std::string, std::map<std::size_t, Value>>& all, const Lesson& lesson, std::size_t step) {
  const auto steps = all.find(keyOf(lesson));
  return steps != all.end() && steps->second.contains(step) ? steps->second.at(step) : Value();
}

void takeIfLater(DatedText& own, const DatedText& other) {
  if (other.time >= own.time) own = other;
}

// The answers of both, each once.
StepTries joined(StepTries earlier, const StepTries& later) {
  std::vector<std::string>& answers = earlier.answers;
  std::erase_if(answers, [&](const std::string& answer) { return std::ranges::count(later.answers, answer) > 0; });
  answers.insert(answers.end(), later.answers.begin(), later.answers.end());
  const Count count = std::max<Count>({earlier.count, later.count, std::ssize(answers)});
  if (answers.size() > kAnswersKept) answers.erase(answers.begin(), answers.end() - kAnswersKept);
  return {count, answers, earlier.sawAnswer || later.sawAnswer};
}

Count readTime(const json& value) { return std::clamp<Count>(value.get<Count>(), 0, INT64_MAX / 2); }

DatedText readDatedText(const json& one) { return {one.at("text").get<std::string>(), readTime(one.at("time"))}; }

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
      progress.unnumberedPuzzles = std::clamp<Count>(part.get<Count>(), 0, INT32_MAX);
    if (event == Event::value && section == "started_afresh_at") progress.startedAfreshAt = readTime(part);
    if (event == Event::object_end && depth == 1 && section == "name") progress.name = readDatedText(part);
    if (event == Event::object_end && depth == 2 && (section == "texts" || section == "solving_texts")) {
      auto& texts = section == "texts" ? progress.texts : progress.solvingTexts;
      texts[part.at("lesson").get<std::string>()][part.at("step").get<std::size_t>()] = readDatedText(part);
    }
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

struct ParsedProgress {
  Progress progress;
  bool isWhole = false;
};

// The window looks at the file before and after each change, which in the page's editor is each key.
ParsedProgress parseProgressFile(const Path& file) {
  static Recent<std::string, ParsedProgress> last(1);
  const std::string text = readTextFile(file);
  return last.get(text, [&] {
    ParsedProgress parsed;
    parsed.isWhole = readProgress(text, parsed.progress);
    return parsed;
  });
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

json textsJson(const decltype(Progress::texts)& texts) {
  json list = json::array();
  for (const auto& [lesson, steps] : texts) {
    for (const auto& [step, kept] : steps)
      list.push_back({{"lesson", lesson}, {"step", step}, {"text", kept.text}, {"time", kept.time}});
  }
  return list;
}

}  // namespace

void DatedText::set(std::string_view newText) {
  if (newText != text) *this = {std::string(newText), timeAfter(time)};
}

const Lesson& puzzleLesson() {
  static const Lesson lesson{.id = "puzzles"};
  return lesson;
}

void Progress::markDone(const Lesson& lesson, std::size_t step) { stepsDone[keyOf(lesson)].insert(step); }

void Progress::markSolvedBy(const Lesson& lesson, std::size_t step, std::string_view text) {
  solvingTexts[keyOf(lesson)][step].set(text.substr(0, kLargestStepText));
  markDone(lesson, step);
}

void Progress::noteAnswer(const Lesson& lesson, std::size_t step, std::string_view answer) {
  if (isDone(lesson, step)) return;
  StepTries& kept = tries[keyOf(lesson)][step];
  const std::string given = excerpt(trim(answer), 300);
  const bool isNew = std::ranges::count(kept.answers, given) == 0;
  kept = joined(kept, {kept.count + (isNew ? 1 : 0), {given}});
}

void Progress::noteAnswerSeen(const Lesson& lesson, std::size_t step) {
  if (!isDone(lesson, step)) tries[keyOf(lesson)][step].sawAnswer = true;
}

void Progress::keepText(const Lesson& lesson, std::size_t step, std::string_view text) {
  if (text.size() > kLargestStepText)
    throw BadInput("The text is too long to keep: a step holds up to {0} kB."_t(kLargestStepText / 1000));
  texts[keyOf(lesson)][step].set(text);
}

void Progress::startAfresh() { *this = {.startedAfreshAt = timeAfter(startedAfreshAt), .courseOffered = true}; }

void Progress::merge(const Progress& other) {
  if (other.startedAfreshAt > startedAfreshAt) *this = other;
  if (other.startedAfreshAt == startedAfreshAt) add(other);
}

void Progress::add(const Progress& other) {
  unnumberedPuzzles = std::max(unnumberedPuzzles, other.unnumberedPuzzles);
  courseOffered = courseOffered || other.courseOffered;
  takeIfLater(name, other.name);
  for (const auto kind : {&Progress::texts, &Progress::solvingTexts}) {
    for (const auto& [lesson, steps] : other.*kind) {
      for (const auto& [step, theirs] : steps) takeIfLater((this->*kind)[lesson][step], theirs);
    }
  }
  for (const auto& [lesson, steps] : other.tries) {
    const Lesson named{.id = lesson};
    for (const auto& [step, theirs] : steps) {
      StepTries& own = tries[lesson][step];
      // The right answer comes last.
      const bool ownIsLater =
          std::pair(isDone(named, step), own.count) > std::pair(other.isDone(named, step), theirs.count);
      own = ownIsLater ? joined(theirs, own) : joined(own, theirs);
    }
  }
  for (const auto& [lesson, steps] : other.stepsDone) stepsDone[lesson].insert(steps.begin(), steps.end());
}

std::string Progress::textAt(const Lesson& lesson, std::size_t step) const { return keptAt(texts, lesson, step).text; }

Count Progress::timeOfText(const Lesson& lesson, std::size_t step) const {
  return std::max(keptAt(texts, lesson, step).time, startedAfreshAt);
}

std::string Progress::textToHandIn(const Lesson& lesson, std::size_t step) const {
  const std::string solving = keptAt(solvingTexts, lesson, step).text;
  return solving.empty() ? textAt(lesson, step) : solving;
}

std::vector<std::size_t> Progress::puzzlesTried() const {
  std::vector<std::size_t> numbers;
  if (const auto puzzles = tries.find(puzzleLesson().id); puzzles != tries.end()) {
    for (const auto& puzzle : puzzles->second) numbers.push_back(puzzle.first);
  }
  return numbers;
}

Count Progress::puzzlesSolvedAtFirstTry() const {
  return unnumberedPuzzles + std::ranges::count_if(puzzlesTried(), [&](std::size_t number) {
           return isDone(puzzleLesson(), number) && triesAt(puzzleLesson(), number).count == 1;
         });
}

StepTries Progress::triesAt(const Lesson& lesson, std::size_t step) const { return keptAt(tries, lesson, step); }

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
    return parseProgressFile(file).progress;
  } catch (const BadInput&) {
    return {};
  }
}

Progress readSavedProgress(const Path& file) {
  ParsedProgress parsed = parseProgressFile(file);
  if (!parsed.isWhole) throw fileError(file, "this is not progress that gridlens saved, or it is damaged"_t);
  return std::move(parsed.progress);
}

bool isProgressDamaged(const Path& file) {
  std::error_code missing;
  return std::filesystem::exists(file, missing) && !parseProgressFile(file).isWhole;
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
                   {"texts", textsJson(progress.texts)},
                   {"solving_texts", textsJson(progress.solvingTexts)},
                   {"name", {{"text", progress.name.text}, {"time", progress.name.time}}},
                   {"puzzles_solved", progress.unnumberedPuzzles},
                   {"started_afresh_at", progress.startedAfreshAt},
                   {"course_offered", progress.courseOffered}};
  const std::string text = saved.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
  if (text.size() > kLargestProgress) throw fileError(file, "it would be larger than {0} MB"_t(kLargestProgress >> 20));
  writeFile(file, text);
}

}  // namespace gridlens
