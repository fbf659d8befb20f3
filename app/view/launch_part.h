#pragma once

// The threads that a view shows where it has no room for all.

#include "app/view/draw_context.h"

namespace gridlens {

struct LaunchPart {
  Span span = Span::automatic;  // which here is the whole launch
  Count thread = 0;             // the first of the block or warp
  Point place;                  // in the row

  Phrase name(const LaunchResult& result) const;
  // As --select takes it.
  std::string asSelection(const LaunchResult& result) const;
  // Of a whole launch, a block or a warp.
  Count threads(const Trace& trace) const;

  friend bool operator==(const LaunchPart&, const LaunchPart&) = default;
};

// The row, block or warp of the anchor, or else of the first fault.
LaunchPart partOf(const DrawContext& context, Span span);
// The span that the user has named or chosen.
Span chosenSpan(const DrawContext& context);
// "3" in a grid of one dimension, and else "(3, 1)".
std::string blockPositionText(Dim3 block, Dim3 grid);
// For a small box: "3" or "(3,1)", of a block in its grid or a thread in its block.
std::string tightPositionText(Dim3 at, Dim3 size);
// The places of a row of the map, from left to right. Of a long one, its end and the stretch around `part.place`.
std::vector<Point> placesOfRow(const LaunchResult& result, const LaunchPart& part, Count most);
// The records that stand at these places, in order, up to `most` of them.
std::vector<Count> recordsAt(const LaunchResult& result, std::span<const Point> places, Count most);

}  // namespace gridlens
