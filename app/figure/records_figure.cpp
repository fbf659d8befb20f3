#include <numeric>

#include "app/base/error.h"
#include "app/figure/figure_views.h"
#include "app/view/launch_part.h"
#include "app/view/record_table.h"

namespace gridlens {
namespace {

constexpr Count kMostRowsUnasked = 128;
constexpr Count kMostRows = kMostThreadsPerBlock;
constexpr Count kLeastRowsOfColumn = 8;
// In ems.
constexpr double kTableText = 0.85;
constexpr double kTableRow = 1.2;
constexpr double kBetweenTables = 1.2;

BadInput tooManyRecords(Count most) {
  return BadInput(
      "The table would have more than {0} rows. Choose a part with --select, as in 'block 0,0 warp 0' or 'row 1', or with --region."_t(
          most));
}

std::vector<Count> recordsOfPlaces(const DrawContext& context, std::span<const Point> places) {
  if (std::ssize(places) > kMostRows) throw tooManyRecords(kMostRows);
  return recordsAt(context.result, places, (kMostRows + 1) * std::max<Count>(1, std::ssize(places)));
}

std::vector<Count> recordsOfRegion(const DrawContext& context, const CellRange& region) {
  const MapLayout& layout = context.maps().layout;
  const bool isStretch = layout.wraps() && region.y1 == 1;
  const Point end = isStretch ? Point{layout.size().x * layout.size().y, 1} : layout.size();
  std::vector<Point> places;
  for (Count y = region.y0; y < std::min(region.y1, end.y); ++y) {
    for (Count x = region.x0; x < std::min(region.x1, end.x) && std::ssize(places) <= kMostRows; ++x) {
      const std::optional<Point> place = isStretch ? std::optional(Point{x, y}) : layout.placeAt({x, y});
      if (place && context.maps().onMap(*place)) places.push_back(*place);
    }
  }
  return recordsOfPlaces(context, places);
}

// A thread that is selected in a large launch brings its block, or its warp if that is too large.
std::vector<Count> recordsOfPart(const DrawContext& context, Phrase& name) {
  const Trace& trace = context.trace();
  Span span = chosenSpan(context);
  if (span == Span::automatic && trace.records > kMostRowsUnasked) {
    if (!context.anchor) throw tooManyRecords(kMostRowsUnasked);
    span = !context.anchor->thread ? Span::row : trace.threadsPerBlock() > kMostRowsUnasked ? Span::warp : Span::block;
  }
  const LaunchPart part = partOf(context, span);
  if (part.span != Span::automatic) name = part.name(context.result);
  if (part.span == Span::row) return recordsOfPlaces(context, placesOfRow(context.result, part, INT32_MAX));
  const Count first = trace.firstRecordOf(part.thread);
  std::vector<Count> numbers(std::min(kMostRows + 1, trace.firstRecordOf(part.thread + part.threads(trace)) - first));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

FigurePanel recordsFigurePanel(const DrawContext& context, const std::optional<CellRange>& region) {
  Phrase part;
  const bool byRegion = region && chosenSpan(context) == Span::automatic;
  const std::vector<Count> numbers = byRegion ? recordsOfRegion(context, *region) : recordsOfPart(context, part);
  if (std::ssize(numbers) > kMostRows) throw tooManyRecords(kMostRows);
  std::vector<Visitor> rows;
  for (const Count number : numbers) {
    if (const std::optional<Record> record = context.result.record(number))
      rows.push_back({number, context.trace().threadOf(number), *record});
  }
  const auto layOut = [=](Canvas& measure, double width, double /*zoom*/) {
    const double gap = context.em * kBetweenTables;
    const double natural = RecordTable(measure, context, context.em * kTableText).width();
    // The type gives way a little for another column, since a long table does not fit a page.
    const Count columns = std::clamp<Count>(static_cast<Count>((width + gap) / (natural * 0.85 + gap)), 1,
                                            std::clamp<Count>(std::ssize(rows) / kLeastRowsOfColumn, 1, 4));
    const double scale = std::min(1.0, ((width + gap) / static_cast<double>(columns) - gap) / natural);
    const RecordTable table(measure, context, context.em * kTableText * scale);
    Count perColumn = std::max<Count>(1, ceilDivide(std::ssize(rows), columns));
    // A column ends with a block, if that makes it little longer.
    const Count perBlock = context.trace().threadsPerBlock();
    if (perBlock * 2 <= perColumn) perColumn = ceilDivide(perColumn, perBlock) * perBlock;
    const Vec2 row{table.width(), context.em * kTableRow * scale};
    const Count used = std::max<Count>(1, ceilDivide(std::ssize(rows), perColumn));
    const Vec2 size = (row + Vec2(gap, 0)) * Vec2(used, perColumn + 1) - Vec2(gap, 0);
    return PanelBody{size, [=](Canvas& canvas, Vec2 corner) {
                       const auto rowAt = [&](Count column, Count line) {
                         return Rect::at(corner + (row + Vec2(gap, 0)) * Vec2(column, line), row);
                       };
                       for (Count column = 0; column < used; ++column) table.drawHeadings(canvas, rowAt(column, 0));
                       for (Count i = 0; i < std::ssize(rows); ++i)
                         table.drawRow(canvas, rowAt(i / perColumn, i % perColumn + 1), rows[i]);
                     }};
  };
  const auto isIdle = [](const Visitor& row) { return row.record.placed() && !row.record.writes(); };
  const bool strikes = !context.concealed && std::ranges::any_of(rows, isIdle);
  return {part.empty() ? "Records"_t : "{0} · {1}"_t("Records"_t, part),
          strikes ? "struck out: the thread leaves before it writes"_t : Phrase(),
          {},
          true,
          layOut};
}

}  // namespace gridlens
