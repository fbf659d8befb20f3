#include "app/io/kernel_options.h"

#include <algorithm>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/option_values.h"
#include "app/io/toml_file.h"
#include "app/model/code/package.h"

namespace gridlens {

bool isKernelFile(const Path& path) {
  const std::string extension = extensionOf(path);
  return extension == ".cu" || extension == ".cuh" || extension == ".ptx";
}

bool isExampleFile(const std::string& file) {
  const std::string folder = std::string(kExampleFolder) + "/";
  return file.starts_with(folder) && !asset("examples/" + file.substr(folder.size())).empty();
}

void chooseKernel(Scene& scene, const std::string& file, const Path& folder) {
  if (file == "none") {
    scene.source = LessonKernel();
    scene.checks = {};
    scene.depth = 1;
  } else if (file.starts_with(kExampleFolder) && !isPublishedFile(folder)) {
    scene.editKernel().file = pathFromUtf8(file);
  } else {
    scene.editKernel().file = parsePath(file, folder);
  }
}

void chooseReference(Scene& scene, const std::string& file, const Path& folder) {
  Scene other;
  chooseKernel(other, file, folder);
  scene.editKernel().reference = other.codeFile();
}

void readSettings(KernelChoice::Settings& settings, const std::string& text) {
  const std::string plain = narrowed(text);
  std::string last;
  for (const std::string_view setting : split(plain, ',')) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string_view::npos && settings.contains(last) &&
        trim(setting).find_first_of("+-.0123456789") == 0) {
      settings[last].append(",").append(trim(setting));
      continue;
    }
    const std::string name(trim(setting.substr(0, sign)));
    if (sign == std::string_view::npos || name.empty()) {
      throw BadInput("\"{0}\" is not NAME=VALUE, such as width=640."_t(excerpt(setting)));
    }
    settings[name] = trim(setting.substr(sign + 1));
    if (settings[name].empty()) settings.erase(name);
    last = name;
  }
}

std::string settingsText(const KernelChoice::Settings& settings, const KernelChoice::Settings& base) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : base) {
    if (!settings.contains(name)) parts.push_back(name + "=");
  }
  for (const auto& [name, value] : settings) parts.push_back(name + "=" + value);
  return join(parts, ",");
}

void readAllowed(CheckOptions& checks, const std::string& text) {
  std::vector<std::string> names = namesOf<FindingCode>();
  names.emplace_back("none");
  const std::string plain = narrowed(text);
  for (const std::string_view word : split(plain, ',')) {
    if (const std::size_t choice = findChoice(trim(word), names); choice + 1 < names.size()) {
      checks.allowed.insert(static_cast<FindingCode>(choice));
    } else {
      checks.allowed.clear();
    }
  }
}

std::string allowedText(const CheckOptions& checks, const CheckOptions& base) {
  std::vector<std::string> names;
  names.reserve(checks.allowed.size());
  for (const FindingCode code : checks.allowed) names.push_back(nameOf(code));
  if (!std::ranges::includes(checks.allowed, base.allowed)) names.insert(names.begin(), "none");
  return join(names, ",");
}

std::vector<std::string> exampleNames() {
  std::vector<std::string> names;
  for (const Asset& file : assetsIn("examples")) {
    const Path path = pathFromUtf8(file.name);
    if (extensionOf(path) == ".toml") names.push_back(utf8(path.stem()));
  }
  return names;
}

Scene exampleScene(const std::string& name) {
  const std::vector<std::string> names = exampleNames();
  const std::string file = names[findChoice(name, names)] + ".toml";
  const Path path = Path(kExampleFolder) / file;
  return sceneFromToml(parseToml(asset("examples/" + file), path), {}, path, {"format"});
}

}  // namespace gridlens
