#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/ptx/checks/races.h"
#include "app/view/access_text.h"
#include "app/view/block/shared_pictures.h"

namespace gridlens {
namespace {

// "a, b", of the arrays that the phase reads or writes.
std::string namesUsed(const SharedMoment& moment, ElementUse::Threads ElementUse::* how) {
  std::vector<std::string> names;
  for (int array = 0; array < std::ssize(moment.run->arrays); ++array) {
    const auto isUsed = [&](const auto& entry) { return static_cast<bool>(entry.second.*how); };
    if (std::ranges::any_of(moment.useOf(array, moment.phase), isUsed))
      names.push_back(excerpt(moment.run->arrays[array].name, 24) + "[]");
  }
  return join(names, ", ");
}

Phrase workOfPhase(const SharedMoment& moment) {
  const std::string read = namesUsed(moment, &ElementUse::readers);
  const std::string written = namesUsed(moment, &ElementUse::writers);
  if (read.empty()) return written.empty() ? "The threads touch no memory."_t : "The threads write {0}."_t(written);
  return written.empty() ? "The threads read {0}."_t(read) : "The threads read {0} and write {1}."_t(read, written);
}

Phrase workOfBarrier(const SharedMoment& moment) {
  const Count line = moment.run->history.phases[moment.phase].barrierLine;
  if (line == 0)
    return moment.run->history.isCut ? "The block runs on; only its start is kept."_t : "Then the block ends."_t;
  const BarrierWork work = moment.run->barrierAfter(moment.phase);
  Phrase why;
  if (work.writtenThenRead > 0) {
    why =
        "Next, threads read {0} {0|element|elements} that other threads have just written. Without the barrier, a fast thread could read too early."_t(
            grouped(work.writtenThenRead));
  } else if (work.readThenWritten > 0) {
    why =
        "Next, threads overwrite {0} {0|element|elements} that other threads have just read. Without the barrier, a fast thread could overwrite what a slow one still needs."_t(
            grouped(work.readThenWritten));
  } else if (work.writtenTwice > 0) {
    why = "Next, threads update {0} {0|element|elements} that other threads have just written."_t(
        grouped(work.writtenTwice));
  } else {
    why = "In the next phase, no thread touches what another has used in this one."_t;
  }
  return "Then all wait at the barrier on line {0}."_t(line).then(why);
}

}  // namespace

BlockWords sharedWords(const DrawContext& context, const SharedMoment& moment) {
  if (context.concealed) return {{}, "The answer is hidden."_t};
  for (int array = 0; array < std::ssize(moment.run->arrays); ++array) {
    const BlockArray& left = moment.run->arrays[array];
    const std::vector<Count> outside = moment.outsideOf(array, moment.phase);
    if (outside.empty()) continue;
    return {"Threads use {0} {0|element|elements} outside {1} in this phase."_t(grouped(std::ssize(outside)),
                                                                                left.declaration()),
            "The first is element {0}, and the array ends with element {1}."_t(outside.front(), left.count - 1), true};
  }
  if (moment.showsRace()) {
    const std::vector<Count> raced = moment.racedElements();
    const auto others = std::ssize(raced) - std::ranges::count(raced, moment.race->element);
    const std::string element = moment.run->arrays[moment.race->array].elementName(moment.race->element);
    const Phrase why = context.namesCauses
                           ? "No barrier stands between their accesses, so either can come first on a GPU."_t
                           : Phrase();
    return {"Two threads race for {0} in this phase."_t(element).then(
                others > 0 ? "Others race for {0} more {0|element|elements}."_t(grouped(others)) : Phrase()),
            why.then("The values here are those of one possible order."_t), true};
  }
  const bool mayDiffer = context.trace().kernel->result.accesses->ofBlock(moment.subject.block)->mayDiffer;
  return {workOfPhase(moment),
          workOfBarrier(moment).then(
              mayDiffer ? "This block was run again alone, and did not do the same: it depends on other blocks."_t
                        : Phrase())};
}

Phrase elementStory(const SharedMoment& moment, int array, Count element, Count phase) {
  const BlockArray& shown = moment.run->arrays[array];
  Phrase story = shown.elementName(element);
  if (!shown.isShared()) {
    if (!shown.isWritten)
      story = shown.elementName(element) + valueAt(moment.subject.result.trace.buffers[shown.allocation], element);
  } else if (const std::uint8_t* value = moment.run->sharedValue(shown, element, phase)) {
    story = shown.elementName(element) + " = " + valueText(shown.type, value);
  } else {
    story = "{0} · {1}"_t(story, "never written"_t);
  }
  const auto found = moment.useOf(array, phase).find(element);
  if (found == moment.useOf(array, phase).end()) return story;
  const auto named = [&](const ElementUse::Threads& threads) {
    const Phrase name = moment.subject.nameOf(threads.first);
    return threads.several ? "{0} and others"_t(name) : name;
  };
  const auto& [readers, writers] = found->second;
  if (writers) story = "{0} · {1}"_t(story, "written by {0}"_t(named(writers)));
  return readers ? "{0} · {1}"_t(story, "read by {0}"_t(named(readers))) : story;
}

}  // namespace gridlens
