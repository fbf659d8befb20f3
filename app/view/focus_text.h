#pragma once

#include "app/view/focus.h"

namespace gridlens {

Phrase stateName(ThreadState state);
// "block (1, 1) · thread (2, 1) · flat id 30 · valid"
Phrase threadSummary(const Trace& trace, const Visitor& visitor);

struct FocusLine {
  Phrase text;
  std::optional<Count> choice;  // the Target::which of the thread that this line names
};

// The place's name: "Pixel (6, 3) · index 33".
Phrase placeName(const LaunchResult& result, const Focus& focus);
// What happened there, with at most `mostThreads` threads of each kind named.
std::vector<FocusLine> explain(const LaunchResult& result, const Focus& focus, Count mostThreads);

}  // namespace gridlens
