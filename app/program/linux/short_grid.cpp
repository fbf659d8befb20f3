#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/program/linux/server.h"

namespace gridlens {

// Such a buffer has a value in every element, so only the launch's own numbers show that some were left out.
bool isRoundedDown(const LaunchInput& input, Dim3 grid, Dim3 block, Count storedBytes, Count bufferBytes) {
  std::vector<Count> bounds;
  for (const Parameter& parameter : input.kernel.signature->parameters) {
    std::int32_t value = 0;
    if (parameter.isPointer || !parameter.bounds.global || parameter.type.bytes < Count{sizeof value}) continue;
    std::memcpy(&value, input.bytesOf(parameter), sizeof value);
    if (value > 0) bounds.push_back(value);
  }
  // The shares of the buffer that this grid reaches, if each axis has one of the bounds and whole blocks of it.
  std::vector<double> shares{1};
  for (const auto& [blocks, threads] : {std::pair{grid.x, block.x}, {grid.y, block.y}, {grid.z, block.z}}) {
    for (const double share : std::vector(shares)) {
      for (const Count bound : bounds) {
        if (bound / threads == blocks && bound % threads != 0)
          shares.push_back(share * blocks * threads / static_cast<double>(bound));
      }
    }
  }
  return storedBytes < bufferBytes &&
         std::ranges::any_of(
             shares,
             [&](double share) { return std::llround(share * static_cast<double>(bufferBytes)) == storedBytes; });
}

}  // namespace gridlens
