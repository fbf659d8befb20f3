#include "app/view/maps.h"

#include <bit>

#include "app/base/slices.h"
#include "app/model/kernel/comparison.h"
#include "app/model/kernel/suspects.h"

namespace gridlens {
namespace {

constexpr std::uint8_t byteOf(Look look) { return static_cast<std::uint8_t>(look); }

void worsen(std::uint8_t& cell, ThreadState state) { cell = std::max(cell, byteOf(lookOf(state))); }

void lookAtRun(const Trace& trace, const std::uint8_t* marks, Count first, Count count, std::uint8_t* looks) {
  if (!trace.shownBuffer()) return;  // its one cell stands for no element
  marks += first;
  for (Count i = 0; i < count; ++i) {
    const bool again = (marks[i] & kWrittenAgain) != 0;
    looks[i] = byteOf(again ? Look::duplicate : (marks[i] & kWritten) != 0 ? Look::covered : Look::missed);
  }
  const Suspects suspects(trace);
  for (const auto& [bytes, look] : {std::pair{suspects.undefined, Look::wrong}, {suspects.raced, Look::duplicate}}) {
    const Count size = bytes ? trace.buffers[trace.shown.buffer].type.bytes : 0;
    for (Count i = 0; bytes && i < count; ++i) {
      if (looks[i] == byteOf(Look::covered) && bytes->count((first + i) * size, size) > 0) looks[i] = byteOf(look);
    }
  }
  const Comparison* comparison = shownComparison(trace);
  for (Count i = 0; comparison && i < count; ++i) {
    if (comparison->isWrong[first + i]) looks[i] = byteOf(Look::wrong);
  }
}

// The overhang is drawn up to a block or half the image, so that a wild launch does not shrink the image to a dot.
MapLayout layoutOf(const Trace& trace, const std::optional<IdlePlaces>& idle) {
  const BufferShape shape = trace.shape();
  const auto overhang = [](Count length, Count reach, Count block) {
    return std::clamp<Count>(reach + 1 - length, 0, std::max<Count>({48, length / 2, block}));
  };
  Triple<Count> reach = trace.reach();
  if (idle) {
    const Triple<Count> far = idle->reach();
    reach = {std::max(reach.x, far.x), std::max(reach.y, far.y), std::max(reach.z, far.z)};
  }
  Triple<Count> over{overhang(shape.width, reach.x, trace.block.x), overhang(shape.height, reach.y, trace.block.y),
                     std::clamp<Count>(reach.z + 1 - shape.depth, 0, std::max<Count>(shape.depth / 2, trace.block.z))};
  for (;; over = {over.x / 2, over.y / 2, over.z / 2}) {
    reach = {shape.width + over.x, shape.height + over.y, shape.depth + over.z};
    if (reach.x * reach.y * reach.z <= kMostThreadsDrawn || over == Triple<Count>{0, 0, 0}) break;
  }
  return {shape, reach, MapLayout::rowLengthFor(reach, trace.block.x)};
}

// Judged by the threads on a lattice of cells, which on a small map is all of them.
BlockAxes blockAxesOf(const Trace& trace, Point size, const CoverageChart& chart) {
  constexpr Count kLattice = 128;
  size = {ceilDivide(size.x, chart.latticeStep), ceilDivide(size.y, chart.latticeStep)};
  const Point step{ceilDivide(size.x, kLattice), ceilDivide(size.y, kLattice)};
  const bool usesY = trace.grid.y > 1 || (!trace.blocksAreRuns && trace.shape().rows() * trace.block.y > 1);
  const auto isShared = [&](std::uint32_t Dim3::* axis, bool inColumns) {
    std::vector<std::optional<std::uint32_t>> seen(kLattice);
    bool shared = trace.threads > 0 && (axis == &Dim3::x || usesY);
    for (Count y = 0; y < size.y && shared; y += step.y) {
      for (Count x = 0; x < size.x && shared; x += step.x) {
        std::optional<std::uint32_t>& first = seen[inColumns ? x / step.x : y / step.y];
        chart.lattice.forEach(y * size.x + x, [&](Count record) {
          const std::uint32_t block = unflatten(trace.threadOf(record) / trace.threadsPerBlock(), trace.grid).*axis;
          if (!first) first = block;
          return shared = first == block;
        });
      }
    }
    return shared ? axis : nullptr;
  };
  const auto worth = [&](BlockAxes axes) {
    const auto of = [&](std::uint32_t Dim3::* axis) { return !axis ? 0 : trace.grid.*axis > 1 ? 3 : 1; };
    return of(axes.ofColumns) + of(axes.ofRows);
  };
  const BlockAxes usual{isShared(&Dim3::x, true), size.y > 1 ? isShared(&Dim3::y, false) : nullptr};
  const BlockAxes crossed{isShared(&Dim3::y, true), size.y > 1 ? isShared(&Dim3::x, false) : nullptr};
  return worth(crossed) + (trace.scene.coords == Coords::swapped ? 1 : 0) > worth(usual) ? crossed : usual;
}

template <class Visit>
Recording::VisitRun oneByOne(Visit visit) {
  return [visit](Count number, std::span<const Record> run) {
    for (const Record& record : run) visit(number++, record);
  };
}

// From a record of each column or row to its block's index on that axis.
void toBlockIndices(const Trace& trace, std::uint32_t Dim3::* axis, std::vector<Count>& records) {
  if (!axis) records.clear();
  for (Count& record : records) {
    if (record >= 0) record = unflatten(trace.threadOf(record) / trace.threadsPerBlock(), trace.grid).*axis;
  }
}

// From this cell on, the trace knows of only one thread at each.
Count listedCells(const Trace& trace, const MapLayout& layout) {
  const Point first = trace.shape().pixelOf(std::min(trace.recording->listedElements(trace), kMostThreadsDrawn));
  const Point cell = layout.cellOf(first).value_or(layout.size());
  return cell.y * layout.size().x + cell.x;
}

Count memoryLengthOf(const Trace& trace) {
  const Count elements = trace.shape().elements();
  return std::clamp<Count>(trace.tally.maxWrittenIndex + Count{1}, elements,
                           elements + std::max<Count>(48, elements / 2));
}

}  // namespace

Look lookOf(ThreadState state) {
  constexpr std::array<Look, kThreadStates> kLooksOfStates{Look::idle, Look::covered, Look::stray, Look::outOfBounds};
  return kLooksOfStates[static_cast<std::size_t>(state)];
}

// Calls visit(number, record, cell) for each record at each of its places. One that is beyond the map has no cell.
template <class Visit>
Task<Done> Maps::forEachStanding(Visit visit, std::stop_token stop) const {
  const auto place = [visit, own = layout](Count number, const Record& record) {
    visit(number, record, own.cellOf({record.x, record.y}));
  };
  co_await trace_.recording->forEachPlace(trace_, oneByOne(place), stop);
  if (idlePlaces) idlePlaces->forEach(trace_, place);
  co_return Done();
}

template <class Visit>
Task<Done> Maps::forEachWrite(Visit visit, std::stop_token stop) const {
  const auto write = [visit](Count number, const Record& record) {
    if (record.writes()) visit(number, record);
  };
  return trace_.recording->forEachPlace(trace_, oneByOne(write), std::move(stop));
}

Maps::Maps(const Trace& trace)
    : idlePlaces(IdlePlaces::of(trace)),
      layout(layoutOf(trace, idlePlaces)),
      launch(trace),
      memoryLength(memoryLengthOf(trace)),
      owners(layout.size().x * layout.size().y, listedCells(trace, layout),
             [this](const PlaceLists::Add& add) {
               const auto list = [&](Count number, const Record& /*record*/, std::optional<Point> cell) {
                 if (cell) add(numberOf(*cell), number);
               };
               forEachStanding(list, {}).finish();
             }),
      writers(memoryLength, trace.recording->listedElements(trace),
              [this](const PlaceLists::Add& add) {
                const auto list = [&](Count number, const Record& record) {
                  if (record.index < memoryLength) add(record.index, number);
                };
                forEachWrite(list, {}).finish();
              }),
      trace_(trace) {}

Task<CoverageChart> Maps::chartCoverage(Count latticeStep, std::stop_token stop) const {
  const BufferShape shape = trace_.shape();
  const Point size = layout.size();
  const auto looks = zeroedArray<std::uint8_t>(size.x * size.y);
  layout.forEachRun([&, marks = trace_.marks()](Point first, Point cell, Count count) {
    lookAtRun(trace_, marks.get(), shape.elementAt(first), count, looks.get() + cell.y * size.x + cell.x);
  });
  CoverageChart chart{.blockOfColumn = std::vector<Count>(size.x, -1),
                      .blockOfRow = std::vector<Count>(size.y, -1),
                      .latticeStep = latticeStep};
  const int shift = std::countr_zero(static_cast<std::uint64_t>(latticeStep));
  const Count across = ceilDivide(size.x, latticeStep);
  chart.lattice = RecordLists(across * ceilDivide(size.y, latticeStep), listedCells(trace_, layout));
  // A thread of the user's kernel has a cell only if it touches the buffer that is shown, or is idle beside such
  // threads.
  std::vector<bool> isMarked(trace_.kernel && trace_.tally.outOfBounds.count > 0 ? trace_.threads : 0);
  Count lastIdle = -1;
  const auto place = [&](Count number, const Record& record, std::optional<Point> at) {
    const bool idle = record.state() == ThreadState::idle;
    if (!at) {
      chart.beyondMap += idle && idlePlaces ? 0 : 1;
      return;
    }
    if (((at->x | at->y) & (latticeStep - 1)) == 0)
      chart.lattice.add((at->y >> shift) * across + (at->x >> shift), number);
    chart.blockOfColumn[at->x] = chart.blockOfRow[at->y] = number;
    if (idle && std::exchange(lastIdle, number) != number) ++chart.idleOnMap;
    // A thread that wrote its own element and reached outside another buffer shows here too.
    const bool faulty = record.state() == ThreadState::outOfBounds && !record.misplaced();
    if (faulty && !isMarked.empty()) isMarked[number] = true;
    if (faulty || !shape.contains({record.x, record.y})) worsen(looks.get()[at->y * size.x + at->x], record.state());
  };
  co_await forEachStanding(place, stop);
  chart.lattice.finish();
  chart.looks = Pyramid(looks, size.x, size.y, size.x, Pyramid::Merge::worst);
  for (std::uint8_t look = byteOf(Look::idle); look <= chart.looks.at(chart.looks.levels() - 1, 0, 0); ++look)
    chart.cells.at(look) = std::count(looks.get(), looks.get() + size.x * size.y, look);
  chart.blockAxes = blockAxesOf(trace_, size, chart);
  toBlockIndices(trace_, chart.blockAxes.ofColumns, chart.blockOfColumn);
  toBlockIndices(trace_, chart.blockAxes.ofRows, chart.blockOfRow);
  if (trace_.kernel) {
    chart.outOfBoundsOffMap = trace_.tally.outOfBounds.count - std::count(isMarked.begin(), isMarked.end(), true);
    chart.idleOffMap = std::max<Count>(0, trace_.tally.idle.count - chart.idleOnMap);
  }
  co_return chart;
}

// Fills `lists` with the writers too, if it is given.
Task<MemoryChart> Maps::chartMemory(RecordLists* lists, std::stop_token stop) const {
  const BufferShape shape = trace_.shape();
  const Count elements = shape.elements();
  const auto looks = zeroedArray<std::uint8_t>(memoryLength);
  const std::shared_ptr<const std::uint8_t> marks = trace_.marks();
  for (Count row = 0; row < elements; row += shape.pitch) {
    lookAtRun(trace_, marks.get(), row, shape.width, looks.get() + row);
    for (Count element = row + shape.width; element < row + shape.pitch; ++element) {
      looks.get()[element] = byteOf(marks.get()[element] & kWritten ? Look::stray : Look::padding);
    }
  }
  MemoryChart chart;
  const auto place = [&](Count number, const Record& record) {
    if (record.index >= memoryLength) {
      ++chart.beyondStrip;
      return;
    }
    if (lists) lists->add(record.index, number);
    if (record.index >= elements) worsen(looks.get()[record.index], record.state());
  };
  co_await forEachWrite(place, stop);
  chart.looks = Pyramid(looks, memoryLength, 1, memoryLength, Pyramid::Merge::worst);
  co_return chart;
}

Task<ThreadChart> Maps::chartThreads(std::stop_token stop) const {
  const LaunchLayout packing = launch;
  const Count width = packing.columns() * packing.packedBlock().x;
  const Count height = packing.rows() * packing.packedBlock().y;
  const auto looks = zeroedArray<std::uint8_t>(width * height);
  Dim3 block{0, 0, 0};
  Point corner;
  ThreadChart chart;
  chart.statesPerBatch.resize(ceilDivide(trace_.records, ThreadChart::kRecordsPerBatch));
  const auto place = [&](Count number, const Record& record) {
    ++chart.statesPerBatch[number / ThreadChart::kRecordsPerBatch][static_cast<std::size_t>(record.state())];
    if (record.block() != block) {
      block = record.block();
      corner = packing.packedCell(block, {0, 0, 0});
    }
    const Dim3 thread = record.thread();
    const Count x = corner.x + Count{thread.z} * trace_.block.x + thread.x;
    worsen(looks.get()[(corner.y + thread.y) * width + x], record.state());
  };
  co_await trace_.recording->forEachState(trace_, oneByOne(place), stop);
  chart.looks = Pyramid(looks, width, height, width, Pyramid::Merge::worst);
  co_return chart;
}

const CoverageChart& Maps::coverage() const {
  return coverage_.get([this] {
    constexpr Count kLongestLattice = 2100;
    const Count longest = std::max(layout.size().x, layout.size().y);
    const auto step = std::bit_ceil(static_cast<std::uint64_t>(ceilDivide(longest, kLongestLattice)));
    return chartCoverage(static_cast<Count>(step), {}).finish();
  });
}

const MemoryChart& Maps::memory() const {
  return memory_.get([this] { return chartMemory(nullptr, {}).finish(); });
}

const ThreadChart& Maps::threads() const {
  return threads_.get([this] { return chartThreads({}).finish(); });
}

const Pictures& Maps::pictures() const {
  return pictures_.get([this] { return picturesOf(trace_, layout, {}); });
}

std::optional<Count> Maps::firstOwner(Point cell) const {
  const Count step = coverage().latticeStep;
  if (step == 0 || cell.x % step != 0 || cell.y % step != 0) return owners.first(numberOf(cell));
  return coverage().lattice.first(cell.y / step * ceilDivide(layout.size().x, step) + cell.x / step);
}

// A chart and its lists come from one pass over the records.
Task<Done> Maps::chartPart(ChartKind part, std::stop_token stop) {
  if (part == ChartKind::coverage) {
    CoverageChart chart = co_await chartCoverage(1, stop);
    owners.adopt(std::move(chart.lattice));
    chart.latticeStep = 0;
    coverage_.set(std::move(chart));
  } else if (part == ChartKind::memory) {
    RecordLists lists(memoryLength, trace_.recording->listedElements(trace_));
    memory_.set(co_await chartMemory(&lists, stop));
    lists.finish();
    writers.adopt(std::move(lists));
  } else if (part == ChartKind::threads) {
    threads_.set(co_await chartThreads(stop));
  } else {
    pictures_.set(picturesOf(trace_, layout, stop));
  }
  co_return Done();
}

Task<Done> Maps::chartAll(std::stop_token stop) {
  static constexpr std::array kParts{ChartKind::coverage, ChartKind::memory, ChartKind::threads, ChartKind::pictures};
  if (coreCount() > 1) {
    parallelFor(std::ssize(kParts), 1, [&](Count i, Count) { chartPart(kParts.at(i), stop).finish(); }, stop);
    co_return Done();
  }
  for (const ChartKind part : kParts) {
    co_yield TaskProgress();
    co_await chartPart(part, stop);
  }
  co_return Done();
}

}  // namespace gridlens
