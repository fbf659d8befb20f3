#include "app/ui/state/settings.h"

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/io/scene_file.h"

namespace gridlens {
namespace {

using Json = nlohmann::json;

Path settingsFile() { return configFolder() / "settings.json"; }

Json storedSettings() {
  try {
    // Settings are flat, and anything deeper is dropped unread: copying it could overflow the stack.
    const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth < 4; };
    Json stored = Json::parse(readTextFile(settingsFile()), shallow, false);
    return stored.is_object() ? stored : Json::object();
  } catch (const BadInput&) {
    return Json::object();
  }
}

std::string textOf(const Json& stored, const char* key) {
  return stored.contains(key) && stored[key].is_string() ? stored[key].get<std::string>() : "";
}

template <class Enum>
void readChoice(const Json& stored, const char* key, Enum& value) {
  for (const Enum choice : allOf<Enum>()) {
    if (nameOf(choice) == textOf(stored, key)) value = choice;
  }
}

Json settingsAsJson(const Settings& settings) {
  return {{"format", 1},
          {"language", settings.language},
          {"theme", nameOf(settings.theme)},
          {"scale", settings.scale},
          {"labels", nameOf(settings.labels)},
          {"folder", settings.folder},
          {"site", settings.site}};
}

void makeConfigFolder() {
  std::error_code reportedByTheWrite;
  create_directories(configFolder(), reportedByTheWrite);
}

}  // namespace

Settings loadSettings() {
  const Json stored = storedSettings();
  Settings settings;
  settings.language = textOf(stored, "language");
  settings.folder = textOf(stored, "folder");
  settings.site = textOf(stored, "site");
  readChoice(stored, "theme", settings.theme);
  readChoice(stored, "labels", settings.labels);
  if (stored.contains("scale") && stored["scale"].is_number()) {
    settings.scale = std::clamp(stored["scale"].get<double>(), Settings::kLeastScale, Settings::kMostScale);
  }
  return settings;
}

void saveSettings(const Settings& settings, const Settings& before) {
  Json stored = storedSettings();  // keys of a newer gridlens stay
  const Json was = settingsAsJson(before);
  const Json now = settingsAsJson(settings);
  for (const auto& entry : now.items()) {
    if (!stored.contains(entry.key()) || entry.value() != was[entry.key()]) stored[entry.key()] = entry.value();
  }
  makeConfigFolder();
  writeFile(settingsFile(), stored.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Path lastSceneFile() { return configFolder() / "last-scene.toml"; }

Scene loadLastScene() {
  try {
    return loadScene(lastSceneFile());
  } catch (const BadInput&) {
    return {};
  }
}

void saveLastScene(const Scene& scene) {
  makeConfigFolder();
  saveScene(scene, lastSceneFile());
}

}  // namespace gridlens
