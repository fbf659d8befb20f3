#pragma once

#include <functional>

#include "app/model/scene.h"

namespace gridlens {

// Gives a function that runs a bare threshold kernel at the scene's size and copies its output to the host.
// Both throw EngineFailure.
std::function<void()> makeGpuBaseline(const Scene& scene);

}  // namespace gridlens
