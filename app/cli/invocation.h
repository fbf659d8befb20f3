#pragma once

#include <map>

#include "app/base/interrupt.h"
#include "app/base/language.h"
#include "app/io/scene_options.h"

namespace gridlens {

// What the user typed after a command's name.
struct Invocation {
  std::optional<std::string> sceneFile;
  std::vector<std::string> operands;                      // of a command that takes a list of files
  std::vector<Option> sceneOptions;                       // in the order given
  std::map<std::string, std::string, std::less<>> flags;  // the command's own; the last value of each
  std::vector<std::string> passedOn;                      // for another program
  const Language* language = &Language::english();
  std::vector<Scene> scenesRead;  // by scene(): those of the file or lesson, and its result
  Path lessonFile;
  std::string link;                       // if one was given in place of a file
  std::stop_token stop = interruption();  // Ctrl+C requests it

  bool has(std::string_view flag) const { return flags.contains(flag); }
  // Empty if the flag was not given.
  std::string value(std::string_view flag) const;

  // The file with the flags on top, fit to run. From here on, `language` is the scene's. Throws BadInput.
  Scene scene();
  // Every file but the scene file itself that scene() and a launch of its result read. An output may not replace one.
  std::vector<Path> inputFiles() const;
  std::string say(const Phrase& phrase) const { return phrase.in(*language); }
};

}  // namespace gridlens
