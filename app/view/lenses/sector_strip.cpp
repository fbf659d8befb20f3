#include "app/view/lenses/lens_plots.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

constexpr double kBandHeight = 1.15;  // in ems

}  // namespace

Phrase SectorStrip::note(const DrawContext& context) const {
  if (!data_.warp || context.concealed) return memoryLine().note(context);
  return "{0}: its bytes, in sectors of 32"_t(nameOf(context.trace(), *data_.warp));
}

Insets SectorStrip::margins(const DrawContext& context, Vec2 room) const {
  Insets insets = memoryLine().margins(context, room);
  insets.top += context.em * kBandHeight;
  return insets;
}

void SectorStrip::draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const {
  memoryLine().draw(canvas, context, viewport);
  if (context.concealed) return;
  const double em = context.em;
  const Rect shown = viewport.shown();
  const Count size = context.elementBytes();
  const auto span = [&](Count first, Count count, double top, double height) {
    const Rect cells = viewport.toCanvas(Rect::at(Vec2(first, 0) / Vec2(size, 1), Vec2(count, 1) / Vec2(size, 1)));
    const double width = std::max(cells.w + em / 20, em * 0.12);
    return Rect{cells.x, top, width, height}.intersection({shown.x, top, shown.w, height});
  };
  const auto drawSector = [&](Count number, Color fill) {
    const Rect band = span(number * kSectorBytes, kSectorBytes, shown.y - em * kBandHeight, em * (kBandHeight - 0.15));
    if (band.empty()) return;
    canvas.fill(band.inset(band.w > em * 0.5 ? em * 0.07 : 0, 0), fill, band.w > em ? em * 0.2 : 0);
    const TextStyle style{Font::text, em * 0.75, fill.ink(), Align::centre};
    // The longest name in view decides, so that all are spelled alike.
    const Count last = viewport.visible().x1 * size / kSectorBytes;
    const auto fits = [&](const Phrase& name) { return canvas.widthOf(context.say(name), style) < band.w - em * 0.4; };
    if (fits("sector {0}"_t(last))) {
      canvas.text(band.centre(), context.say("sector {0}"_t(number)), style);
    } else if (fits(last)) {
      canvas.text(band.centre(), std::to_string(number), style);
    }
  };
  if (const CellRange range = viewport.visible(); viewport.cell.x * kSectorBytes > em * 0.5 * size) {
    for (Count number = range.x0 * size / kSectorBytes; number * kSectorBytes < range.x1 * size; ++number) {
      const bool touched = data_.warp && std::ranges::count(data_.warp->sectors, number, &Sector::number) > 0;
      if (!touched) drawSector(number, context.palette.fieldHover);
    }
  }
  if (!data_.warp) return;
  for (const Sector& sector : data_.warp->sectors) drawSector(sector.number, context.palette.accent);
  for (const Lane& lane : data_.warp->lanes) {
    const Rect mark = span(lane.first.index * size, size, shown.y, shown.h * (viewport.cell.x > em ? 0.16 : 1));
    if (lane.first.writes() && !mark.empty()) canvas.fill(mark, context.palette.accent);
  }
  const ClipScope clip(canvas, viewport.area.inset(-em * 0.3));
  const std::optional<Rect> selected = context.focus ? locate(context, *context.focus) : std::nullopt;
  if (selected) drawSelection(canvas, context, viewport.toCanvas(*selected));
}

}  // namespace gridlens
