#pragma once

// One-line captions for a launch.

#include "app/view/launch_result.h"

namespace gridlens {

// The choices of `own` that `other` does not share: "grid 2x3 · index = y * height + x".
Phrase differences(const Trace& own, const Trace& other, bool hidesGrid = false);
// "image 9x5 · grid 3x3 · block 4x2", and whatever else is not the default.
Phrase launchCaption(const Trace& trace, bool hidesGrid);
// The part of it that both share.
Phrase sharedCaption(const Trace& own, const Trace& other, bool hidesGrid);
// "FAIL · 5 pixels have no thread"
Phrase shortVerdict(const LaunchResult& result);
Phrase engineName(const Provenance& provenance);
// Green only for a launch without findings.
Color toneOf(const Palette& palette, const Analysis& analysis);

}  // namespace gridlens
