#pragma once

#include "app/engine/engine.h"

namespace gridlens {

inline Scene sceneOf(Count width, Count height, Dim3 block, Index index = Index::rowMajor, Guard guard = Guard::both) {
  return {.width = width, .height = height, .block = block, .guard = guard, .index = index};
}

inline Trace onCpu(const Scene& scene) { return makeCpuEngine()->launch(scene); }

}  // namespace gridlens
