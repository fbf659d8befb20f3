#include "app/view/focus.h"

#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

// A block has at most this many threads, so these limits bite only on hopeless launches and long loops.
constexpr Count kMostListed = 1024;
constexpr Count kMostOutlined = 4096;

Visitors visitorsOf(const LaunchResult& result, const PlaceLists& lists, Count place, Count element) {
  Visitors visitors{.mayBeMore = !lists.isComplete(place)};
  lists.forEach(place, [&](Count number) {
    const std::optional<Record> record = ++visitors.count > kMostListed ? std::nullopt : result.record(number, element);
    if (record) visitors.first.push_back({number, result.trace.threadOf(number), *record});
    return true;
  });
  return visitors;
}

void followThread(const LaunchResult& result, Count thread, Focus& focus) {
  const Trace& trace = result.trace;
  const Count block = thread / trace.threadsPerBlock();
  focus.accesses = trace.accessesOf(thread);
  if (trace.kernel) {
    const auto listed = trace.kernel->result.accesses->ofBlock(block);
    focus.accessesAreCut = listed->areCut;
    focus.accessesMayDiffer = listed->mayDiffer;
  }
  const BufferShape shape = trace.shape();
  const MapLayout pixelLayout = pictureLayout(trace, shape, result.maps.layout);
  CellSet cells;
  CellSet pixels;
  CellSet elements;
  std::vector<Record> places = trace.recording->placesOfBlock(trace, block, kMostOutlined);
  for (Count local = 0; result.maps.idlePlaces && local < trace.threadsPerBlock(); ++local) {
    const std::optional<Record> record = result.record(block * trace.threadsPerBlock() + local);
    if (record && record->state() == ThreadState::idle) places.push_back(*record);
  }
  for (const Record& record : places) {
    if (const auto cell = result.maps.layout.cellOf({record.x, record.y})) cells.emplace(cell->x, cell->y);
    if (!record.writes() || record.index >= result.maps.memoryLength) continue;
    elements.emplace(record.index, 0);
    if (trace.kernel) continue;
    if (const auto cell = pixelLayout.cellOf(shape.pixelOf(record.index))) pixels.emplace(cell->x, cell->y);
  }
  focus.blockCells = outlineOf(cells);
  focus.blockPixels = outlineOf(pixels);
  focus.blockElements = outlineOf(elements);
}

void findSources(const LaunchResult& result, Focus& focus) {
  const Trace& trace = result.trace;
  if (!result.inside.canReplay() || trace.shown.reads || !focus.element || focus.writers.first.empty()) return;
  std::vector<Count> blocks;
  for (const Visitor& writer : focus.writers.first) {
    const Count block = writer.id / trace.threadsPerBlock();
    if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  }
  focus.sources = result.inside.sourcesOf(trace.shown.buffer, *focus.element, blocks);
  focus.sources.mayBeMore |= focus.writers.mayBeMore || focus.writers.count > std::ssize(focus.writers.first);
}

void findThreadsOfPlace(const LaunchResult& result, Focus& focus) {
  const Maps& maps = result.maps;
  if (focus.element) focus.writers = visitorsOf(result, maps.writers, *focus.element, *focus.element);
  if (const std::optional<Point> cell = focus.cell ? maps.layout.cellOf(*focus.cell) : std::nullopt) {
    focus.owners = visitorsOf(result, maps.owners, maps.numberOf(*cell), result.trace.shape().elementAt(*focus.cell));
    const auto wroteHere = [&](const Visitor& owner) {
      return owner.record.writes() && owner.record.index == focus.element;
    };
    const auto removed = static_cast<Count>(std::erase_if(focus.owners.first, wroteHere));
    focus.owners.count = focus.owners.first.empty() ? 0 : focus.owners.count - removed;
  }
  if (focus.choices() == 0) return;
  const Count which = focus.target.which % focus.choices();
  const Count writers = std::ssize(focus.writers.first);
  focus.thread = which < writers ? focus.writers.first[which] : focus.owners.first[which - writers];
}

}  // namespace

std::vector<Segment> outlineOf(const CellSet& cells) {
  std::vector<Segment> outline;
  for (const auto& [x, y] : cells) {
    if (!cells.contains({x, y - 1})) outline.push_back({{x, y}, {x + 1, y}});
    if (!cells.contains({x, y + 1})) outline.push_back({{x, y + 1}, {x + 1, y + 1}});
    if (!cells.contains({x - 1, y})) outline.push_back({{x, y}, {x, y + 1}});
    if (!cells.contains({x + 1, y})) outline.push_back({{x + 1, y}, {x + 1, y + 1}});
  }
  return outline;
}

Target Target::record(const Trace& trace, Count number) {
  const Count id = trace.threadOf(number);
  return {Kind::thread, {id, 0}, number - trace.firstRecordOf(id)};
}

std::optional<Focus> resolve(const LaunchResult& result, const Target& target) {
  const Trace& trace = result.trace;
  const BufferShape shape = trace.shape();
  Focus focus;
  focus.target = target;
  if (target.kind == Target::Kind::thread) {
    if (target.at.x < 0 || target.at.x >= trace.threads) return std::nullopt;
    const Count first = trace.firstRecordOf(target.at.x);
    const Count number = first + target.which % (trace.firstRecordOf(target.at.x + 1) - first);
    const std::optional<Record> record = result.record(number);
    if (!record) return std::nullopt;
    focus.thread = {number, target.at.x, *record};
    if (result.maps.onMap(focus.thread->at())) focus.cell = focus.thread->at();
  } else if (target.kind == Target::Kind::element) {
    if (target.at.x < 0 || target.at.x >= result.maps.memoryLength) return std::nullopt;
    focus.element = target.at.x;
    if (shape.contains(shape.pixelOf(target.at.x))) focus.cell = shape.pixelOf(target.at.x);
    findThreadsOfPlace(result, focus);
  } else {
    if (!result.maps.onMap(target.at)) return std::nullopt;
    focus.cell = target.at;
    if (shape.contains(target.at)) focus.element = shape.elementAt(target.at);
    findThreadsOfPlace(result, focus);
  }
  if (!focus.thread) return focus;
  if (!focus.element && focus.thread->record.writes()) focus.element = focus.thread->record.index;
  result.attempt([&] { followThread(result, focus.thread->id, focus); });
  findSources(result, focus);
  return focus;
}

}  // namespace gridlens
