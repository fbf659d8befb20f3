#pragma once

#include "app/model/scene.h"

namespace gridlens {

// All throw BadInput; loadScene names the line and the cause.
Scene loadScene(const Path& path);
// Its paths are relative to `path`, or stay as they are if that is empty.
std::string sceneFileText(const Scene& scene, const Path& path);
void saveScene(const Scene& scene, const Path& path);

}  // namespace gridlens
