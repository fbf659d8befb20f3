#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

Phrase remedyFor(const ptx::Race& race, const Trace& trace, const NamedElement& place) {
  using Kind = ptx::AccessKind;
  const IndexReads& reads = trace.kernel->signature->reads;
  const bool isArray = race.allocation != ptx::kSharedMemory && trace.buffers[race.allocation].count() > 1;
  if (isArray && reads.blockIdx == 0 && !reads.mayBeMore && race.acrossBlocks)
    return "The kernel never reads blockIdx, so all blocks do the same work."_t;
  const Phrase ownElement = isArray ? "If each thread is meant to have its own element, check the index."_t : Phrase();
  if (race.kind == ptx::Race::sameValue) return "All write the same value, so nothing is lost."_t.then(ownElement);
  if (race.kind == ptx::Race::volatileInWarp) {
    return "volatile does not keep a warp's lanes in step on GPUs since Volta. Put __syncwarp() between the write and the read."_t;
  }
  const bool hasFence = trace.kernel->observed->checks->waitsOnAtomics && race.acrossBlocks;
  const Phrase fence =
      hasFence
          ? "If a lock or a counter is meant to order them, put __threadfence() before the atomic that lets others in."_t
          : Phrase();
  if (race.bothUpdate) {
    return "Both read the old value and write a new one, so an update is lost. Use an atomic such as atomicAdd."_t
        .then(ownElement)
        .then(fence);
  }
  const bool bothWrite = race.earlier.kind != Kind::load && race.later.kind != Kind::load;
  if (bothWrite && race.earlier.site.line == race.later.site.line) {
    return "Whichever comes last wins. Give each element one writer, or use an atomic."_t.then(fence);
  }
  if (race.acrossBlocks) {
    return (bothWrite || race.earlier.kind == Kind::atomic || race.later.kind == Kind::atomic
                ? "Blocks cannot wait for each other. Move one of the two to a launch of its own."_t
                : "Blocks cannot wait for each other. Read from {0} and write to a second buffer, or use two launches."_t(
                      place.array))
        .then(fence);
  }
  const auto [first, last] = std::minmax(race.earlier.site.line, race.later.site.line);
  if (first == last) {
    return "Line {0} both reads and writes {1}. Put __syncthreads() after each step; within a step, read into a variable, then __syncthreads(), then write."_t(
        Count{first}, place.array);
  }
  const ptx::Checks& checks = *trace.kernel->observed->checks;
  const auto barrier = checks.barrierLines.upper_bound(first);
  if (barrier != checks.barrierLines.end() && *barrier < last) {
    if (checks.barriers.elsewhere || checks.barriers.gone)
      return "Only some threads come to the barrier in line {0}. Move it out of the branch."_t(Count{*barrier});
    if (!checks.hasLoop)
      return "The barrier in line {0} does not stand between these two. Add a __syncthreads() that all threads reach between them."_t(
          Count{*barrier});
    return "The barrier in line {0} does not cover the way back. Put __syncthreads() after line {1}, before the loop comes to line {2} again."_t(
        Count{*barrier}, Count{last}, Count{first});
  }
  return "Put __syncthreads() between lines {0} and {1}."_t(Count{first}, Count{last})
      .then(checks.hasLoop
                ? "In a loop, one is needed on the way back from {1} to {0} too."_t(Count{first}, Count{last})
                : Phrase());
}

Finding raceFinding(const ptx::Race& race, const Trace& trace) {
  const NamedElement place = elementAt(trace, race.allocation, race.offset, race.elementBytes);
  const auto side = [&](const ptx::Race::Side& each) {
    return "{0} {1} it at {2}"_t(threadName(trace, each.thread), verbOf(each.kind), trace.kernel->lineText(each.site));
  };
  Finding finding{
      FindingCode::race, "Threads race for {0}"_t(place.title()),
      "Nothing orders two accesses to {0}: {1}, and {2}."_t(place.element, side(race.earlier), side(race.later)),
      remedyFor(race, trace, place)};
  if (race.kind != ptx::Race::unordered) finding.severity = Severity::warning;
  pointAt(finding, trace, race.later.thread, {race.later.site, race.earlier.site});
  return finding;
}

void findRaceFaults(const Trace& trace, const CoverageCounts& output, LaunchCheck::Findings& findings) {
  for (const ptx::Race& race : trace.kernel->observed->checks->races) {
    const bool isOutput = race.allocation != ptx::kSharedMemory && race.allocation == trace.output;
    if (isOutput && trace.scene.checks.allowed.contains(FindingCode::duplicate)) continue;
    // Two writers of an element are what `duplicate` tells, with a cause in the launch's numbers.
    const bool isDuplicate = isOutput && output.duplicate.count > 0 && !trace.scene.isProgram();
    if (!isDuplicate || race.kind != ptx::Race::sameValue) findings.push_back(raceFinding(race, trace));
  }
}

}  // namespace

LaunchCheck launch_checks::races() { return {findRaceFaults}; }

}  // namespace gridlens
