#pragma once

#include <span>

#include "app/base/slices.h"
#include "app/model/scene.h"

namespace gridlens {

// Fills `row` with the first pixels of row y.
void fillInputRow(const Scene& scene, Count y, std::span<std::uint8_t> row);
// The colours of row y at the scene's size. Only for an image that has colours.
std::vector<std::array<std::uint8_t, 3>> inputColorRow(const Scene& scene, Count y);
// Fills the whole input buffer, padding included.
Task<Done> fillInput(const Scene& scene, std::uint8_t* buffer);
// The pixels at the scene's size, without padding.
Image inputImage(const Scene& scene);

// The scene as the window opens a photo: its size scales it, and the lesson kernel gets blocks that can be seen on it.
Scene suitedToPhoto(Scene scene, bool mayChangeBlock);

// The scene with `values` typed in from `first` onward in row order. Values past the last row add rows.
Scene withTypedPixels(Scene scene, Point first, std::span<const std::uint8_t> values);

}  // namespace gridlens
