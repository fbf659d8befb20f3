#pragma once

#include "app/base/task.h"
#include "app/engine/engine.h"
#include "app/io/scene_options.h"
#include "app/model/analysis.h"

namespace gridlens::test {

inline Trace launchOnCpu(const Scene& scene) {
  static const std::unique_ptr<Engine> engine = makeCpuEngine();
  return engine->launch(scene);
}

inline Task<Trace> startOnCpu(Scene scene) { co_return launchOnCpu(scene); }

inline Scene sceneWith(const std::vector<Option>& options) { return applyOptions({}, options); }

struct Launched {
  explicit Launched(const Scene& scene) : trace(launchOnCpu(scene)), analysis(analyse(trace)) {}

  Trace trace;
  Analysis analysis;
};

}  // namespace gridlens::test
