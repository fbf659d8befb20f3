#pragma once

#include "app/view/draw_context.h"

namespace gridlens {

// How the user likes the window. Kept in the config folder.
struct Settings {
  static constexpr double kLeastScale = 0.7;
  static constexpr double kMostScale = 2.0;

  std::string language;  // empty follows the locale
  Theme theme = Theme::light;
  double scale = 1;
  CellLabel labels = CellLabel::automatic;
  std::string folder;  // where the file picker was last
  std::string site;    // the address that links start with

  friend bool operator==(const Settings&, const Settings&) = default;
};

// Whatever is missing or damaged keeps its default.
Settings loadSettings();
Scene loadLastScene();
Path lastSceneFile();

// Both throw BadInput. Only what differs from `before` is written, since another window may have changed the rest.
void saveSettings(const Settings& settings, const Settings& before);
void saveLastScene(const Scene& scene);

}  // namespace gridlens
