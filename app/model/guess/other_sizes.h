#pragma once

#include "app/model/guess/roles.h"
#include "app/model/scene.h"

namespace gridlens {

// The scene at sizes that would show a kernel which works only at the given one, the most telling first. There are none
// if the kernel is told no size, or if the user gave the pixels.
std::vector<Scene> atOtherSizes(const Scene& scene, Dim3 block, const std::vector<Role>& roles);

}  // namespace gridlens
