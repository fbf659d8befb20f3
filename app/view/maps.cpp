#include "app/view/maps.h"

#include "app/base/parallel.h"
#include "app/view/kernel/buffer_pictures.h"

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
  const Scene& scene = trace.scene;
  const auto overhang = [](Count length, Count reach, Count block) {
    return std::clamp<Count>(reach + 1 - length, 0, std::max<Count>({48, length / 2, block}));
  };
  Point over{overhang(scene.width, trace.tally.maxX, scene.block.x),
             overhang(scene.height, trace.tally.maxY, scene.block.y)};
  while ((scene.width + over.x) * (scene.height + over.y) > kMostThreads) over = {over.x / 2, over.y / 2};
  return {scene.width + over.x, scene.height + over.y};
}

template <class Visit>
void forEachRecord(const Trace& trace, const std::stop_token& stop, Visit visit) {
  const auto visitRun = [&](Count number, std::span<const Record> run) {
    for (const Record& record : run) visit(number++, record);
  };
  forEachRecordRun(trace, visitRun, stop);
}

void chartCoverage(const Trace& trace, Maps& maps, const std::stop_token& stop) {
  const Scene& scene = trace.scene;
  const Point size = mapSize(trace);
  const auto looks = zeroedArray<std::uint8_t>(size.x * size.y);
  for (Count y = 0; y < scene.height; ++y) {
    lookAtPixels(trace.marks.get() + y * scene.pitch(), scene.width, looks.get() + y * size.x);
  }
  maps.owners = RecordLists(size.x * size.y, trace.records);
  Count place = 0;
  forEachRecord(trace, stop, [&](Count number, const Record& record) {
    if (!record.placed()) {
      // A thread that reaches outside another buffer shows at the element that it wrote here.
      if (record.state() == ThreadState::outOfBounds && number > trace.firstRecordOf(trace.threadOf(number)))
        worsen(looks.get()[place], record.state());
      return;
    }
    if (record.x >= size.x || record.y >= size.y) {
      ++maps.beyondMap;
      return;
    }
    place = record.y * size.x + record.x;
    maps.owners.append(place, number);
    if (record.x >= scene.width || record.y >= scene.height) worsen(looks.get()[place], record.state());
  });
  maps.coverage = Pyramid(looks, size.x, size.y, size.x, Pyramid::Merge::worst);
}

void chartMemory(const Trace& trace, Maps& maps, const std::stop_token& stop) {
  const Scene& scene = trace.scene;
  const Count elements = scene.elements();
  const Count length =
      std::clamp<Count>(trace.tally.maxWrittenIndex + Count{1}, elements, elements + std::max<Count>(48, elements / 2));
  const auto looks = zeroedArray<std::uint8_t>(length);
  for (Count row = 0; row < elements; row += scene.pitch()) {
    lookAtPixels(trace.marks.get() + row, scene.width, looks.get() + row);
    for (Count element = row + scene.width; element < row + scene.pitch(); ++element) {
      looks.get()[element] = byteOf(trace.marks.get()[element] & kWritten ? Look::stray : Look::padding);
    }
  }
  maps.writers = RecordLists(length, trace.records);
  forEachRecord(trace, stop, [&](Count number, const Record& record) {
    if (!record.writes()) return;
    if (record.index >= length) {
      ++maps.beyondMemory;
      return;
    }
    maps.writers.append(record.index, number);
    if (record.index >= elements) worsen(looks.get()[record.index], record.state());
  });
  maps.memory = Pyramid(looks, length, 1, length, Pyramid::Merge::worst);
}

void chartThreads(const Trace& trace, Maps& maps, const std::stop_token& stop) {
  const LaunchLayout layout = maps.launch = LaunchLayout(trace);
  const Count width = layout.columns() * layout.packedBlock().x;
  const Count height = layout.rows() * layout.packedBlock().y;
  const auto looks = zeroedArray<std::uint8_t>(width * height);
  Dim3 block{0, 0, 0};
  Point corner;
  maps.statesPerBatch.resize(ceilDivide(trace.records, Maps::kRecordsPerBatch));
  forEachRecord(trace, stop, [&](Count number, const Record& record) {
    ++maps.statesPerBatch[number / Maps::kRecordsPerBatch][static_cast<std::size_t>(record.state())];
    if (record.block() != block) {
      block = record.block();
      corner = layout.packedCell(block, {0, 0, 0});
    }
    const Dim3 thread = record.thread();
    const Count x = corner.x + Count{thread.z} * trace.scene.block.x + thread.x;
    worsen(looks.get()[(corner.y + thread.y) * width + x], record.state());
  });
  maps.threads = Pyramid(looks, width, height, width, Pyramid::Merge::worst);
}

void chartImages(const Trace& trace, Maps& maps, const std::stop_token& stop) {
  if (trace.kernel) {
    maps.pictures = picturesOf(trace, stop);
    return;
  }
  const Scene& scene = trace.scene;
  maps.input = Pyramid(trace.input, scene.width, scene.height, scene.pitch(), Pyramid::Merge::mean);
  maps.output = Pyramid(trace.output, scene.width, scene.height, scene.pitch(), Pyramid::Merge::mean);
}

}  // namespace

Look lookOf(ThreadState state) {
  constexpr std::array<Look, kThreadStates> kLooksOfStates{Look::idle, Look::covered, Look::stray, Look::outOfBounds};
  return kLooksOfStates[static_cast<std::size_t>(state)];
}

Maps makeMaps(const Trace& trace, const std::stop_token& stop) {
  constexpr std::array kCharts{chartCoverage, chartMemory, chartThreads, chartImages};
  Maps maps;
  parallelFor(std::ssize(kCharts), 1, [&](Count chart, Count) { kCharts[chart](trace, maps, stop); }, stop);
  return maps;
}

}  // namespace gridlens
