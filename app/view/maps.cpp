#include "app/view/maps.h"

#include "app/base/slices.h"
#include "app/model/kernel/comparison.h"

namespace gridlens {
namespace {

constexpr std::uint8_t byteOf(Look look) { return static_cast<std::uint8_t>(look); }

void worsen(std::uint8_t& cell, ThreadState state) { cell = std::max(cell, byteOf(lookOf(state))); }

void lookAtRun(const Trace& trace, const std::uint8_t* marks, Count first, Count count, std::uint8_t* looks) {
  marks += first;
  for (Count i = 0; i < count; ++i) {
    const bool again = (marks[i] & kWrittenAgain) != 0;
    looks[i] = byteOf(again ? Look::duplicate : (marks[i] & kWritten) != 0 ? Look::covered : Look::missed);
  }
  const Comparison* comparison = shownComparison(trace);
  for (Count i = 0; comparison && i < count; ++i) {
    if (comparison->isWrong[first + i]) looks[i] = byteOf(Look::wrong);
  }
}

// The overhang is drawn up to a block or half the image, so that a wild launch does not shrink the image to a dot.
MapLayout layoutOf(const Trace& trace) {
  const BufferShape shape = trace.shape();
  const auto overhang = [](Count length, Count reach, Count block) {
    return std::clamp<Count>(reach + 1 - length, 0, std::max<Count>({48, length / 2, block}));
  };
  Triple<Count> reach = trace.reach();
  Triple<Count> over{overhang(shape.width, reach.x, trace.block.x), overhang(shape.height, reach.y, trace.block.y),
                     std::clamp<Count>(reach.z + 1 - shape.depth, 0, std::max<Count>(shape.depth / 2, trace.block.z))};
  for (;; over = {over.x / 2, over.y / 2, over.z / 2}) {
    reach = {shape.width + over.x, shape.height + over.y, shape.depth + over.z};
    if (reach.x * reach.y * reach.z <= kMostThreads || over == Triple<Count>{0, 0, 0}) break;
  }
  return {shape, reach, MapLayout::rowLengthFor(reach, trace.block.x)};
}

// Judged by the threads on a lattice of cells, which on a small map is all of them.
BlockAxes blockAxesOf(const Trace& trace, const Maps& maps) {
  constexpr Count kLattice = 128;
  const Point size = maps.layout.size();
  const Point step{ceilDivide(size.x, kLattice), ceilDivide(size.y, kLattice)};
  const bool usesY = trace.grid.y > 1 || (!trace.blocksAreRuns && trace.shape().rows() * trace.block.y > 1);
  const auto isShared = [&](std::uint32_t Dim3::* axis, bool inColumns) {
    std::vector<std::optional<std::uint32_t>> seen(kLattice);
    bool shared = trace.threads > 0 && (axis == &Dim3::x || usesY);
    for (Count y = 0; y < size.y && shared; y += step.y) {
      for (Count x = 0; x < size.x && shared; x += step.x) {
        std::optional<std::uint32_t>& first = seen[inColumns ? x / step.x : y / step.y];
        maps.owners.forEach(maps.numberOf({x, y}), [&](Count record) {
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

Task<Done> chartCoverage(const Trace& trace, const std::uint8_t* marks, Maps& maps, const std::stop_token& stop) {
  const BufferShape shape = trace.shape();
  const MapLayout layout = maps.layout;
  const Point size = layout.size();
  const auto looks = zeroedArray<std::uint8_t>(size.x * size.y);
  layout.forEachRun([&](Point first, Point cell, Count count) {
    lookAtRun(trace, marks, shape.elementAt(first), count, looks.get() + cell.y * size.x + cell.x);
  });
  const Point listed =
      layout.cellOf(shape.pixelOf(std::min(trace.recording->listedElements(trace), kMostThreads))).value_or(size);
  maps.owners = RecordLists(size.x * size.y, listed.y * size.x + listed.x);
  // A thread of the user's kernel has a cell only if it touches the buffer that is shown.
  std::vector<bool> isMarked(trace.kernel && trace.tally.outOfBounds.count > 0 ? trace.threads : 0);
  const auto place = [&](Count number, const Record& record) {
    const std::optional<Point> at = layout.cellOf({record.x, record.y});
    if (!at) {
      ++maps.beyondMap;
      return;
    }
    const Count cell = at->y * size.x + at->x;
    maps.owners.add(cell, number);
    // A thread that wrote its own element and reached outside another buffer shows here too.
    const bool faulty = record.state() == ThreadState::outOfBounds && !record.misplaced();
    if (faulty && !isMarked.empty()) isMarked[number] = true;
    if (faulty || !shape.contains({record.x, record.y})) worsen(looks.get()[cell], record.state());
  };
  co_await trace.recording->forEachPlace(trace, oneByOne(place), stop);
  maps.owners.finish();
  maps.coverage = Pyramid(looks, size.x, size.y, size.x, Pyramid::Merge::worst);
  maps.blockAxes = blockAxesOf(trace, maps);
  if (trace.kernel)
    maps.outOfBoundsOffMap = trace.tally.outOfBounds.count - std::count(isMarked.begin(), isMarked.end(), true);
  co_return Done();
}

Task<Done> chartMemory(const Trace& trace, const std::uint8_t* marks, Maps& maps, const std::stop_token& stop) {
  const BufferShape shape = trace.shape();
  const Count elements = shape.elements();
  const Count length =
      std::clamp<Count>(trace.tally.maxWrittenIndex + Count{1}, elements, elements + std::max<Count>(48, elements / 2));
  const auto looks = zeroedArray<std::uint8_t>(length);
  for (Count row = 0; row < elements; row += shape.pitch) {
    lookAtRun(trace, marks, row, shape.width, looks.get() + row);
    for (Count element = row + shape.width; element < row + shape.pitch; ++element) {
      looks.get()[element] = byteOf(marks[element] & kWritten ? Look::stray : Look::padding);
    }
  }
  maps.writers = RecordLists(length, trace.recording->listedElements(trace));
  const auto place = [&](Count number, const Record& record) {
    if (!record.writes()) return;
    if (record.index >= length) {
      ++maps.beyondMemory;
      return;
    }
    maps.writers.add(record.index, number);
    if (record.index >= elements) worsen(looks.get()[record.index], record.state());
  };
  co_await trace.recording->forEachPlace(trace, oneByOne(place), stop);
  maps.writers.finish();
  maps.memory = Pyramid(looks, length, 1, length, Pyramid::Merge::worst);
  co_return Done();
}

Task<Done> chartThreads(const Trace& trace, const std::uint8_t* /*marks*/, Maps& maps, const std::stop_token& stop) {
  const LaunchLayout layout = maps.launch = LaunchLayout(trace);
  const Count width = layout.columns() * layout.packedBlock().x;
  const Count height = layout.rows() * layout.packedBlock().y;
  const auto looks = zeroedArray<std::uint8_t>(width * height);
  Dim3 block{0, 0, 0};
  Point corner;
  maps.statesPerBatch.resize(ceilDivide(trace.records, Maps::kRecordsPerBatch));
  const auto place = [&](Count number, const Record& record) {
    ++maps.statesPerBatch[number / Maps::kRecordsPerBatch][static_cast<std::size_t>(record.state())];
    if (record.block() != block) {
      block = record.block();
      corner = layout.packedCell(block, {0, 0, 0});
    }
    const Dim3 thread = record.thread();
    const Count x = corner.x + Count{thread.z} * trace.block.x + thread.x;
    worsen(looks.get()[(corner.y + thread.y) * width + x], record.state());
  };
  co_await trace.recording->forEachState(trace, oneByOne(place), stop);
  maps.threads = Pyramid(looks, width, height, width, Pyramid::Merge::worst);
  co_return Done();
}

Task<Done> chartImages(const Trace& trace, const std::uint8_t* /*marks*/, Maps& maps, const std::stop_token& stop) {
  maps.pictures = picturesOf(trace, maps.layout, stop);
  co_return Done();
}

}  // namespace

Look lookOf(ThreadState state) {
  constexpr std::array<Look, kThreadStates> kLooksOfStates{Look::idle, Look::covered, Look::stray, Look::outOfBounds};
  return kLooksOfStates[static_cast<std::size_t>(state)];
}

Task<Maps> makeMaps(const Trace& trace, std::stop_token stop) {
  constexpr std::array kCharts{chartCoverage, chartMemory, chartThreads, chartImages};
  const std::shared_ptr<const std::uint8_t> marks = trace.marks();
  Maps maps;
  maps.layout = layoutOf(trace);
  if (coreCount() > 1) {
    const auto make = [&](Count chart, Count) { kCharts[chart](trace, marks.get(), maps, stop).finish(); };
    parallelFor(std::ssize(kCharts), 1, make, stop);
    co_return maps;
  }
  for (const auto chart : kCharts) {
    co_yield TaskProgress();
    co_await chart(trace, marks.get(), maps, stop);
  }
  co_return maps;
}

}  // namespace gridlens
