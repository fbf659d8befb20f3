#include <fmt/format.h>

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/model/block/replayed_block.h"

namespace gridlens {
namespace {

// How much dynamic shared memory the launch has, and where that is set.
Phrase dynamicSharedNote(const Trace& trace) {
  return (
      trace.scene.isProgram()
          ? "The launch has {0} bytes of dynamic shared memory; that is the third value in <<<...>>>, which counts bytes and not elements."_t
          : "The launch has {0} bytes of dynamic shared memory; set that with --shared."_t)(trace.sharedBytes);
}

Phrase blockSizeAdvice(const Trace& trace) {
  return "Check that the block, {0}, is no larger than the __shared__ arrays."_t(sizeText(trace.block));
}

Finding explainSharedOverrun(const ptx::Sighting& access, const Trace& trace) {
  const KernelLaunch& launch = *trace.kernel;
  Finding finding{FindingCode::outOfBounds, "An access lies outside shared memory"_t,
                  firstIs(trace, access.thread, access.site)};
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
        threadName(trace, access.thread), launch.lineText(access.site), verbOf(access.kind), element, array->name,
        bytes / access.elementBytes);
  }
  if (access.offset >= access.bounds.first) {
    const bool fitsBlock =
        isKnown && (array->bounds.end - array->bounds.first) / access.elementBytes >= volume(trace.block);
    finding.why = (isKnown ? array->isDynamic() : launch.entry().usesDynamicShared) ? dynamicSharedNote(trace)
                  : fitsBlock
                      ? "The array has room for the block. Check the index, and that a halo has room on both sides."_t
                      : blockSizeAdvice(trace);
  }
  pointAt(finding, trace, access.thread, {access.site});
  return finding;
}

Finding explainFault(const ptx::Fault& fault, const Trace& trace) {
  using Kind = ptx::FaultKind;
  const KernelLaunch& launch = *trace.kernel;
  const auto finding = [&](FindingCode code, const Phrase& what, const Phrase& why) {
    Finding found{code, what, firstIs(trace, fault.thread, fault.site), why};
    pointAt(found, trace, fault.thread, {fault.site});
    return found;
  };
  const ptx::Limits limits;
  switch (fault.kind) {
    case Kind::stepLimit:
      return finding(
          FindingCode::stepLimit, "A thread does not end"_t,
          "It was stopped after {0} instructions. Check the loop's condition and its step."_t(grouped(limits.steps)));
    case Kind::timeLimit:
      return {FindingCode::timeLimit,
              "The launch was stopped after {0} s"_t(fmt::format("{}", *trace.scene.checks.timeLimit)),
              {},
              "The rest was not checked."_t};
    case Kind::endlessWait:
      return finding(FindingCode::deadlock, "A kernel waits for ever"_t,
                     "Its threads poll memory that nothing changes."_t);
    case Kind::deadlock:
      return finding(FindingCode::deadlock, "Threads wait for each other for ever"_t,
                     "They wait at different barriers or warp operations. All must reach the same one."_t);
    case Kind::misaligned:
      return finding(
          FindingCode::misaligned, "An access is misaligned"_t,
          "An address must be a multiple of the size that is read or written. On a GPU this ends the launch."_t);
    case Kind::outsideShared:
      if (const auto& access = launch.observed->bounds.firstInShared()) return explainSharedOverrun(*access, trace);
      return finding(FindingCode::outOfBounds, "An access lies outside shared memory"_t,
                     launch.entry().usesDynamicShared ? dynamicSharedNote(trace) : blockSizeAdvice(trace));
    case Kind::outsideLocal:
      return finding(
          FindingCode::outOfBounds, "An access lies outside its local array"_t,
          "Check the index against the array's length. On a GPU it lands in another variable of the thread."_t);
    case Kind::outsideConstant:
      return finding(FindingCode::outOfBounds, "An access lies outside its __constant__ array"_t, {});
    case Kind::stackOverflow: return finding(FindingCode::trap, "A thread's calls nest too deeply"_t, {});
    case Kind::failedAssert: return finding(FindingCode::trap, "An assert fails"_t, excerpt(fault.detail, 200));
    default: return finding(FindingCode::trap, "A thread traps"_t, {});
  }
}

void findEngineFaults(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  for (const ptx::Fault& fault : trace.kernel->result.faults) findings.push_back(explainFault(fault, trace));
}

}  // namespace

LaunchCheck launch_checks::engineFaults() { return {.find = findEngineFaults, .alwaysRuns = true}; }

}  // namespace gridlens
