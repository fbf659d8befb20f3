#include "app/view/mapping.h"

#include <deque>
#include <map>

namespace gridlens {
namespace {

constexpr Count kMostThreadsOfWhole = 96;
constexpr Count kMostElementsOfWhole = 160;
constexpr Count kLongestRow = 96;
constexpr Count kMostThreadsOfRow = 256;
constexpr std::size_t kMostMappedLines = 2048;
constexpr std::size_t kMostLinesOfThread = 64;
constexpr Count kMostOthersCounted = 100;
// Untouched elements between touched ones are shown up to this many, so that a stride looks like one.
constexpr Count kLongestGapFilled = 3;
// In boxes.
constexpr double kGroupGap = 0.45;
constexpr double kElidedGap = 1.3;

// A thread's x, y and z in the whole grid, with z first. Blocks that follow the rows keep the order of their ids.
std::array<Count, 3> gridPosition(const Trace& trace, Count id) {
  if (trace.blocksAreRuns) return {0, 0, id};
  const Dim3 block = unflatten(id / trace.threadsPerBlock(), trace.grid);
  const Dim3 thread = unflatten(id % trace.threadsPerBlock(), trace.block);
  return {Count{block.z} * trace.block.z + thread.z, Count{block.y} * trace.block.y + thread.y,
          Count{block.x} * trace.block.x + thread.x};
}

std::vector<Count> threadsOf(const LaunchResult& result, const LaunchPart& part, std::span<const Point> row) {
  const Trace& trace = result.trace;
  std::vector<Count> ids;
  for (const Count record : recordsAt(result, row, kMostThreadsOfRow)) {
    if (ids.empty() || ids.back() != trace.threadOf(record)) ids.push_back(trace.threadOf(record));
  }
  for (Count i = 0; part.span != Span::row && i < part.threads(trace); ++i) ids.push_back(part.thread + i);
  std::ranges::sort(ids, {}, [&](Count id) { return gridPosition(trace, id); });
  return ids;
}

void addThreads(const LaunchResult& result, std::span<const Count> ids, Mapping& mapping) {
  const Trace& trace = result.trace;
  double x = 0;
  for (const Count id : ids) {
    const auto [z, y, column] = gridPosition(trace, id);
    const Count row = z * trace.grid.y * trace.block.y + y;
    if (!mapping.threads.empty()) {
      const Mapping::Thread& last = mapping.threads.back();
      const bool elided = last.row == row && gridPosition(trace, last.id)[2] + 1 != column;
      if (elided) mapping.threadGaps.push_back(x + kElidedGap / 2);
      x += elided ? kElidedGap : last.row != row ? kGroupGap : 0;
    }
    mapping.threads.push_back({id, result.record(trace.firstRecordOf(id)).value_or(Record()), row, x++});
  }
}

void addElements(const LaunchResult& result, const std::map<Count, Count>& linesTo, Mapping& mapping) {
  const BufferShape shape = result.trace.shape();
  const Maps& maps = result.maps;
  double x = 0;
  const auto add = [&](Count index, Count lines) {
    const bool inside = index >= 0 && index < shape.elements();
    const bool startsRow = index == shape.elements() || (index >= 0 && inside && index % shape.pitch == 0);
    if (!mapping.elements.empty() && mapping.elements.back().index + 1 == index && startsRow) x += kGroupGap;
    Count touches = 0;
    if (inside) maps.writers.forEach(index, [&](Count /*record*/) { return ++touches < lines + kMostOthersCounted; });
    const Look look = inside      ? static_cast<Look>(maps.memory().looks.at(0, index, 0))
                      : lines > 0 ? Look::outOfBounds
                                  : Look::none;
    mapping.elements.push_back({index, look, lines, std::max<Count>(0, touches - lines), x++});
  };
  for (const auto& [index, lines] : linesTo) {
    const Count next = mapping.elements.empty() ? index : mapping.elements.back().index + 1;
    if (index - next > kLongestGapFilled) {
      mapping.elementGaps.push_back(x + kElidedGap / 2);
      x += kElidedGap;
    } else {
      for (Count between = next; between < index; ++between) add(between, 0);
    }
    add(index, lines);
  }
}

template <class Box>
void centre(std::vector<Box>& boxes, std::vector<double>& gaps, double width) {
  const double shift = boxes.empty() ? 0 : (width - boxes.back().x - 1) / 2;
  for (Box& box : boxes) box.x += shift;
  for (double& gap : gaps) gap += shift;
}

Mapping makeMapping(const LaunchResult& result, const LaunchPart& part) {
  const Trace& trace = result.trace;
  const BufferShape shape = trace.shape();
  Mapping mapping{part};
  if (!trace.shownBuffer()) return mapping;
  const std::vector<Point> row = part.span == Span::row ? placesOfRow(result, part, kLongestRow) : std::vector<Point>();
  addThreads(result, threadsOf(result, part, row), mapping);

  // A missed element is shown by having no line, so all that the part is about get a box.
  std::map<Count, Count> linesTo;
  for (Count index = 0; part.span == Span::automatic && index < shape.elements(); ++index) linesTo[index] = 0;
  for (const Point place : row) {
    if (shape.contains(place)) linesTo[shape.elementAt(place)] = 0;
  }
  const std::size_t most =
      std::min(kMostLinesOfThread, kMostMappedLines / std::max<std::size_t>(1, mapping.threads.size()));
  std::vector<std::vector<Count>> touched;
  for (const Mapping::Thread& thread : mapping.threads) {
    std::vector<Count>& elements = touched.emplace_back(trace.elementsOf(thread.id, most + 1));
    mapping.isCut |= elements.size() > most;
    elements.resize(std::min(elements.size(), most));
    for (const Count element : elements) ++linesTo[element];
  }
  addElements(result, linesTo, mapping);
  for (std::size_t thread = 0; thread < touched.size(); ++thread) {
    for (const Count index : touched[thread]) {
      const auto element = std::ranges::lower_bound(mapping.elements, index, {}, &Mapping::Element::index);
      mapping.lines.push_back({thread, static_cast<std::size_t>(element - mapping.elements.begin())});
    }
  }

  mapping.width = 1 + std::max(mapping.threads.empty() ? 0 : mapping.threads.back().x,
                               mapping.elements.empty() ? 0 : mapping.elements.back().x);
  centre(mapping.threads, mapping.threadGaps, mapping.width);
  centre(mapping.elements, mapping.elementGaps, mapping.width);
  return mapping;
}

}  // namespace

LaunchPart mappedPart(const DrawContext& context) {
  const bool isSmall =
      context.trace().threads <= kMostThreadsOfWhole && context.shape().elements() <= kMostElementsOfWhole;
  // A refused launch has no blocks or warps, and the whole of it would take a box for every element.
  if (context.trace().threads == 0 && !isSmall)
    return {Span::row, 0, context.anchor ? context.anchor->cell.value_or(Point()) : Point()};
  if (const Span span = chosenSpan(context); span != Span::automatic) return partOf(context, span);
  if (isSmall) return {};
  return partOf(context, context.result.analysis.findings.empty() || context.concealed ? Span::warp : Span::row);
}

std::shared_ptr<const Mapping> mappingOf(const DrawContext& context) {
  // A frame asks many times, for up to two launches.
  constexpr std::size_t kMostKept = 4;
  thread_local std::deque<std::pair<std::size_t, std::shared_ptr<const Mapping>>> kept;
  const LaunchPart part = mappedPart(context);
  for (const auto& [serial, mapping] : kept) {
    if (serial == context.result.serial && mapping->part == part) return mapping;
  }
  const auto made = std::make_shared<Mapping>(Mapping{part});
  context.result.attempt([&] { *made = makeMapping(context.result, part); });
  if (kept.size() == kMostKept) kept.pop_back();
  return kept.emplace_front(context.result.serial, made).second;
}

}  // namespace gridlens
