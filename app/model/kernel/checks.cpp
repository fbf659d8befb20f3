#include "app/model/kernel/checks.h"

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/model/block/replayed_block.h"
#include "app/model/kernel/launch.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

struct NamedElement {
  std::string array;
  std::string element;  // "tile[17]"
};

const ptx::SharedArray* sharedArrayAt(const Trace& trace, Count offset) {
  const std::vector<ptx::SharedArray>& arrays = trace.kernel->observed->sharedArrays;
  const auto after =
      std::ranges::find_if(arrays, [&](const ptx::SharedArray& array) { return offset < array.bounds.end; });
  return after == arrays.end() ? nullptr : &*after;
}

// A __shared__ array of one dimension may be cast, so its elements are taken to be as wide as the access.
NamedElement elementAt(const Trace& trace, int allocation, Count offset, Count accessBytes) {
  const bool isShared = allocation == ptx::kSharedMemory;
  const ptx::SharedArray* array = isShared ? sharedArrayAt(trace, offset) : nullptr;
  for (const BlockArray& declared : sharedArraysOf(trace)) {
    if (array && declared.firstByte == array->bounds.first && declared.shape.size() > 1)
      return {array->name, declared.elementName(declared.elementAt(offset))};
  }
  const std::string name = array ? array->name : isShared ? "__shared__" : trace.buffers[allocation].name;
  const Count index = isShared ? (offset - (array ? array->bounds.first : 0)) / accessBytes
                               : offset / trace.buffers[allocation].type.bytes;
  return {name, fmt::format("{}[{}]", name, index)};
}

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
  if (bothWrite && race.earlier.line == race.later.line) {
    return "Whichever comes last wins. Give each element one writer, or use an atomic."_t.then(fence);
  }
  if (race.acrossBlocks) {
    return (bothWrite || race.earlier.kind == Kind::atomic || race.later.kind == Kind::atomic
                ? "Blocks cannot wait for each other. Move one of the two to a launch of its own."_t
                : "Blocks cannot wait for each other. Read from {0} and write to a second buffer, or use two launches."_t(
                      place.array))
        .then(fence);
  }
  const auto [first, last] = std::minmax(race.earlier.line, race.later.line);
  if (first == last) {
    return "Line {0} both reads and writes {1}. Put __syncthreads() after each step; within a step, read into a variable, then __syncthreads(), then write."_t(
        Count{first}, place.array);
  }
  const ptx::Checks& checks = *trace.kernel->observed->checks;
  const auto barrier = checks.barrierLines.upper_bound(first);
  if (barrier != checks.barrierLines.end() && *barrier < last) {
    if (checks.barriers.elsewhere || checks.barriers.gone)
      return "Only some threads come to the barrier in line {0}. Move it out of the branch."_t(Count{*barrier});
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
    return "{0} {1} it at {2}"_t(threadName(trace, each.thread), verbOf(each.kind), trace.kernel->lineText(each.line));
  };
  Finding finding{
      FindingCode::race, "Threads race for {0}"_t(place.array.size() > 2 ? place.array : place.array + "[]"),
      "Nothing orders two accesses to {0}: {1}, and {2}."_t(place.element, side(race.earlier), side(race.later)),
      remedyFor(race, trace, place)};
  if (race.kind != ptx::Race::unordered) finding.severity = Severity::warning;
  pointAt(finding, trace, race.later.thread, race.later.line, race.earlier.line);
  return finding;
}

Finding unwrittenFinding(const ptx::Sighting& read, const Trace& trace) {
  const NamedElement place = elementAt(trace, read.allocation, read.offset, read.elementBytes);
  Finding finding{
      FindingCode::uninitialized, "{0} is read before anything has written it"_t(place.array),
      "The first is {0}: at {1} it {2} {3}."_t(threadName(trace, read.thread), trace.kernel->lineText(read.line),
                                               verbOf(read.kind), place.element),
      read.allocation == ptx::kSharedMemory
          ? "Shared memory starts with whatever was there. Give each element a value, also those beyond the data, and then __syncthreads()."_t
          : "cudaMalloc does not clear memory. Fill it with cudaMemcpy or cudaMemset before the launch."_t};
  pointAt(finding, trace, read.thread, read.line);
  return finding;
}

Finding barrierFinding(const ptx::BarrierDivergence::Parting& parting, const Trace& trace) {
  const Phrase one = threadName(trace, parting.thread);
  const Phrase other = threadName(trace, parting.otherThread);
  const std::string line = trace.kernel->lineText(parting.line);
  Finding finding{
      FindingCode::barrierDivergence, "Threads of a block wait at different barriers"_t,
      "While {0} waits at {1}, {2} waits at {3}."_t(one, line, other, trace.kernel->lineText(parting.otherLine)),
      "All threads of a block must reach the same __syncthreads(). Move it out of the branch."_t};
  if (parting.otherLine == 0) {
    finding.severity = Severity::warning;
    finding.what = "Some threads of a block never reach a barrier"_t;
    finding.where = "While {0} waits at {1}, {2} has left the kernel."_t(one, line, other);
    finding.why = "Let every thread come to __syncthreads(), and guard only its reads and writes."_t;
  }
  pointAt(finding, trace, parting.otherThread, parting.line, parting.otherLine);
  return finding;
}

}  // namespace

Phrase verbOf(ptx::AccessKind kind) {
  return kind == ptx::AccessKind::load ? "reads"_t : kind == ptx::AccessKind::store ? "writes"_t : "updates"_t;
}

void pointAt(Finding& finding, const Trace& trace, Count thread, std::uint32_t line, std::uint32_t otherLine) {
  finding.firstRecord = trace.firstRecordOf(thread);
  finding.lines = {static_cast<int>(line)};
  if (otherLine != 0 && otherLine != line) finding.lines.push_back(static_cast<int>(otherLine));
}

bool writersTakeTurns(const Trace& trace) {
  if (!trace.kernel) return false;
  if (trace.kernel->isFromProgram) return true;
  const ptx::Checks* checks = trace.kernel->observed->checks.get();
  return checks && trace.kernel->result.complete &&
         std::ranges::count(checks->races, trace.output, &ptx::Race::allocation) == 0;
}

void addCheckFindings(const Trace& trace, std::vector<Finding>& findings) {
  const ptx::Checks* checks = trace.kernel->observed->checks.get();
  if (!checks) return;
  // A read that races with the first write is no second mistake.
  std::set<std::string> racedFor;
  for (const ptx::Race& race : checks->races) {
    const bool isOutput = race.allocation != ptx::kSharedMemory && race.allocation == trace.output;
    const auto duplicate =
        isOutput ? std::ranges::find(findings, FindingCode::duplicate, &Finding::code) : findings.end();
    if (isOutput && trace.scene.kernel.allowed.contains(FindingCode::duplicate)) continue;
    if (duplicate != findings.end()) {
      // Two writers of an element are what `duplicate` tells, with a cause in the launch's numbers.
      if (race.kind == ptx::Race::sameValue) continue;
      if (race.bothUpdate) duplicate->why = {};
    }
    findings.push_back(raceFinding(race, trace));
    if (findings.back().isFault()) racedFor.insert(elementAt(trace, race.allocation, race.offset, 1).array);
  }
  for (const std::optional<ptx::Sighting>& read : {checks->unwritten.inShared, checks->unwritten.inGlobal}) {
    if (read && !racedFor.contains(elementAt(trace, read->allocation, read->offset, 1).array))
      findings.push_back(unwrittenFinding(*read, trace));
  }
  if (const auto& parting = checks->barriers.elsewhere ? checks->barriers.elsewhere : checks->barriers.gone) {
    findings.push_back(barrierFinding(*parting, trace));
  }
}

Finding explainSharedOverrun(const ptx::Sighting& access, const Trace& trace) {
  const KernelLaunch& launch = *trace.kernel;
  Finding finding{FindingCode::outOfBounds, "An access lies outside shared memory"_t,
                  "The first is {0}, at {1}."_t(threadName(trace, access.thread), launch.lineText(access.line))};
  const ptx::SharedArray* array = sharedArrayAt(trace, access.bounds.first);
  const bool isKnown = array && array->bounds == access.bounds;
  if (isKnown) {
    const Count bytes = array->isDynamic() ? trace.sharedBytes : array->bounds.end - array->bounds.first;
    const Count offset = access.offset - array->bounds.first;
    std::string element = fmt::format("{}[{}]", array->name, offset / access.elementBytes);
    for (const BlockArray& declared : sharedArraysOf(trace)) {
      if (offset > 0 && declared.firstByte == array->bounds.first && declared.shape.size() == 2) {
        const Count index = offset / declared.type.bytes;
        element = fmt::format("{}[{}][{}]", array->name, index / declared.shape[1], index % declared.shape[1]);
      }
    }
    finding.where = "The first is {0}: at {1} it {2} {3}, but {4} has {5} {5|element|elements}."_t(
        threadName(trace, access.thread), launch.lineText(access.line), verbOf(access.kind), element, array->name,
        bytes / access.elementBytes);
  }
  if (access.offset >= access.bounds.first) {
    const bool fitsBlock =
        isKnown && (array->bounds.end - array->bounds.first) / access.elementBytes >= volume(trace.block);
    finding.why = (isKnown ? array->isDynamic() : launch.entry().usesDynamicShared) ? dynamicSharedNote(trace)
                  : fitsBlock
                      ? "The array has room for the block. Check the index, and that a halo has room on both sides."_t
                      : "Check that the block, {0}, is no larger than the __shared__ arrays."_t(sizeText(trace.block));
  }
  pointAt(finding, trace, access.thread, access.line);
  return finding;
}

Phrase checksLeftOut(const Trace& trace) {
  if (!trace.kernel || trace.refusal) return {};
  const Phrase bounds = trace.scene.kernel.checksAll ? Phrase() : "Only bounds were checked."_t;
  return bounds.then(trace.provenance.onGpu ? "The values come from the GPU, and the checks and counts from the CPU."_t
                                            : Phrase());
}

Phrase dynamicSharedNote(const Trace& trace) {
  return (
      trace.kernel->isFromProgram
          ? "The launch has {0} bytes of dynamic shared memory; that is the third value in <<<...>>>, which counts bytes and not elements."_t
          : "The launch has {0} bytes of dynamic shared memory; set that with --shared."_t)(trace.sharedBytes);
}

}  // namespace gridlens
