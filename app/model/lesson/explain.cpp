#include "app/model/findings.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/model/lesson/arithmetic.h"
#include "app/model/lesson/causes.h"

namespace gridlens {
namespace {

struct NumberedRecord {
  Record record{};
  Count number = 0;
};

// The first write of the group's first thread that shows what the group is about.
NumberedRecord firstWriteOf(const Trace& trace, ThreadGroup group, ThreadState state) {
  NumberedRecord write;
  forEachThread(trace, group.first, 1, [&](Count id, std::span<const Record> records) {
    const auto telling = std::ranges::find_if(
        records, [&](const Record& record) { return record.state() == state && record.misplaced(); });
    write = {*telling, trace.firstRecordOf(id) + (telling - records.begin())};
  });
  return write;
}

Finding aboutThreads(const Trace& trace, FindingCode code, Phrase what, ThreadGroup group, ThreadState state) {
  const Scene& scene = trace.scene;
  const auto [record, number] = firstWriteOf(trace, group, state);
  const Point at{record.x, record.y};
  const Point landing = scene.pixelOf(record.index);
  const Phrase lands = state == ThreadState::outOfBounds ? "past the last index, {0}"_t(scene.elements() - 1)
                       : scene.contains(landing)         ? "which is pixel {0}"_t(positionText(scene.shape(), landing))
                                                         : "in the padding of row {0}"_t(landing.y);
  const Phrase where =
      scene.isArray() ? "The first is {0}: it has i = {1}, {2}."_t(threadName(trace, group.first), record.index, lands)
                      : "The first is {0} at {1}: it writes index {2} = {3}, {4}."_t(
                            threadName(trace, group.first), positionText(scene.shape(), at),
                            substituted(indexExpression(scene), threadValues(trace, record)), record.index, lands);
  const Cause cause = scene.contains(at) ? whyMisindexed(trace) : whyUnguarded(trace).orElse(whyMisindexed(trace));
  return {code, std::move(what), where, cause.why, cause.blames, std::nullopt, number};
}

Finding aboutPixels(const Trace& trace, FindingCode code, Phrase what, const ElementGroup& group, const Cause& cause) {
  const Phrase where = trace.hasPixels() ? "The first is pixel {0}."_t(positionText(trace.shape(), group.first))
                                         : "The first is element {0}."_t(group.first.x);
  return {code, std::move(what), where, cause.why, cause.blames, group.first, std::nullopt};
}

Finding missedFinding(const Trace& trace, const CoverageCounts& pixels) {
  struct Kind {
    Count count;
    Phrase what;
    Cause cause;
  };
  std::vector<Kind> kinds{
      {pixels.withoutThread.count,
       trace.hasPixels() ? "{0} {0|pixel has|pixels have} no thread"_t
                         : "{0} {0|element has|elements have} no thread"_t,
       whyUnreached(trace)},
      {pixels.ownerWroteElsewhere.count,
       "{0} {0|pixel is missed: its thread|pixels are missed: their threads} wrote elsewhere"_t, whyMisindexed(trace)},
      {pixels.ownerLeft.count,
       "{0} {0|pixel is missed: its thread|pixels are missed: their threads} left at the guard"_t,
       whyTurnedAway(trace)}};
  std::erase_if(kinds, [](const Kind& kind) { return kind.count == 0; });
  const std::string total = grouped(pixels.missed.count);
  if (kinds.size() == 1)
    return aboutPixels(trace, FindingCode::missed, kinds[0].what(total), pixels.missed, kinds[0].cause);

  Cause all{{}, kinds.front().cause.blames};
  for (const Kind& kind : kinds) all.why = all.why.then("{0}."_t(kind.what(grouped(kind.count)))).then(kind.cause.why);
  return aboutPixels(trace, FindingCode::missed, "{0} pixels are missed"_t(total), pixels.missed, all);
}

}  // namespace

Finding explainLesson(FindingCode code, const Trace& trace, const CoverageCounts& output) {
  const auto about = [&](const Phrase& what, ThreadGroup group, ThreadState state) {
    return aboutThreads(trace, code, what(grouped(group.count)), group, state);
  };
  switch (code) {
    case FindingCode::outOfBounds:
      return about("{0} {0|thread writes|threads write} outside the buffer"_t, trace.tally.outOfBounds,
                   ThreadState::outOfBounds);
    case FindingCode::missed: return missedFinding(trace, output);
    case FindingCode::duplicate:
      return aboutPixels(trace, code,
                         (trace.hasPixels() ? "{0} {0|pixel is|pixels are} written more than once"_t
                                            : "{0} {0|element is|elements are} written more than once"_t)(
                             grouped(output.duplicate.count)),
                         output.duplicate, whyDuplicate(trace));
    case FindingCode::stray:
      return about(trace.scene.pitch() > trace.scene.width
                       ? "{0} stray {0|thread writes|threads write} from outside the image or into padding"_t
                       : "{0} stray {0|thread writes|threads write} from outside the image"_t,
                   trace.tally.stray, ThreadState::stray);
    default:
      return about("{0} {0|thread writes a pixel that is not its|threads write pixels that are not their} own"_t,
                   trace.tally.misplaced, ThreadState::valid);
  }
}

}  // namespace gridlens
