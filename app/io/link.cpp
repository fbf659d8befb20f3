#include "app/io/link.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "app/base/text.h"
#include "app/io/kernel_options.h"
#include "app/io/option_values.h"
#include "app/io/scene_file.h"
#include "app/model/code/package.h"
#include "app/model/cost/gpu_file.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<std::uint8_t>(text[i]);
    if (byte == '%') {
      if (i + 2 >= text.size() || std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr != &text[i + 2] + 1)
        throw BadInput("In \"{0}\", a % needs two hexadecimal digits after it."_t(excerpt(text)));
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  if (!isUtf8(decoded)) throw BadInput("\"{0}\" is not UTF-8."_t(excerpt(text)));
  return decoded;
}

// Only names, so that no browser can take it for a scheme, a host, a query or a folder above.
std::string relativeAddress(const std::string& text) {
  const auto isName = [](std::string_view part) {
    const auto isSpecial = [](unsigned char letter) {
      return letter < ' ' || std::string_view(":\\?#%").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    return !part.empty() && part == trim(part) && !part.starts_with('.') && std::ranges::none_of(part, isSpecial);
  };
  if (std::ranges::all_of(split(text, '/'), isName) && isPublishedFile(pathFromUtf8(text).filename())) return text;
  throw BadInput("\"{0}\" is not a published file in the page's folder or below it, such as week3/blur.gridlens."_t(
      excerpt(text)));
}

// An option whose value is a path may name a built-in example and nothing else.
bool fitsLink(const Option& option) {
  static const std::vector<OptionHelp> help = optionHelp();
  const std::string& placeholder = std::ranges::find(help, option.key, &OptionHelp::key)->placeholder;
  if (placeholder == "FILE" || placeholder == "FOLDER") {
    const bool takesKernel = option.key == "kernel" || option.key == "reference";
    return takesKernel && (option.value == "none" || isExampleFile(option.value));
  }
  if (option.key == "gpu") return !isGpuFile(option.value);
  // Pixels cannot be read without their size.
  return option.key == "pixels" || applyOptions({}, {&option, 1}).kernel().compile == CompileOptions();
}

// A key without a value counts as 1.
bool isSwitchedOn(const std::string& value) { return value.empty() || findChoice(value, {"0", "1"}) == 1; }

void readPart(Link& link, const std::string& key, const std::string& value) {
  if (key == "example") {
    link.example = exampleNames()[findChoice(value, exampleNames())];
  } else if (key == "lesson") {
    link.lesson = value;
  } else if (key == "puzzle") {
    link.puzzle = parseNumber(value, 0, UINT32_MAX);
  } else if (key == "file") {
    link.file = relativeAddress(value);
  } else if (key == "step") {
    link.step = parseNumber(value, 1, INT32_MAX);
  } else if (key == "lang") {
    const Option option{key, value};
    link.language = applyOptions({}, {&option, 1}).language;
  } else if (key == "view") {
    for (const std::string_view view : split(value, ',')) {
      if (!trim(view).empty()) link.views.push_back(lowercase(trim(view)));
    }
  } else if (key == "code") {
    link.code = value;
  } else if (key == "embed") {
    link.embed = isSwitchedOn(value);
  } else if (key == "hide") {
    link.hide = isSwitchedOn(value);
  } else if (!fitsLink(link.options.emplace_back(key, value))) {
    throw BadInput("A link cannot name a file or need a compiler. Publish the scene as a file instead."_t);
  }
}

template <class Work>
decltype(auto) blamingPart(const std::string& key, Work work) {
  try {
    return work();
  } catch (const BadOption& error) {
    throw BadInput("{0}: {1}"_t(key, error.why));
  } catch (const BadInput& error) {
    throw BadInput("{0}: {1}"_t(key, error.message()));
  }
}

// The example that is the fewest options away.
std::string nearestExample(const Scene& scene) {
  std::string nearest;
  std::size_t fewest = SIZE_MAX;
  for (const std::string& name : exampleNames()) {
    const Scene example = exampleScene(name);
    if (example.codeFile() != scene.codeFile() || optionsOf(scene, example).size() >= fewest) continue;
    fewest = optionsOf(scene, example).size();
    nearest = name;
  }
  return nearest;
}

std::string percentEncoded(std::string_view text) {
  static constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~,:=/";
  std::string encoded;
  for (const char letter : text) {
    const bool isPlain = kPlain.find(letter) != std::string_view::npos;
    encoded += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
  }
  return encoded;
}

}  // namespace

bool isLink(std::string_view text) {
  std::error_code error;
  const bool hasScheme = text.starts_with("http://") || text.starts_with("https://");
  const bool hasFragment =
      text.find('=', text.find('#')) != std::string_view::npos && !isKernelFile(pathFromUtf8(text));
  return (hasScheme || hasFragment) && !exists(pathFromUtf8(text), error);
}

Link parseLink(std::string_view text) {
  if (text.size() > kLongestLink) throw BadInput("A link holds up to {0} characters."_t(grouped(kLongestLink)));
  text = trim(text);
  if (const std::size_t mark = text.find('#'); mark != std::string_view::npos) {
    text.remove_prefix(mark + 1);
  } else if (text.find("://") < text.find('=')) {
    return {};
  }
  std::vector<std::string> keys{"example", "lesson", "puzzle", "file", "step", "view", "hide", "embed", "code"};
  std::ranges::copy(optionKeys(), std::back_inserter(keys));
  Link link;
  // A link that is copied out of HTML has &amp; for &.
  const std::string parts = replaceAll(text, "&amp;", "&");
  for (const std::string_view part : split(parts, '&')) {
    if (part.empty()) continue;
    const std::size_t sign = std::min(part.find('='), part.size());
    const std::string& key = keys[findChoice(percentDecoded(part.substr(0, sign)), keys)];
    blamingPart(key, [&] { readPart(link, key, percentDecoded(part.substr(std::min(sign + 1, part.size())))); });
  }
  const std::array starts{!link.example.empty(), !link.lesson.empty(), link.puzzle.has_value(), !link.file.empty()};
  if (std::ranges::count(starts, true) > 1) throw BadInput("Give only one of example, lesson, puzzle and file."_t);
  if (!link.code.empty() && (!link.lesson.empty() || link.puzzle || !link.file.empty()))
    throw BadInput("A link with code cannot also name a lesson, a puzzle or a file."_t);
  if (link.step && link.lesson.empty() && link.file.empty())
    throw BadInput("“{0}” goes only with “{1}”."_t("step", "lesson"));
  return link;
}

std::string fragmentOf(const Link& link) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) parts.push_back(key + "=" + percentEncoded(value));
  };
  add("example", link.example);
  add("lesson", link.lesson);
  add("puzzle", link.puzzle ? std::to_string(*link.puzzle) : "");
  add("file", link.file);
  add("step", link.step ? std::to_string(*link.step) : "");
  for (const Option& option : link.options) parts.push_back(option.key + "=" + percentEncoded(option.value));
  add("view", join(link.views, ","));
  if (link.hide) add("hide", *link.hide ? "1" : "0");
  add("lang", link.language);
  add("embed", link.embed ? "1" : "");
  add("code", link.code);
  return join(parts, "&");
}

Scene sceneOf(const Link& link, const Scene& published) {
  try {
    Scene scene = applyOptions(link.example.empty() ? published : exampleScene(link.example), link.options);
    validate(scene);
    return scene;
  } catch (const BadOption& error) {
    throw BadInput("{0}: {1}"_t(link.options[error.position].key, error.why));
  }
}

Path publishedFileOf(const Scene& scene) {
  const Path& held = !scene.isLesson() ? scene.codeFile() : scene.input.file;
  return isPacked(held) ? held.parent_path() : Path();
}

BadInput linkNeedsItsFile(const Link& link) {
  return BadInput("This link opens {0} from its site. Open the link in a browser, or download that file and open it."_t(
      excerpt(link.file, 200)));
}

BadInput noSuchStep(std::size_t steps, Count step) {
  return BadInput("This lesson has {0} {0|step|steps}, so there is no step {1}."_t(steps, step));
}

Link linkTo(Scene scene) {
  Link link;
  Scene base;
  if (const Path file = publishedFileOf(scene); !file.empty()) {
    link.file = utf8(file.filename());
    base = loadScene(file);
  } else if (scene.kernel().isExample()) {
    link.example = nearestExample(scene);
    if (!link.example.empty()) base = exampleScene(link.example);
  }
  // These are each reader's own choice.
  scene.engine = base.engine;
  scene.language = base.language;
  const bool hasTooManyPixels = scene.input.image && scene.input.file.empty() && scene.input != base.input &&
                                scene.pixels() > Count{kLongestLink / 4};
  if (!hasTooManyPixels) link.options = optionsOf(scene, base);
  if (hasTooManyPixels || !std::ranges::all_of(link.options, fitsLink) || scene.kernel().compile != CompileOptions()) {
    throw BadInput("A link cannot hold a kernel or an image of your own. Publish the scene as a file instead."_t);
  }
  return link;
}

}  // namespace gridlens
