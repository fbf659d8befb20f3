#include "app/view/focus_text.h"

#include "app/base/text.h"
#include "app/view/kernel/kernel_text.h"

namespace gridlens {
namespace {

Phrase deedOf(const Scene& scene, const Record& record) {
  if (!record.writes()) return "It leaves without writing."_t;
  if (record.state() == ThreadState::outOfBounds) {
    return "It writes index {0}, past the last element, {1}."_t(record.index, scene.elements() - 1);
  }
  const Point landing = scene.pixelOf(record.index);
  if (!scene.contains(landing)) return "It writes index {0}, in the padding of row {1}."_t(record.index, landing.y);
  if (!record.misplaced()) return "It writes index {0}, its own pixel."_t(record.index);
  return "It stands at {0} but writes index {1}, which is pixel {2}."_t(positionText({record.x, record.y}),
                                                                        record.index, positionText(landing));
}

// No record can say this, since the thread was never launched or never had this (x, y).
Phrase wouldHaveBeen(const Trace& trace, Point at) {
  const Scene& scene = trace.scene;
  if (trace.refusal) return "The launch was refused, so no thread ran."_t;
  if (scene.coords == Coords::flat) {
    return "It needs flat id {0}, but the launch has only {1} threads."_t(at.y * scene.width + at.x, trace.threads);
  }
  const Point block{at.x / scene.block.x, at.y / scene.block.y};
  const std::string thread = positionText({at.x % scene.block.x, at.y % scene.block.y});
  if (block.x >= trace.grid.x || block.y >= trace.grid.y) {
    return "Thread {0} of block {1} would have had it, but the grid is only {2}."_t(thread, positionText(block),
                                                                                    sizeText(trace.grid));
  }
  return "Thread {0} of block {1} would have had it with x = {2}."_t(thread, positionText(block),
                                                                     xExpression(Coords::xy));
}

}  // namespace

Phrase stateName(ThreadState state) {
  const std::array<Phrase, kThreadStates> names{"idle"_t, "valid"_t, "stray"_t, "out of bounds"_t};
  return names.at(static_cast<std::size_t>(state));
}

Phrase threadSummary(const Trace& trace, const Visitor& visitor) {
  return "block {0} · thread {1} · flat id {2} · {3}"_t(positionText(visitor.record.block(), trace.grid),
                                                        positionText(visitor.record.thread(), trace.scene.block),
                                                        visitor.id, stateName(visitor.record.state()));
}

Phrase placeName(const LaunchResult& result, const Focus& focus) {
  const Scene& scene = result.scene();
  const Point at = focus.target.at;
  if (focus.target.kind == Target::Kind::thread) return "Thread with flat id {0}"_t(at.x);
  if (result.trace.kernel) return elementName(result, focus);
  if (focus.cell && scene.contains(*focus.cell)) {
    return "Pixel {0} · index {1}"_t(positionText(*focus.cell), scene.elementAt(*focus.cell));
  }
  if (focus.cell) return "{0} · outside the image"_t(positionText(at));
  return at.x < scene.elements() ? "Index {0} · padding"_t(at.x) : "Index {0} · past the end of the buffer"_t(at.x);
}

std::vector<FocusLine> explain(const LaunchResult& result, const Focus& focus, Count mostThreads) {
  if (result.trace.kernel) return explainAccesses(result, focus, mostThreads);
  const Trace& trace = result.trace;
  std::vector<FocusLine> lines;
  const auto say = [&](const Phrase& text) { lines.push_back({text, std::nullopt}); };
  const auto list = [&](const Visitors& visitors, Count firstChoice) {
    const Count named = std::min(mostThreads, std::ssize(visitors.first));
    for (Count i = 0; i < named; ++i) lines.push_back({threadSummary(trace, visitors.first[i]), firstChoice + i});
    if (visitors.count > named) say("… and {0} more"_t(grouped(visitors.count - named)));
  };
  const bool isPixel = focus.cell && trace.scene.contains(*focus.cell);
  if (focus.target.kind == Target::Kind::thread && focus.thread) {
    lines.push_back({threadSummary(trace, *focus.thread), focus.target.which});
    const Count writes = trace.firstRecordOf(focus.thread->id + 1) - trace.firstRecordOf(focus.thread->id);
    if (writes > 1)
      say("Its loop makes {0} writes; this is number {1}."_t(grouped(writes), focus.target.which % writes + 1));
  } else if (focus.writers.count > 0) {
    if (focus.writers.count > 1) say("Written {0} times, by:"_t(grouped(focus.writers.count)));
    list(focus.writers, 0);
    if (focus.owners.count > 0) say("Has this (x, y) but does not write here:"_t);
  } else if (isPixel && focus.owners.count == 0) {
    say("Missed: no thread has this (x, y)."_t.then(wouldHaveBeen(trace, *focus.cell)));
  } else if (isPixel) {
    say("Missed: the thread with this (x, y) does not write here."_t);
  } else if (focus.owners.count == 0) {
    say("No thread comes here."_t);
  }
  list(focus.owners, std::ssize(focus.writers.first));
  if (focus.thread) say(deedOf(trace.scene, focus.thread->record));
  return lines;
}

}  // namespace gridlens
