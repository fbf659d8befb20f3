#pragma once

#include "app/model/scene.h"

namespace gridlens {

// Both throw BadInput; loadScene names the line and the cause.
Scene loadScene(const Path& path);
void saveScene(const Scene& scene, const Path& path);

}  // namespace gridlens
