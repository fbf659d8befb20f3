#include "app/view/lenses/axes.h"
#include "app/view/lenses/charts.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

// More blocks than this are painted into a field of cells, which a canvas keeps from frame to frame.
constexpr Count kMostBars = 4096;

struct Bars {
  const DrawContext& context;
  const LensData& data;
  bool ownLaunch = data.hasScheduleOf(context.scene());

  // As a share of the chart. Each SM is a band, split into as many rows as it ever held blocks.
  Rect placeOf(Count block) const {
    const Schedule& schedule = *data.schedule;
    const BlockRun& run = schedule.runs[block];
    const Count rows = schedule.multiprocessors * schedule.mostOnOneSm;
    return {shareOf(run.start, schedule.nanoseconds),
            1 - shareOf(run.sm * schedule.mostOnOneSm + schedule.slots[block] + 1, rows),
            shareOf(run.end - run.start, schedule.nanoseconds), shareOf(1, rows)};
  }

  Color fillOf(Count block) const {
    const bool waits =
        ownLaunch && !context.playback.hasRun(context.trace(), block * context.trace().threadsPerBlock());
    return waits ? context.palette.fieldHover : colorOf(context.palette, *data.schedule, data.colors, block);
  }
};

void paintBars(Canvas& canvas, const Bars& bars, Rect area) {
  const Count blocks = std::ssize(bars.data.schedule->runs);
  const double side = std::max(canvas.finestCell(area.w * area.h), bars.context.em / 30);
  CellField field;
  field.columns = 1 + static_cast<Count>(area.w / side);
  field.rows = 1 + static_cast<Count>(area.h / side);
  const Vec2 size{field.columns, field.rows};
  field.origin = area.corner();
  field.cellSize = area.size() / size;
  field.clip = area;
  field.key = bars.data.schedule->fingerprint;
  for (const Count part :
       {field.columns, field.rows, bars.ownLaunch ? bars.context.playback.threadsRun.value_or(-1) : -1,
        Count{bars.context.playback.shuffled}, Count{bars.context.playback.recorded != nullptr},
        static_cast<Count>(bars.data.colors), Count{bars.context.palette.fieldHover.b}}) {
    field.key = field.key * 1000003 + part;
  }
  field.fill = [&](std::span<Cell> cells) {
    std::ranges::fill(cells, Cell());
    for (Count block = 0; block < blocks; ++block) {
      const Rect place = bars.placeOf(block);
      const Vec2 from = place.corner() * size;
      const Vec2 to = (place.corner() + place.size()) * size;
      const Cell cell = Cell::of(bars.fillOf(block));
      for (auto y = static_cast<Count>(from.y); y <= std::min(static_cast<Count>(to.y), field.rows - 1); ++y) {
        for (auto x = static_cast<Count>(from.x); x <= std::min(static_cast<Count>(to.x), field.columns - 1); ++x) {
          cells[y * field.columns + x] = cell;
        }
      }
    }
  };
  canvas.cells(field);
}

}  // namespace

void drawTimeline(Canvas& canvas, const DrawContext& context, const LensData& data, Rect area) {
  const Schedule& schedule = *data.schedule;
  const Rect chart = drawAxes(canvas, context, area,
                              axisUpTo(shareOf(schedule.nanoseconds, 1000), "µs since the first block started"_t),
                              axisUpTo(static_cast<double>(schedule.multiprocessors), "SM; each bar is a block"_t))
                         .area;
  if (chart.empty()) return;
  const Bars bars{context, data};
  const auto rectOf = [&](Count block) {
    const Rect place = bars.placeOf(block);
    const Vec2 size = place.size() * chart.size();
    const double least = context.em / 15;
    return Rect::at(chart.corner() + place.corner() * chart.size(), {std::max(size.x, least), std::max(size.y, least)});
  };
  if (std::ssize(schedule.runs) > kMostBars) {
    paintBars(canvas, bars, chart);
  } else {
    for (const Count block : schedule.startOrder) canvas.fill(rectOf(block), bars.fillOf(block));
  }
  if (!bars.ownLaunch || !context.thread()) return;
  drawSelection(canvas, context, rectOf(context.thread()->id / context.trace().threadsPerBlock()));
}

}  // namespace gridlens
