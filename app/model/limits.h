#pragma once

#include "app/base/phrase.h"
#include "app/model/scene.h"

namespace gridlens {

// CUDA's limits, the same on every GPU that it supports.
constexpr Count kMostThreadsPerBlock = 1024;
constexpr Count kMostBlockZ = 64;
constexpr Count kMostGridX = INT32_MAX;
constexpr Count kMostGridYZ = 65535;
constexpr Count kWarpSize = 32;

// Our own limits, which keep a trace within a laptop's memory.
constexpr Count kMostElements = Count{1} << 26;
constexpr Count kMostThreadsDrawn = Count{1} << 27;

struct Refusal {
  Phrase why;
  bool blamesBlock;
};

// Why CUDA would refuse this launch, if it would.
std::optional<Refusal> refusalOf(const Scene& scene);

// Throws BadInput unless the scene can be run. A launch that CUDA refuses can: that is its result.
void validate(const Scene& scene);
// Throws BadInput if there are too many threads for a map. A whole program may launch more.
void requireDrawableGrid(Dim3 grid, Dim3 block);
// Throws BadInput if the buffers are too large to hold, as those of a refused launch may be.
void requireBuffersFit(const Scene& scene);

// The largest x, y and z of the lesson kernel in a launch that CUDA accepts.
Triple<Count> reachOf(const Scene& scene);

}  // namespace gridlens
