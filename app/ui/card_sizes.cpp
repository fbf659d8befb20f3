#include "app/ui/card_sizes.h"

#include <cmath>

#include "app/ui/lenses/lenses.h"
#include "app/ui/panels/tabs.h"
#include "app/view/block/block_view.h"
#include "app/view/code_sheet.h"
#include "app/view/legend.h"

namespace gridlens {
namespace {

// All in ems. A good cell holds an index over its threadIdx, and the least one a number alone.
constexpr double kGoodCell = 2.9;
constexpr double kLeastCell = 1.7;
constexpr double kCardSides = 1.8;
constexpr double kCardTrim = kCardHeader + 1.15;
constexpr double kTallestNumbered = 36;
constexpr double kTallestPicture = 36;
constexpr double kLeastPicture = 17;
constexpr double kUsefulLowerCard = 9.4;
constexpr double kLeastSideCard = 13;
constexpr double kLeastWideView = 44;

struct Need {
  double good;
  double least;
};

bool isDiagram(const View& view) { return dynamic_cast<const Diagram*>(view.plot) != nullptr; }

// Zero for a plot whose numbers could not fit into `most` anyway.
Need widthNeed(Ui& ui, const View& view, Vec2 most) {
  if (!view.plot || isDiagram(view)) return {most.x, ui.em * kLeastWideView};
  const DrawContext context = ui.context();
  const Vec2 cells = view.plot->extent(context) * ui.em;
  const auto widthAt = [&](double cell, double room) {
    const Insets margins = view.plot->margins(context, {room, cells.y * cell + ui.em * 3});
    return cells.x * cell + margins.left + margins.right + ui.em * kCardSides;
  };
  const bool isNumbered = widthAt(kLeastCell, 0) <= most.x && cells.y * kLeastCell <= most.y;
  return isNumbered ? Need{widthAt(kGoodCell, most.x), widthAt(kLeastCell, 0)} : Need{0, 0};
}

Need plotHeightNeed(Ui& ui, const View& view, Vec2 most) {
  const DrawContext context = ui.context();
  const double em = ui.em;
  const double inside = most.x - em * kCardSides;
  const Plot& plot = throughLens(ui.work, *view.plot).arrangedFor(context, {inside, most.y - em * 5});
  const double legend = legendSize(ui.canvas, context, plot.legend(context), inside).y;
  const double trim = em * kCardTrim + (legend > 0 ? legend + em * 0.25 : 0);
  if (const auto* diagram = dynamic_cast<const Diagram*>(&plot)) {
    const double natural = diagram->naturalSize(context, inside).y;
    return {trim + natural, trim + natural * 0.72};
  }
  const Vec2 extent = plot.extent(context);
  const Insets margins = plot.margins(context, {inside, extent.y * em * kGoodCell + em * 2.5});
  const double widest = (inside - margins.left - margins.right) / extent.x;
  const auto heightAt = [&](double cell) {
    return trim + margins.top + margins.bottom + extent.y * std::min(widest, em * cell);
  };
  if (widest >= em * kLeastCell * 0.9 && heightAt(kLeastCell) <= most.y)
    return {std::min(heightAt(kGoodCell), std::max(heightAt(kLeastCell), em * kTallestNumbered)), heightAt(kLeastCell)};
  return {std::min(heightAt(kGoodCell), em * kTallestPicture), std::min(heightAt(kGoodCell), em * kLeastPicture)};
}

// Of a card that is `most.x` wide.
Need heightNeed(Ui& ui, const View& view, Vec2 most) {
  const double em = ui.em;
  if (view.lens) return {em * (lensHeight(*view.lens) + kCardTrim + 3), em * (lensHeight(*view.lens) + kCardTrim)};
  if (view.plot) return plotHeightNeed(ui, view, most);
  if (view.costView) return {em * 35, em * 32};
  if (!view.blockView) return {em * 24, em * kLeastPicture};
  const PanelScope scope = scopeOf(ui);
  const double trim = em * kCardTrim + blockPanelTrim(scope, *view.blockView, most.x - em * kCardSides);
  const double natural = view.blockView->naturalSize(scope.context, most.x - em * kCardSides).y;
  return {trim + std::min(natural, em * 22), trim + std::min(natural, em * 16)};
}

double usualLowerHeight(Ui& ui) {
  const double share = ui.work.course.lesson ? 0.34 : 0.3;  // a lesson speaks of its kernel's lines
  if (ui.context().trace().kernel) return std::max(ui.em * 14.5, ImGui::GetIO().DisplaySize.y * share);
  return (static_cast<double>(kernelSheet(ui.context()).size()) * 1.42 + 3) * ui.em;
}

double sideWidth(Ui& ui, const Cards& cards, const View& subject, Vec2 room, double gap) {
  if (cards.side.empty() || !cards.lens.empty() || subject.blockView || subject.costView || ui.work.document.compared)
    return 0;
  const Need main = widthNeed(ui, subject, room);
  const double widest = room.x * 0.35;
  const double least = std::clamp(widthNeed(ui, *cards.side.back(), {widest * 1.2, room.y}).least,
                                  ui.em * kLeastSideCard, room.x + ui.em * kLeastSideCard);
  const double width = std::max(least, std::min(widest, room.x - gap - main.good));
  return room.x - gap - width >= std::max(main.least, ui.em * 22) ? width : 0;
}

}  // namespace

Cards offeredCards(const Workspace& work) {
  Cards cards{offeredIn(work, {Slot::main}), offeredIn(work, {Slot::side}), offeredIn(work, {Slot::strip}),
              offeredIn(work, {Slot::lower}), offeredIn(work, {Slot::lens})};
  if (cards.main.empty() && cards.side.empty() && cards.lens.empty())
    cards.main.swap(cards.strip.empty() ? cards.lower : cards.strip);
  return cards;
}

double stripHeight(Ui& ui) { return ui.em * (5.1 + 1.4 * static_cast<double>(memoryPlotLines(ui.context()))); }

double goodHeight(Ui& ui, const View& view, double width) { return heightNeed(ui, view, {width, HUGE_VAL}).good; }

CardSizes cardSizes(Ui& ui, const Cards& cards, Vec2 room, double gap) {
  const Layout& layout = ui.work.layout;
  const double em = ui.em;
  const Views& first = !cards.main.empty() ? cards.main : !cards.side.empty() ? cards.side : cards.lens;
  if (first.empty()) return {};
  const View& subject = openTabOf(first, layout.mainTab);
  CardSizes sizes{.side = cards.main.empty() ? 0 : sideWidth(ui, cards, subject, room, gap)};

  const double share = ui.work.document.compared ? 0.5 : cards.lens.empty() || subject.lens ? 1 : 1 - kLensShare;
  const double tallest = room.y - em * kFoldedCard - gap;
  Need need = heightNeed(ui, subject, {room.x * share - (sizes.side > 0 ? sizes.side + gap : 0), tallest});
  if (ui.work.document.compared) need = {need.good + em * 3, need.least + em * 3};
  if (!cards.lens.empty()) {
    const Need lens = heightNeed(ui, *cards.lens.front(), room);
    need = {std::max(need.good, lens.good), std::max(need.least, lens.least)};
  }

  const double usual = cards.lower.empty() ? 0 : std::min(usualLowerHeight(ui), room.y * 0.48);
  const double spare = room.y - gap - need.good;
  if (!cards.strip.empty() && cards.lower.empty())
    sizes.strip = std::clamp(spare, std::min(em * 6.5, stripHeight(ui)), stripHeight(ui));
  if (!cards.strip.empty() && !subject.blockView && !subject.costView && !layout.lowerCardShare &&
      spare - usual - gap >= stripHeight(ui))
    sizes.strip = stripHeight(ui);
  sizes.lower = std::clamp(spare, std::min(usual, em * kUsefulLowerCard), usual);
  if (room.y - gap - sizes.lower < need.least && !layout.wantsLowerCard) sizes.lower = 0;

  if (sizes.side > 0 && cards.side.size() > 1) {
    const double above =
        room.y - gap - (sizes.lower > 0 ? sizes.lower : em * kFoldedCard) - (sizes.strip > 0 ? sizes.strip + gap : 0);
    const double least = heightNeed(ui, *cards.side.back(), {sizes.side, above}).least;
    sizes.sideIsStacked = (above - gap) / 2 >= (least < em * kLeastPicture ? least * 0.95 : em * 9);
  }
  return sizes;
}

}  // namespace gridlens
