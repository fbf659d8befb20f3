#pragma once

// Shares the window out: the picture that is open gets its room first, and the other cards take what is left.

#include "app/ui/panel_contents.h"

namespace gridlens {

// The views that are offered, by the card that they belong in.
struct Cards {
  Views main, side, strip, lower, lens;
};

// In ems.
constexpr double kLeastLowerCard = 7;
constexpr double kFoldedCard = 2;
constexpr double kLensShare = 0.45;

// Where there is no main view, others take its place.
Cards offeredCards(const Workspace& work);
CardSizes cardSizes(Ui& ui, const Cards& cards, Vec2 room, double gap);
// The height at which a card of this width shows its view well.
double goodHeight(Ui& ui, const View& view, double width);
double stripHeight(Ui& ui);

}  // namespace gridlens
