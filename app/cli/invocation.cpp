#include "app/cli/invocation.h"

#include <utility>

#include "app/base/text.h"
#include "app/cli/output.h"
#include "app/compile/sources.h"
#include "app/course/lesson_file.h"
#include "app/io/image_file.h"
#include "app/io/kernel_options.h"
#include "app/io/link.h"
#include "app/io/scene_file.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

// A comma parts the numbers of a size, but people also write 1,024 for 1024.
void checkCommas(const Invocation& invocation, const Option& option) {
  const std::string text = narrowed(option.value);
  const std::vector<std::string_view> parts = split(text, ',');
  bool couldBeThousands = false;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto digitsOf = [](std::string_view part) { return part.substr(0, part.find_first_not_of("0123456789")); };
    if (const std::string_view group = digitsOf(trim(parts[i])); group.size() > 1 && group.starts_with('0')) {
      throw BadOption(
          option, 0,
          "In \"{0}\" the comma parts two numbers, and one starts with 0. Write 1024 without a comma, or 1x24."_t(
              excerpt(option.value)));
    }
    const std::size_t digitsBefore = parts[i - 1].size() - (parts[i - 1].find_last_not_of("0123456789") + 1);
    couldBeThousands |= digitsOf(parts[i]).size() == 3 && digitsBefore >= 1 && digitsBefore <= 3;
  }
  if (!couldBeThousands) return;
  printNote(invocation.say("--{0} {1} is read as {2}. If the comma marks thousands, leave it out."_t(
      option.key, excerpt(option.value), excerpt(replaceAll(text, ",", "x")))));
}

// Its parts become flags, which those that were typed override.
void takeLink(Invocation& invocation) {
  if (invocation.has("lesson") || invocation.has("example"))
    throw BadInput("Give a link alone, without --example or --lesson."_t);
  invocation.link = *std::exchange(invocation.sceneFile, std::nullopt);
  Link link = parseLink(invocation.link);
  if (!link.file.empty()) throw linkNeedsItsFile(link);
  if (!link.lesson.empty()) invocation.flags["lesson"] = builtInLesson(link.lesson).id;
  if (!link.example.empty()) invocation.flags["example"] = link.example;
  if (!link.language.empty()) link.options.push_back({"lang", link.language});
  invocation.sceneOptions.insert(invocation.sceneOptions.begin(), link.options.begin(), link.options.end());
}

}  // namespace

std::string Invocation::value(std::string_view flag) const {
  const auto given = flags.find(flag);
  return given == flags.end() ? std::string() : given->second;
}

Scene Invocation::scene() {
  if (sceneFile && isLink(*sceneFile)) takeLink(*this);
  if (sceneFile && isImageFile(pathFromUtf8(*sceneFile))) {
    sceneOptions.insert(sceneOptions.begin(), {"image", *std::exchange(sceneFile, std::nullopt)});
  }
  if (sceneFile && has("lesson")) throw BadInput("Give a scene file or --lesson, not both."_t);
  if (has("example") && (sceneFile || has("lesson"))) {
    throw BadInput("Give --example alone, without a file or --lesson."_t);
  }
  if (sceneFile && isKernelFile(pathFromUtf8(*sceneFile))) {
    sceneOptions.insert(sceneOptions.begin(), {"kernel", *std::exchange(sceneFile, std::nullopt)});
  }
  if (sceneFile && isLessonFile(pathFromUtf8(*sceneFile))) {
    flags["lesson"] = utf8(absolute(pathFromUtf8(*std::exchange(sceneFile, std::nullopt))));  // never taken for an id
  }
  if (has("lesson")) {
    const Lesson lesson = findLesson(value("lesson"));
    lessonFile = lesson.file;
    for (const LessonStep& step : lesson.steps) scenesRead.push_back(step.scene);
  } else {
    scenesRead = {sceneFile        ? loadScene(pathFromUtf8(*sceneFile))
                  : has("example") ? exampleScene(value("example"))
                                   : Scene()};
  }
  for (const Option& option : sceneOptions) {
    if (option.key == "size" || option.key == "block" || option.key == "grid") checkCommas(*this, option);
  }
  if (has("sweep")) checkCommas(*this, {"sweep", value("sweep")});
  const Count step = link.empty() ? 1 : parseLink(link).step.value_or(1);
  if (step > std::ssize(scenesRead)) throw noSuchStep(scenesRead.size(), step);
  Scene chosen = applyOptions(scenesRead[step - 1], sceneOptions);
  scenesRead.push_back(chosen);
  if (const Language* wanted = Language::find(chosen.language)) language = wanted;
  validate(chosen);
  return chosen;
}

std::vector<Path> Invocation::inputFiles() const {
  std::vector<Path> files{lessonFile};
  for (const Scene& read : scenesRead) addInputFiles(read, files);
  for (const Option& option : sceneOptions) {
    if (option.key == "image" || option.key == "kernel" || option.key == "reference")
      files.push_back(pathFromUtf8(option.value));  // even if overridden
  }
  return files;
}

}  // namespace gridlens
