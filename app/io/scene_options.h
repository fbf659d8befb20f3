#pragma once

#include <span>

#include "app/base/error.h"
#include "app/model/scene.h"

namespace gridlens {

// One choice as a flag or a scene file spells it: {"size", "9x5"}.
struct Option {
  std::string key;
  std::string value;

  friend bool operator==(const Option&, const Option&) = default;
};

struct OptionHelp {
  std::string key;
  std::string placeholder;
  std::string text;
};

// Every key, in the order in which scene files are written.
std::vector<OptionHelp> optionHelp();
std::vector<std::string> optionKeys();

// Says which option was at fault, so that a file's reader can name the line.
class BadOption : public BadInput {
 public:
  BadOption(const Option& option, std::size_t at, Phrase cause)
      : BadInput("{0}: {1}"_t("--" + option.key, cause)), position(at), why(std::move(cause)) {}

  std::size_t position;
  Phrase why;
};

// The scene with these options on top; a later one overrides an earlier. Paths are relative to `folder`.
// Throws BadOption. Whether the result can be run is for validate() to say.
Scene applyOptions(Scene scene, std::span<const Option> options, const Path& folder = {});

// The options that turn `base` into `scene`. Typed pixels are given at the scene's size.
std::vector<Option> optionsOf(const Scene& scene, const Scene& base = {});

// "gridlens --size 5x2 --grid floor", quoted for the shell.
std::string commandLineOf(const Scene& scene);

}  // namespace gridlens
