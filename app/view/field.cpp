#include "app/view/field.h"

#include <bit>
#include <cmath>

#include "app/base/parallel.h"

namespace gridlens {
namespace {

// Under a shuffle the writers that have run may be anywhere in a list; this bounds the search.
constexpr Count kMostWritersSearched = 1024;
constexpr Count kMostUnseenShare = 4;
constexpr Count kLongestTexture = 2048;  // all that WebGL promises

std::size_t hashOf(std::initializer_list<Count> values) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const Count value : values) hash = std::rotl(hash ^ static_cast<std::uint64_t>(value), 23) * 0x9E3779B97F4A7C15U;
  return static_cast<std::size_t>(hash ^ hash >> 32);  // size_t may be 32 bits wide
}

void markBorders(const Sample& own, const Sample& neighbour, std::uint8_t blockBit, std::uint8_t accentBit,
                 Cell& cell) {
  if (own.block != neighbour.block && !own.staysClear && !neighbour.staysClear) cell.bits |= blockBit;
  if (own.accent != neighbour.accent) cell.bits |= accentBit;
}

}  // namespace

void drawField(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Pyramid& plane,
               const FieldStyle& style, const std::function<Sample(const Patch&)>& sample) {
  const CellRange range = viewport.visible();
  if (range.x0 >= range.x1 || range.y0 >= range.y1 || viewport.area.empty()) return;
  const double finest =
      canvas.finestCell(static_cast<double>((range.x1 - range.x0) * (range.y1 - range.y0))) * style.coarseness;
  int level = 0;
  while (level + 1 < plane.levels() && std::ldexp(viewport.smallerSide(), level) < finest) ++level;
  const Count side = Count{1} << level;
  const Point end{ceilDivide(plane.width(), side), ceilDivide(plane.height(), side)};
  Point first{range.x0 / side, range.y0 / side};
  Point last{ceilDivide(range.x1, side), ceilDivide(range.y1, side)};
  const bool isMostlyVisible = end.x * end.y <= kMostUnseenShare * (last.x - first.x) * (last.y - first.y);
  if (canvas.keepsFields() && level > 0 && !context.playback.threadsRun && isMostlyVisible &&
      std::max(end.x, end.y) < kLongestTexture) {
    first = {};
    last = end;
  }

  CellField field;
  // One more column and row carry the borders at the right and the bottom.
  field.columns = last.x - first.x + 1;
  field.rows = last.y - first.y + 1;
  field.isPicture = style.backdrop != nullptr;
  field.origin = viewport.toCanvas(Vec2(first.x * side, first.y * side));
  field.cellSize = viewport.cell * static_cast<double>(side);
  field.clip = viewport.shown();
  // A last patch that covers only a few cells would be a sliver, and a fault in it unseen.
  const auto widen = [&](double& length, double start, double lastPatch, double patchSize) {
    length = std::max(length, lastPatch + std::min(patchSize, finest) - start);
  };
  if (level > 0 && range.x1 == plane.width()) {
    widen(field.clip.w, field.clip.x, viewport.toCanvas(Vec2((end.x - 1) * side, 0)).x, field.cellSize.x);
  }
  if (level > 0 && range.y1 == plane.height()) {
    widen(field.clip.h, field.clip.y, viewport.toCanvas(Vec2(0, (end.y - 1) * side)).y, field.cellSize.y);
  }
  const double room = viewport.smallerSide() / context.em;
  field.hatchPeriod = context.em * 0.56;
  field.gridWidth = context.em / 15;
  field.borderWidth = context.em / 15 * (room > 1 ? 2 : 1);
  field.gridColor = style.gridColor.faded(std::clamp(room * 4 - 1, 0.0, 1.0));
  field.blockColor = style.blockColor;
  field.accentColor = style.accentColor;
  field.key =
      hashOf({static_cast<Count>(context.result.serial), reinterpret_cast<std::intptr_t>(&plane),
              reinterpret_cast<std::intptr_t>(&context.palette), static_cast<Count>(style.variant), level, first.x,
              first.y, field.columns, field.rows, context.playback.threadsRun.value_or(-1), context.playback.shuffled,
              context.concealed, reinterpret_cast<std::intptr_t>(context.playback.recorded.get()),
              reinterpret_cast<std::intptr_t>(style.backdrop), style.blockShift, style.labelled});
  field.fill = [&](std::span<Cell> cells) {
    const auto at = [&](Count column, Count row) {
      const Patch patch{level, first.x + column, first.y + row};
      return patch.x < 0 || patch.y < 0 || patch.x >= end.x || patch.y >= end.y ? Sample() : sample(patch);
    };
    parallelFor(field.rows, 1 + (1 << 14) / field.columns, [&](Count top, Count bottom) {
      std::vector<Sample> above(field.columns);
      for (Count column = 0; column < field.columns; ++column) above[column] = at(column, top - 1);
      for (Count row = top; row < bottom; ++row) {
        Sample left = at(-1, row);
        for (Count column = 0; column < field.columns; ++column) {
          const Sample own = at(column, row);
          Cell& cell = cells[row * field.columns + column] = own.cell;
          markBorders(own, left, Cell::kBlockLeft, Cell::kAccentLeft, cell);
          markBorders(own, above[column], Cell::kBlockTop, Cell::kAccentTop, cell);
          left = above[column] = own;
        }
      }
    });
  };
  canvas.cells(field);
}

void drawSwatch(Canvas& canvas, const Palette& palette, Rect rect, Cell cell, std::optional<double> em) {
  if (cell.hatch() == Hatch::plain) {
    canvas.fill(rect, cell.fill());
    return canvas.stroke(rect, palette.muted.faded(0.35), em.value_or(rect.h) / 15);
  }
  CellField field;
  field.origin = rect.corner();
  field.cellSize = rect.size();
  field.clip = rect;
  field.hatchPeriod = em.value_or(rect.h) * 0.45;
  field.gridWidth = em.value_or(rect.h) / 15;
  field.key = std::bit_cast<std::uint32_t>(cell);
  field.fill = [cell](std::span<Cell> cells) { cells[0] = cell; };
  canvas.cells(field);
  canvas.stroke(rect, palette.muted.faded(0.35), field.gridWidth);
}

void drawCornerCross(Canvas& canvas, const DrawContext& context, Rect cell) {
  const double arm = std::min(cell.w, cell.h) * 0.075;
  const Vec2 centre{cell.right() - 2.2 * arm, cell.y + 2 * arm};
  for (const double down : {arm, -arm})
    canvas.line(centre - Vec2(arm, down), centre + Vec2(arm, down), context.palette.of(Look::missed).ink(),
                context.em / 13);
}

Look lookSoFar(const DrawContext& context, Look finalLook, const PlaceLists& lists, Count place) {
  if (context.concealed) return Look::blank;
  if (!context.playback.threadsRun || finalLook == Look::none || finalLook == Look::padding) return finalLook;
  const Count searchable = context.playback.shuffled ? kMostWritersSearched : 2;
  Count run = 0;
  Count searched = 0;
  lists.forEach(place, [&](Count record) {
    if (context.hasRun(record)) ++run;
    return run < 2 && ++searched < searchable;
  });
  if (run == 0) return Look::notRun;
  if (!lists.isComplete(place)) run = 2;
  // Nothing counts as missed before the last thread has run.
  return finalLook == Look::missed || (finalLook == Look::duplicate && run == 1) ? Look::covered : finalLook;
}

}  // namespace gridlens
