#include "app/course/progress.h"

#include <nlohmann/json.hpp>

#include "app/base/files.h"

namespace gridlens {
namespace {

using nlohmann::json;

std::string keyOf(const Lesson& lesson) { return lesson.file.empty() ? lesson.id : utf8(lesson.file); }

}  // namespace

void Progress::markDone(const Lesson& lesson, std::size_t step) { stepsDone[keyOf(lesson)].insert(step); }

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
                   {"puzzles_solved", progress.puzzlesSolved},
                   {"course_offered", progress.courseOffered}};
  writeFile(file, saved.dump(-1, ' ', false, json::error_handler_t::replace) + "\n");
}

}  // namespace gridlens
