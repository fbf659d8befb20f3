#include <bit>

#include "app/base/text.h"
#include "app/checks/wording.h"
#include "app/model/listing.h"
#include "app/view/legend.h"
#include "app/view/lenses/axes.h"
#include "app/view/lenses/charts.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

void drawKey(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, Rect chart,
             Rect area) {
  drawLegend(canvas, context, entries, {area.x, chart.bottom() + context.em * 0.5, area.w, 0});
}

Rect roomAboveKey(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, Rect area) {
  return area.inset({0, 0, 0, legendSize(canvas, context, entries, area.w).y + context.em * 0.5});
}

void drawLane(Canvas& canvas, const DrawContext& context, Rect rect, Cell look) {
  CellField field{.origin = rect.corner(), .cellSize = rect.size(), .clip = rect, .hatchPeriod = context.em * 0.56};
  field.gridWidth = context.em / 15;
  field.key = std::bit_cast<std::uint32_t>(look);
  field.fill = [look](std::span<Cell> cells) { cells[0] = look; };
  canvas.cells(field);
  canvas.stroke(rect, context.palette.muted.faded(0.35), field.gridWidth);
}

// One row for each sector, named by its first byte; a long list takes two columns. Returns where they end.
double drawSectorRows(Canvas& canvas, const DrawContext& context, const WarpRequest& request, Rect room) {
  const double em = context.em;
  const Count count = std::ssize(request.sectors);
  const Count columns = count > 8 && room.h < em * static_cast<double>(count) && room.w > em * 12 ? 2 : 1;
  const Count rows = ceilDivide(count, columns);
  const Vec2 slot{(room.w + em * 0.6) / static_cast<double>(columns),
                  std::min(room.h / static_cast<double>(rows), em * 1.7)};
  const TextStyle style{Font::code, std::min(em * 0.8, slot.y), context.palette.muted, Align::right};
  const bool named = style.size >= em * 0.6;
  const double nameWidth = canvas.widthOf(std::to_string(request.sectors.back().number * kSectorBytes), style);
  const auto own = request.offsetOfThread.find(context.thread() ? context.thread()->id : -1);
  std::optional<Rect> selection;
  for (Count i = 0; i < count; ++i) {
    const Sector& sector = request.sectors[i];
    Rect row = Rect::at(room.corner() + Vec2(i / rows, i % rows) * slot, slot).inset({0, 0, em * 0.9, slot.y * 0.18});
    const Count first = sector.number * kSectorBytes;
    if (named) canvas.text(row.cutLeft(nameWidth, em * 0.3).rightMiddle(), std::to_string(first), style);
    const double width = row.w / kSectorBytes;
    for (int byte = 0; byte < kSectorBytes; ++byte) {
      const Rect rect{row.x + width * byte, row.y, width - (width > em * 0.4 ? em / 15 : 0), row.h};
      canvas.fill(rect, sector.bytes >> byte & 1 ? context.palette.accent : context.palette.fieldHover);
      if (own != request.offsetOfThread.end() && own->second == first + byte)
        selection = {rect.x, rect.y, width * request.leading.bytes, rect.h};
    }
  }
  if (selection) drawSelection(canvas, context, *selection);
  return room.y + slot.y * static_cast<double>(rows);
}

}  // namespace

void drawLanes(Canvas& canvas, const DrawContext& context, const WarpLanes& warp, Rect area) {
  const Palette& palette = context.palette;
  const Cell writing = cellOf(palette, warp.kind);
  const Cell leaving = Cell::of(writing.fill(), hatchOf(Look::idle));
  const Cell wasted = Cell::of(palette, Look::blank);
  std::vector<LegendEntry> key;
  const Count leavers = std::ssize(warp.lanes) - warp.writers();
  if (warp.writers() > 0) key.push_back({writing, "{0} {0|lane writes|lanes write}"_t(warp.writers())});
  if (leavers > 0) key.push_back({leaving, "{0} {0|lane leaves|lanes leave}"_t(leavers)});
  if (warp.wastedLanes() > 0) key.push_back({wasted, "{0} wasted"_t(warp.wastedLanes())});

  const Rect room = roomAboveKey(canvas, context, key, area);
  const Count columns = room.w > room.h * 8 ? 32 : room.w > room.h * 4 ? 16 : 8;
  const Vec2 grid{columns, kWarpSize / columns};
  const Vec2 cell{room.w / grid.x, std::min(room.h / grid.y, context.em * 2.8)};
  const auto rectOf = [&](Count lane) {
    return Rect::at(room.corner() + Vec2(lane % columns, lane / columns) * cell, cell).inset(context.em * 0.08);
  };
  const bool loops = context.scene().coords == Coords::stride || context.trace().kernel;
  const auto detail = [&](const Lane& lane) {
    if (loops) return "×" + std::to_string(lane.writes);
    const auto [x, y, z] = context.shape().coordinatesOf({lane.first.x, lane.first.y});
    std::vector<std::string> axes{std::to_string(x), std::to_string(y), std::to_string(z)};
    axes.resize(axisCount(context.scene()));
    return join(axes, ",");
  };
  std::size_t longest = 3;
  for (const Lane& lane : warp.lanes) longest = std::max(longest, detail(lane).size());
  const std::optional<TextStyle> small = labelStyle(context, cell, longest, 0.28, Font::code);
  const std::optional<TextStyle> large = labelStyle(context, cell, 2, small ? 0.36 : 0.5, Font::codeBold);
  for (Count lane = 0; lane < kWarpSize; ++lane) {
    const Lane* used = lane < std::ssize(warp.lanes) ? &warp.lanes[lane] : nullptr;
    const Cell look = !used ? wasted : used->writes > 0 ? writing : leaving;
    const Rect rect = rectOf(lane);
    drawLane(canvas, context, rect, look);
    if (!large) continue;
    const Vec2 lift{0, small && used ? rect.h * 0.2 : 0};
    drawLabel(canvas, rect.centre() - lift, std::to_string(lane), *large, look.fill());
    if (small && used) drawLabel(canvas, rect.centre() + lift, detail(*used), *small, look.fill());
  }
  const Count selected = context.thread() ? context.thread()->id - warp.lanes.front().id : -1;
  if (selected >= 0 && selected < std::ssize(warp.lanes)) drawSelection(canvas, context, rectOf(selected));
  drawKey(canvas, context, key, Rect::at(room.corner(), grid * cell), area);
}

std::vector<const WarpRequest*> shownRequests(const DrawContext& context, const WarpLanes& warp) {
  constexpr std::size_t kMostShown = 3;
  std::vector<const WarpRequest*> shown;
  shown.reserve(warp.requests.size());
  for (const WarpRequest& request : warp.requests) shown.push_back(&request);
  // Those of the line that the user has stepped to come first, and then the most wasteful.
  std::ranges::stable_sort(shown, std::greater(), [&](const WarpRequest* request) {
    return std::pair(static_cast<int>(request->leading.line) == context.inside.line,
                     std::ssize(request->sectors) * kSectorBytes - request->bytesUsed());
  });
  shown.resize(std::min(shown.size(), kMostShown));
  std::ranges::sort(shown);
  return shown;
}

void drawSectors(Canvas& canvas, const DrawContext& context, const WarpLanes& warp, Rect area) {
  const std::vector<const WarpRequest*> requests = shownRequests(context, warp);
  if (requests.empty()) return;
  const double em = context.em;
  const Trace& trace = context.trace();
  const std::vector<LegendEntry> key{
      {Cell::of(context.palette.accent), trace.kernel ? "byte used"_t : "byte written"_t},
      {Cell::of(context.palette.fieldHover), "moved for nothing"_t}};
  Rect room = roomAboveKey(canvas, context, key, area);
  const auto count = static_cast<double>(requests.size());
  const double width = (room.w - em * 0.4 * (count - 1)) / count;
  Rect drawn{room.x, room.y, room.w, 0};
  for (const WarpRequest* request : requests) {
    Rect column = room.cutLeft(width, em * 0.4);
    const auto heading = [&](const Phrase& words, Font font) {
      const std::string text = context.say(words);
      const TextStyle style = shrunkToFit(canvas, text, {font, em * 0.82, context.palette.text}, column.w - em * 0.5);
      canvas.text(column.cutTop(em * 1.2).leftMiddle(), text, style);
    };
    if (const ptx::Access& access = request->leading; trace.kernel) {
      heading("Line {0}: {1} {2}"_t(Count{access.line}, verbOf(access.kind),
                                    excerpt(trace.buffers[access.buffer].name, 14)),
              Font::bold);
      const Count sectors = std::ssize(request->sectors);
      heading("{0} {0|sector|sectors}, {1} used"_t(sectors,
                                                   percentText(shareOf(request->bytesUsed(), sectors * kSectorBytes))),
              Font::text);
    }
    drawn.h = std::max(drawn.h, drawSectorRows(canvas, context, *request, column) - drawn.y);
  }
  drawKey(canvas, context, key, drawn, area);
}

}  // namespace gridlens
