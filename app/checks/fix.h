#pragma once

#include "app/base/task.h"
#include "app/checks/analysis.h"

namespace gridlens {

// Launches a scene. The model is handed one, so that it needs no engine.
using Launcher = std::function<Task<Trace>(const Scene&)>;

struct Fix {
  Scene scene;
  Phrase description;
  std::vector<std::string> arguments;  // to put after the flags that made the faulty scene
};

// The first candidate that was tried and gave a clean launch. For a launch that is clean already, the first that also
// ends its warnings. Nothing if there are no findings, or if none works.
Task<std::optional<Fix>> findFix(Scene scene, Analysis analysis, Launcher launch, std::stop_token stop = {});

// The providers of candidates, best first. Of a user's kernel only the launch can be changed, not the code.
std::vector<Scene> lessonFixes(const Scene& scene);
std::vector<Scene> launchFixes(const Scene& scene, const Analysis& analysis);

}  // namespace gridlens
