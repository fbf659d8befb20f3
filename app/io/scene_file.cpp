#include "app/io/scene_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/document_file.h"
#include "app/io/scene_options.h"
#include "app/io/toml_file.h"
#include "app/model/code/package.h"
#include "app/model/cost/gpu_file.h"

namespace gridlens {
namespace {

constexpr int kSceneFormat = 1;
// More would give a file that is too large to read back.
constexpr Count kMostSavedPixels = Count{1} << 21;

// A value as its flag would spell it: [9, 5] is "9,5".
std::string flagText(const toml::node& value, const Path& file) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto number = value.value<Count>(); number && value.is_number()) return std::to_string(*number);
  if (const auto* number = value.as_floating_point()) return fmt::to_string(number->get());
  const toml::array* list = value.as_array();
  if (!list) throw tomlError(file, value, "The value must be text, a number or a list of numbers."_t);
  std::vector<std::string> parts;
  for (const toml::node& part : *list) parts.push_back(flagText(part, file));
  return join(parts, ",");
}

std::string pixelRows(std::string_view values, Count width) {
  if (std::ranges::count(values, ',') >= kMostSavedPixels) {
    throw BadInput("A scene file holds up to {0} typed pixels. Use an image file."_t(grouped(kMostSavedPixels)));
  }
  std::string rows = "[";
  Count position = 0;
  for (const std::string_view value : split(values, ',')) {
    rows.append(position++ % width == 0 ? "\n  " : " ").append(value).append(",");
  }
  return rows + "\n]";
}

std::string pathFrom(const Path& file, const Path& target) {
  if (file.empty()) return utf8(target);
  std::error_code error;
  const Path path = relative(target, absolute(file, error).parent_path(), error);
  return utf8(error || path.empty() ? target : path);
}

std::string tomlValue(const Option& option, const Scene& scene, const Path& file) {
  if (option.key == "pixels") return pixelRows(option.value, scene.width);
  if (option.key == "image") return tomlString(pathFrom(file, scene.input.file));
  if (option.key == "kernel" && !scene.kernel().isExample()) return tomlString(pathFrom(file, scene.codeFile()));
  if (option.key == "reference" && scene.kernel().reference.is_absolute())
    return tomlString(pathFrom(file, scene.kernel().reference));
  if (option.key == "gpu" && isGpuFile(scene.gpu)) return tomlString(pathFrom(file, pathFromUtf8(scene.gpu)));
  if (option.key == "include-path") {
    std::vector<std::string> folders;
    folders.reserve(scene.kernel().compile.includePaths.size());
    for (const Path& folder : scene.kernel().compile.includePaths) folders.push_back(pathFrom(file, folder));
    if (option.value.starts_with("none")) folders.insert(folders.begin(), "none");
    return tomlString(join(folders, ","));
  }
  return parseInteger(option.value) ? option.value : tomlString(option.value);
}

}  // namespace

Scene sceneFromToml(const toml::table& table, const Scene& base, const Path& file,
                    const std::vector<std::string>& otherKeys) {
  std::vector<std::string> keys = optionKeys();
  keys.insert(keys.end(), otherKeys.begin(), otherKeys.end());
  std::vector<Option> options;
  std::vector<const toml::node*> places;
  for (const TomlEntry& entry : entriesOf(table, keys, file)) {
    if (std::ranges::find(otherKeys, entry.key) != otherKeys.end()) continue;
    options.push_back({entry.key, flagText(*entry.value, file)});
    places.push_back(entry.value);
  }
  try {
    const Scene scene = applyOptions(base, options, isPublishedFile(file) ? file : file.parent_path());
    // These are opened only at the launch, when it is no longer known where their names were read.
    for (const Path& code : {scene.kernel().file, scene.kernel().reference}) {
      std::error_code error;
      const Phrase advice = exists(code, error) ? Phrase() : encodingAdvice(file, utf8(code));
      if (!advice.empty()) throw BadInput(fileError(code, "there is no such file"_t).message().then(advice));
    }
    return scene;
  } catch (const BadOption& error) {
    const Option& option = options[error.position];
    throw tomlError(file, *places[error.position],
                    "{0}: {1}"_t(option.key, error.why).then(encodingAdvice(file, option.value)));
  }
}

std::string sceneAsToml(const Scene& scene, const Scene& base, const Path& file) {
  std::string text;
  for (const Option& option : optionsOf(scene, base))
    text += option.key + " = " + tomlValue(option, scene, file) + "\n";
  return text;
}

Scene DocumentFile::scene() const {
  const toml::table document = parseToml(text, file);
  if (document.empty()) throw fileError(file, "the file holds no scene"_t);
  requireFormat(document, kSceneFormat, file);
  return sceneFromToml(document, {}, file, {"format", "hide"});
}

Scene loadScene(const Path& path) { return DocumentFile::read(path).scene(); }

std::string sceneFileText(const Scene& scene, const Path& path) {
  // Size and block are always written, so that the file reads well and does not lean on the defaults.
  Scene base;
  base.width = 0;
  base.block = {0, 0, 0};
  return "format = " + std::to_string(kSceneFormat) + "\n" + sceneAsToml(scene, base, path);
}

void saveScene(const Scene& scene, const Path& path) { writeFile(path, sceneFileText(scene, path)); }

}  // namespace gridlens
