#include "app/checks/guess_notes.h"

#include <algorithm>

#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

bool isUsers(const Trace& trace) {
  return trace.kernel && !trace.scene.isProgram() && !trace.scene.kernel().isExample();
}

// The buffer whose size decides the finding, if there is one.
int bufferOf(const Trace& trace, const Finding& finding) {
  if (finding.code == FindingCode::missed) return trace.output;
  if (finding.code != FindingCode::outOfBounds) return -1;
  if (trace.tally.outOfBounds.count == 0 || finding.firstRecord != trace.tally.outOfBounds.first) return -1;
  const auto first = trace.kernel->observed->bounds.first();
  return first ? first->access.buffer : -1;
}

}  // namespace

bool leavesMainUnrun(const Trace& trace) {
  return isUsers(trace) && trace.kernel->program->sources.front().definesMain();
}

Phrase guessedLaunchNote(const Trace& trace) {
  if (!isUsers(trace)) return {};
  const KernelLaunch& launch = *trace.kernel;
  if (leavesMainUnrun(trace)) return "The file's main was not run, so its own launch was not used."_t;
  const bool guessed =
      std::ranges::any_of(launch.binding.parameters, &BoundParameter::inferred) || trace.scene.kernel().blockIsOpen;
  return guessed ? "The launch is a guess."_t : Phrase();
}

Phrase guessesBehind(const Trace& trace, const Finding& finding) {
  if (!isUsers(trace)) return {};
  const KernelLaunch& launch = *trace.kernel;
  const bool ran = finding.code != FindingCode::launchRefused;
  const int buffer = bufferOf(trace, finding);
  Phrase list;
  const auto add = [&](const Phrase& guess) { list = list.empty() ? guess : "{0}, {1}"_t(list, guess); };
  for (std::size_t i = 0; ran && i < launch.binding.parameters.size(); ++i) {
    const BoundParameter& bound = launch.binding.parameters[i];
    const std::string& name = launch.signature->parameters[i].name;
    if (bound.inferred && bound.buffer < 0) add(name + " = " + bound.value);
    if (bound.inferred && bound.buffer >= 0 && bound.buffer == buffer)
      add("{0} has {1} {1|element|elements}"_t(name, trace.buffers[buffer].count()));
  }
  if (trace.scene.kernel().blockIsOpen) add("block {0}"_t(sizeText(trace.block)));
  if (trace.scene.gridRule == GridRule::ceil && (ran || finding.blames == Part::grid))
    add("grid {0}"_t(sizeText(trace.grid)));
  if (ran && !trace.scene.sharedBytes && trace.sharedBytes > 0) add("{0} bytes of shared memory"_t(trace.sharedBytes));
  return list.empty() ? list : "This rests on a guess: {0}."_t(list);
}

}  // namespace gridlens
