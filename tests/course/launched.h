#pragma once

#include <utility>

#include "app/base/task.h"
#include "app/checks/analysis.h"
#include "app/io/scene_options.h"
#include "app/sources/engines.h"

namespace gridlens::test {

inline Trace launchOnCpu(Scene scene) {
  static Engines engines;
  const EngineChoice asked = std::exchange(scene.engine, EngineChoice::cpu);
  Trace trace = engines.launch(scene);
  trace.scene.engine = asked;
  return trace;
}

inline Task<Trace> startOnCpu(Scene scene) { co_return launchOnCpu(std::move(scene)); }

inline Scene sceneWith(const std::vector<Option>& options) { return applyOptions({}, options); }

struct Launched {
  explicit Launched(const Scene& scene) : trace(launchOnCpu(scene)), analysis(analyse(trace)) {}

  Trace trace;
  Analysis analysis;
};

}  // namespace gridlens::test
