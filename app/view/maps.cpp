#include "app/view/maps.h"

#include "app/base/parallel.h"

namespace gridlens {
namespace {

constexpr std::uint8_t byteOf(Look look) { return static_cast<std::uint8_t>(look); }

void worsen(std::uint8_t& cell, ThreadState state) { cell = std::max(cell, byteOf(lookOf(state))); }

void lookAtPixels(const std::uint8_t* marks, Count count, std::uint8_t* looks) {
  for (Count i = 0; i < count; ++i) {
    const bool again = (marks[i] & kWrittenAgain) != 0;
    looks[i] = byteOf(again ? Look::duplicate : (marks[i] & kWritten) != 0 ? Look::covered : Look::missed);
  }
}

// The overhang is drawn up to a block or half the image, so that a wild launch does not shrink the image to a dot.
Point mapSize(const Trace& trace) {
  const BufferShape shape = trace.shape();
  const auto overhang = [](Count length, Count reach, Count block) {
    return std::clamp<Count>(reach + 1 - length, 0, std::max<Count>({48, length / 2, block}));
  };
  Point over{overhang(shape.width, trace.tally.maxX, trace.block.x),
             overhang(shape.rows(), trace.tally.maxY, trace.block.y)};
  while ((shape.width + over.x) * (shape.rows() + over.y) > kMostThreads) over = {over.x / 2, over.y / 2};
  return {shape.width + over.x, shape.rows() + over.y};
}

template <class Visit>
Recording::VisitRun oneByOne(Visit visit) {
  return [visit](Count number, std::span<const Record> run) {
    for (const Record& record : run) visit(number++, record);
  };
}

void chartCoverage(const Trace& trace, const std::uint8_t* marks, Maps& maps, const std::stop_token& stop) {
  const BufferShape shape = trace.shape();
  const Point size = mapSize(trace);
  const auto looks = zeroedArray<std::uint8_t>(size.x * size.y);
  for (Count y = 0; y < shape.rows(); ++y) {
    lookAtPixels(marks + y * shape.pitch, shape.width, looks.get() + y * size.x);
  }
  const Point listed = shape.pixelOf(std::min(trace.recording->listedElements(trace), kMostThreads));
  maps.owners = RecordLists(size.x * size.y, listed.y * size.x + listed.x);
  const auto place = [&](Count number, const Record& record) {
    if (record.x >= size.x || record.y >= size.y) {
      ++maps.beyondMap;
      return;
    }
    const Count cell = record.y * size.x + record.x;
    maps.owners.add(cell, number);
    // A thread that wrote its own element and reached outside another buffer shows here too.
    const bool faulty = record.state() == ThreadState::outOfBounds && !record.misplaced();
    if (faulty || !shape.contains({record.x, record.y})) worsen(looks.get()[cell], record.state());
  };
  trace.recording->forEachPlace(trace, oneByOne(place), stop);
  maps.owners.finish();
  maps.coverage = Pyramid(looks, size.x, size.y, size.x, Pyramid::Merge::worst);
}

void chartMemory(const Trace& trace, const std::uint8_t* marks, Maps& maps, const std::stop_token& stop) {
  const BufferShape shape = trace.shape();
  const Count elements = shape.elements();
  const Count length =
      std::clamp<Count>(trace.tally.maxWrittenIndex + Count{1}, elements, elements + std::max<Count>(48, elements / 2));
  const auto looks = zeroedArray<std::uint8_t>(length);
  for (Count row = 0; row < elements; row += shape.pitch) {
    lookAtPixels(marks + row, shape.width, looks.get() + row);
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
  trace.recording->forEachPlace(trace, oneByOne(place), stop);
  maps.writers.finish();
  maps.memory = Pyramid(looks, length, 1, length, Pyramid::Merge::worst);
}

void chartThreads(const Trace& trace, const std::uint8_t* /*marks*/, Maps& maps, const std::stop_token& stop) {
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
  trace.recording->forEachState(trace, oneByOne(place), stop);
  maps.threads = Pyramid(looks, width, height, width, Pyramid::Merge::worst);
}

void chartImages(const Trace& trace, const std::uint8_t* /*marks*/, Maps& maps, const std::stop_token& stop) {
  maps.pictures = picturesOf(trace, stop);
}

}  // namespace

Look lookOf(ThreadState state) {
  constexpr std::array<Look, kThreadStates> kLooksOfStates{Look::idle, Look::covered, Look::stray, Look::outOfBounds};
  return kLooksOfStates[static_cast<std::size_t>(state)];
}

Maps makeMaps(const Trace& trace, const std::stop_token& stop) {
  constexpr std::array kCharts{chartCoverage, chartMemory, chartThreads, chartImages};
  const std::shared_ptr<const std::uint8_t> marks = trace.marks();
  Maps maps;
  parallelFor(
      std::ssize(kCharts), 1, [&](Count chart, Count) { kCharts[chart](trace, marks.get(), maps, stop); }, stop);
  return maps;
}

}  // namespace gridlens
