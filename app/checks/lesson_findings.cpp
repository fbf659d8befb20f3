#include "app/checks/findings.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/checks/lesson_causes.h"
#include "app/model/lesson/arithmetic.h"

namespace gridlens {
namespace {

struct NumberedRecord {
  Record record{};
  Count number = 0;
};

// The first write of the group's first thread that shows what the group is about.
NumberedRecord firstWriteOf(const Trace& trace, ThreadGroup group, ThreadState state) {
  std::optional<NumberedRecord> write;
  forEachRunOfThread(trace, group.first, [&](Count first, std::span<const Record> records) {
    if (write) return;
    const auto telling = std::ranges::find_if(
        records, [&](const Record& record) { return record.state() == state && record.misplaced(); });
    if (telling != records.end()) write = {*telling, first + (telling - records.begin())};
  });
  return write.value_or(NumberedRecord());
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

std::vector<Finding> lessonFindings(const Trace& trace, const CoverageCounts& output) {
  std::vector<Finding> findings;
  const auto addAbout = [&](FindingCode code, const Phrase& what, ThreadGroup group, ThreadState state) {
    if (group.count > 0) findings.push_back(aboutThreads(trace, code, what(grouped(group.count)), group, state));
  };
  addAbout(FindingCode::outOfBounds, "{0} {0|thread writes|threads write} outside the buffer"_t,
           trace.tally.outOfBounds, ThreadState::outOfBounds);
  if (output.missed.count > 0) findings.push_back(missedFinding(trace, output));
  if (output.duplicate.count > 0) {
    const Phrase what = trace.hasPixels() ? "{0} {0|pixel is|pixels are} written more than once"_t
                                          : "{0} {0|element is|elements are} written more than once"_t;
    findings.push_back(aboutPixels(trace, FindingCode::duplicate, what(grouped(output.duplicate.count)),
                                   output.duplicate, whyDuplicate(trace)));
  }
  addAbout(FindingCode::stray,
           trace.scene.pitch() > trace.scene.width
               ? "{0} stray {0|thread writes|threads write} from outside the image or into padding"_t
               : "{0} stray {0|thread writes|threads write} from outside the image"_t,
           trace.tally.stray, ThreadState::stray);
  addAbout(FindingCode::misplaced,
           "{0} {0|thread writes a pixel that is not its|threads write pixels that are not their} own"_t,
           trace.tally.misplaced, ThreadState::valid);
  return findings;
}

}  // namespace gridlens
