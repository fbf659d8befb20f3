#include "app/view/focus_text.h"

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/model/kernel/comparison.h"
#include "app/view/access_text.h"

namespace gridlens {
namespace {

constexpr Count kMostAccessesListed = 1000;

Phrase writeOf(const Scene& scene, const Record& record) {
  if (!record.writes()) return "It leaves without writing."_t;
  if (record.state() == ThreadState::outOfBounds) {
    return "It writes index {0}, past the last element, {1}."_t(record.index, scene.elements() - 1);
  }
  if (scene.isArray()) return "It writes element {0}."_t(record.index);
  const Point landing = scene.pixelOf(record.index);
  if (!scene.contains(landing)) return "It writes index {0}, in the padding of row {1}."_t(record.index, landing.y);
  if (!record.misplaced()) return "It writes index {0}, its own pixel."_t(record.index);
  return "It stands at {0} but writes index {1}, which is pixel {2}."_t(
      positionText(scene.shape(), {record.x, record.y}), record.index, positionText(scene.shape(), landing));
}

// No record can say this, since the thread was never launched or never had this (x, y).
Phrase wouldHaveBeen(const Trace& trace, Point at) {
  const Scene& scene = trace.scene;
  if (trace.refusal) return "The launch was refused, so no thread ran."_t;
  if (scene.coords == Coords::flat) {
    return "It needs flat id {0}, but the launch has only {1} threads."_t(at.y * scene.width + at.x, trace.threads);
  }
  const auto [x, y, z] = scene.shape().coordinatesOf(at);
  const auto named = [&](Count first, Count second, Count third) {
    if (scene.isArray()) return std::to_string(first);
    return scene.depth > 1 ? fmt::format("({}, {}, {})", first, second, third) : positionText({first, second});
  };
  const Triple<Count> block{x / scene.block.x, y / scene.block.y, z / scene.block.z};
  const std::string thread = named(x % scene.block.x, y % scene.block.y, z % scene.block.z);
  if (block.x >= trace.grid.x || block.y >= trace.grid.y || block.z >= trace.grid.z) {
    return "Thread {0} of block {1} would have had it, but the grid is only {2}."_t(
        thread, named(block.x, block.y, block.z), sizeText(trace.grid));
  }
  Scene right = scene;
  right.coords = Coords::xy;
  return "Thread {0} of block {1} would have had it with {2} = {3}."_t(
      thread, named(block.x, block.y, block.z), coordinateName(scene, 0), coordinateExpression(right, 0));
}

std::string coordinateNames(const Trace& trace) {
  return trace.shape().depth > 1 ? "(x, y, z)" : trace.scene.isArray() ? "i" : "(x, y)";
}

// Right of a row or under a slice, where only threads stand. No element has such a place, even past the buffer's end.
bool liesBesideRows(const BufferShape& shape, Point at) {
  return (shape.rows() > 1 && at.x >= shape.pitch) || (shape.depth > 1 && shape.coordinatesOf(at).y >= shape.height);
}

Phrase whyEmpty(const Trace& trace, const Focus& focus) {
  if (trace.kernel)
    return focus.owners.count > 0 ? Phrase()
           : trace.shown.reads    ? "No thread reads this element."_t
                                  : "No thread writes this element."_t;
  const bool isPixel = focus.cell && trace.scene.contains(*focus.cell);
  if (focus.owners.count > 0)
    return isPixel ? "Missed: the thread with this {0} does not write here."_t(coordinateNames(trace)) : Phrase();
  return isPixel ? "Missed: no thread has this {0}."_t(coordinateNames(trace)).then(wouldHaveBeen(trace, *focus.cell))
                 : "No thread comes here."_t;
}

Phrase sourcesText(const Trace& trace, const ValueSources& sources) {
  Phrase list;
  for (const auto& [buffer, elements] : sources.elements) {
    const Phrase part = "{0} {0|element|elements} of {1}"_t(grouped(std::ssize(elements)), trace.buffers[buffer].name);
    list = list.empty() ? part : "{0} and {1}"_t(list, part);
  }
  if (list.empty()) return {};
  return "Its value comes from {0}."_t(list).then(
      sources.mayBeMore ? "Further blocks write it too, and were not followed."_t : Phrase());
}

// Where there is room, each access gets a line of its own.
std::vector<Phrase> accessLines(const Trace& trace, const Focus& focus, Count most) {
  const std::span<const ptx::Access> accesses = focus.accesses;
  std::vector<AccessGroup> groups;
  if (most < kMostAccessesListed) {
    groups = groupAccesses(trace, accesses);
  } else {
    for (Count i = 0; i < std::min<Count>(kMostAccessesListed, std::ssize(accesses)); ++i)
      groups.push_back({accesses[i], accesses[i], trace.isOutside(accesses[i]), 1, accesses.subspan(i + 1)});
  }
  std::vector<Phrase> lines;
  if (focus.accessesMayDiffer)
    lines.push_back("This block was run again alone, and did not do the same: it depends on other blocks."_t);
  if (focus.accesses.empty() && !focus.accessesAreCut) lines.push_back("It touches no global memory."_t);
  Count rest = std::ssize(focus.accesses);
  for (const AccessGroup& group : std::span(groups).first(std::min<Count>(std::ssize(groups), most))) {
    lines.push_back("Line {0}: {1}"_t(Count{group.first.line}, textOf(trace, group)));
    rest -= group.count;
  }
  if (rest > 0) lines.push_back("… and {0} more"_t(grouped(rest)));
  if (focus.accessesAreCut) lines.push_back("Of this block's long loops, only the start is listed."_t);
  return lines;
}

}  // namespace

Phrase stateName(ThreadState state) {
  const std::array<Phrase, kThreadStates> names{"idle"_t, "valid"_t, "stray"_t, "out of bounds"_t};
  return names.at(static_cast<std::size_t>(state));
}

Phrase threadSummary(const Trace& trace, const Visitor& visitor) {
  const auto name = [&](Dim3 at, Dim3 size) {
    return trace.scene.isArray() ? std::to_string(at.x) : positionText(at, size);
  };
  const bool worksInBlock = visitor.record.state() == ThreadState::idle && trace.threadsCooperate();
  return "block {0} · thread {1} · flat id {2} · {3}"_t(
      name(visitor.record.block(), trace.grid), name(visitor.record.thread(), trace.block), visitor.id,
      !worksInBlock                          ? stateName(visitor.record.state())
      : trace.accessesOf(visitor.id).empty() ? "no global access"_t
                                             : "only helps its block"_t);
}

Phrase placeName(const LaunchResult& result, const Focus& focus) {
  const Scene& scene = result.scene();
  const Point at = focus.target.at;
  if (focus.target.kind == Target::Kind::thread) return "Thread with flat id {0}"_t(at.x);
  if (result.trace.kernel) {
    const Buffer* buffer = result.trace.shownBuffer();
    if (!buffer) return mapSubject(result.trace);
    const bool isCell = focus.target.kind == Target::Kind::cell;
    if (isCell && liesBesideRows(buffer->shape, at))
      return "{0} · outside the image"_t(positionText(buffer->shape, at));
    const Count element = isCell ? buffer->shape.elementAt(at) : at.x;
    const std::string name = buffer->name + "[" + std::to_string(element) + "]" + valueAt(*buffer, element);
    if (element >= buffer->count()) return "{0} · past the end of the buffer"_t(name);
    const Phrase place = buffer->shape.rows() == 1
                             ? Phrase(name)
                             : "{0} · {1}"_t(name, positionText(buffer->shape, buffer->shape.pixelOf(element)));
    const Comparison* comparison = shownComparison(result.trace);
    return comparison ? "{0} · reference{1}"_t(place, valueAt(comparison->expected, element)) : place;
  }
  if (scene.isArray()) return (at.x < scene.width ? "Element {0}"_t : "Index {0} · past the end of the buffer"_t)(at.x);
  if (focus.cell && scene.contains(*focus.cell)) {
    return "Pixel {0} · index {1}"_t(positionText(scene.shape(), *focus.cell), scene.elementAt(*focus.cell));
  }
  if (focus.cell) return "{0} · outside the image"_t(positionText(scene.shape(), at));
  return at.x < scene.elements() ? "Index {0} · padding"_t(at.x) : "Index {0} · past the end of the buffer"_t(at.x);
}

std::vector<FocusLine> explain(const LaunchResult& result, const Focus& focus, Count mostThreads) {
  const Trace& trace = result.trace;
  std::vector<FocusLine> lines;
  const auto say = [&](const Phrase& text) {
    if (!text.empty()) lines.push_back({text, std::nullopt});
  };
  // What the lesson kernel's thread writes stands right below its name.
  const auto name = [&](const Visitor& visitor, Count choice) {
    lines.push_back({threadSummary(trace, visitor), choice});
    if (!trace.kernel && visitor.number == focus.thread->number) say(writeOf(trace.scene, visitor.record));
  };
  const auto list = [&](const Visitors& visitors, Count firstChoice) {
    const Count named = std::min<Count>(mostThreads, std::ssize(visitors.first));
    for (Count i = 0; i < named; ++i) name(visitors.first[i], firstChoice + i);
    if (visitors.count > named) say("… and {0} more"_t(grouped(visitors.count - named)));
  };
  if (focus.target.kind == Target::Kind::thread && focus.thread) {
    name(*focus.thread, focus.target.which);
    const Count writes = trace.firstRecordOf(focus.thread->id + 1) - trace.firstRecordOf(focus.thread->id);
    if (writes > 1)
      say("Its loop makes {0} writes; this is number {1}."_t(grouped(writes), focus.target.which % writes + 1));
  } else if (focus.writers.count > 0) {
    if (focus.writers.mayBeMore) {
      say("The launch is too large to list every thread that comes here:"_t);
    } else if (focus.writers.count > 1) {
      say((trace.shown.reads ? "Read {0} times, by:"_t : "Written {0} times, by:"_t)(grouped(focus.writers.count)));
    }
    list(focus.writers, 0);
    if (focus.owners.count > 0) say("Has this {0} but does not write here:"_t(coordinateNames(trace)));
  } else {
    say(whyEmpty(trace, focus));
  }
  list(focus.owners, std::ssize(focus.writers.first));
  say(sourcesText(trace, focus.sources));
  if (!trace.kernel || !focus.thread) return lines;
  if (focus.choices() > 1) say("What {0} does:"_t(threadName(trace, focus.thread->id)));
  std::ranges::for_each(accessLines(trace, focus, mostThreads), say);
  return lines;
}

}  // namespace gridlens
