#pragma once

#include "app/model/analysis.h"

namespace gridlens {

// Launches a scene. The model is handed one, so that it needs no engine.
using Launcher = std::function<Trace(const Scene&)>;

struct Fix {
  Scene scene;
  Phrase description;
  std::vector<std::string> arguments;  // to put after the flags that made the faulty scene
};

// The fewest standard changes that were tried and gave a clean launch. For a launch that is clean already, those that
// also end its warnings. Nothing if there are no findings, or if no combination works.
std::optional<Fix> findFix(const Scene& scene, const Analysis& analysis, const Launcher& launch,
                           const std::stop_token& stop = {});

}  // namespace gridlens
