#pragma once

// A figure for each step of the block view that it shows, or else of playback. The tasks throw BadInput, and what the
// figure refers to must outlive them.

#include "app/base/slices.h"
#include "app/figure/figure.h"

namespace gridlens {

// Calls keep(number, bytes) for each frame, from 1 up. All have one size.
Task<Done> renderFrames(Figure figure, FigureFormat format, std::function<void(Count, std::string)> keep);
Task<std::string> renderGif(Figure figure);
Count frameCount(const Figure& figure);

// For a name with %d or %03d in it. Nothing if it has neither.
std::optional<Path> framePath(const Path& pattern, Count number);

}  // namespace gridlens
