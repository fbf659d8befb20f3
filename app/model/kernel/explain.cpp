#include <fmt/format.h>

#include <set>

#include "app/base/text.h"
#include "app/model/kernel/causes.h"
#include "app/model/kernel/checks.h"
#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

Finding outsideFinding(const Trace& trace) {
  constexpr Count kWild = Count{1} << 38;
  const auto [id, access] = *trace.kernel->observed->bounds.first();
  Finding finding{FindingCode::outOfBounds,
                  "{0} {0|thread reaches|threads reach} outside a buffer"_t(grouped(trace.tally.outOfBounds.count))};
  pointAt(finding, trace, id, access.line);
  const Phrase thread = threadName(trace, id);
  const std::string line = trace.kernel->lineText(access.line);
  if (access.offset > kWild || access.offset < -kWild) {
    finding.where =
        "The first is {0}: at {1} it {2} an address that is in no buffer."_t(thread, line, verbOf(access.kind));
    return finding;
  }
  const Buffer& buffer = trace.buffers[access.buffer];
  finding.where = "The first is {0}: at {1} it {2} {3}, but {4} has {5} {5|element|elements}."_t(
      thread, line, verbOf(access.kind), elementText(buffer, access), buffer.name, buffer.count());
  const Cause cause = whyOutside(trace, id, access);
  finding.why = cause.why;
  finding.blames = cause.blames;
  return finding;
}

using Store = ptx::Coverage::Store;

// The first two threads that store to an element of the output, as far as running their blocks again shows them.
std::vector<Store> storesTo(const Trace& trace, const ptx::Coverage& coverage, Count element) {
  constexpr int kMostSearched = 64;
  std::set<Count> threads;
  coverage.forEachThread(element, element + 1, [&](Count /*element*/, Count thread) { threads.insert(thread); });
  std::vector<Store> stores;
  int searched = 0;
  for (const Count thread : threads) {
    for (const ptx::Access& access : trace.accessesOf(thread)) {
      if (access.buffer != trace.output || access.kind != ptx::AccessKind::store || !access.performed) continue;
      if (const auto [first, last] = trace.buffers[trace.output].elementsOf(access); first > element || last < element)
        continue;
      stores.push_back({thread, access.line});
      break;
    }
    if (stores.size() == 2 || ++searched == kMostSearched) break;
  }
  return stores;
}

Finding coverageFinding(const Trace& trace, FindingCode code, const CoverageCounts& counts) {
  const KernelLaunch& launch = *trace.kernel;
  const Buffer& buffer = trace.buffers[trace.output];
  const bool missed = code == FindingCode::missed;
  const ElementGroup& group = missed ? counts.missed : counts.duplicate;
  const Count element = buffer.shape.elementAt(group.first);
  const Cause cause = missed ? whyMissed(trace, counts) : whyShared(trace);
  Finding finding{code,
                  (missed ? "{0} {0|element|elements} of {1} {0|is|are} never written"_t
                          : "{0} {0|element|elements} of {1} {0|is|are} written by more than one thread"_t)(
                      grouped(group.count), buffer.name),
                  "The first is {0}[{1}], at {2}."_t(buffer.name, element, positionText(buffer.shape, group.first)),
                  cause.why, cause.blames};
  if (!trace.shown.reads) finding.firstPixel = group.first;
  const ptx::Coverage& coverage = launch.observed->coverage.at({trace.output});
  const std::vector<Store> stores = missed ? std::vector<Store>() : storesTo(trace, coverage, element);
  if (stores.size() == 2) {
    finding.lines = {static_cast<int>(stores[1].line)};
    finding.where = finding.where.then("Both {0} and {1} write it, at {2}."_t(
        threadName(trace, stores[0].thread), threadName(trace, stores[1].thread), launch.lineText(stores[1].line)));
  } else if (const std::optional<Store>& first = coverage.firstStore()) {
    finding.lines = {static_cast<int>(first->line)};
    finding.where = finding.where.then("The kernel writes {0} at {1}."_t(buffer.name, launch.lineText(first->line)));
  }
  return finding;
}

}  // namespace

Finding explainFault(const ptx::Fault& fault, const Trace& trace) {
  using Kind = ptx::FaultKind;
  const KernelLaunch& launch = *trace.kernel;
  const auto finding = [&](FindingCode code, const Phrase& what, const Phrase& why) {
    const Phrase where = "The first is {0}, at {1}."_t(threadName(trace, fault.thread), launch.lineText(fault.line));
    Finding found{code, what, where, why};
    pointAt(found, trace, fault.thread, fault.line);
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
              "The launch was stopped after {0} s"_t(fmt::format("{}", *trace.scene.kernel.timeLimit)),
              {},
              "The rest was not checked."_t};
    case Kind::deadlock:
      return finding(FindingCode::deadlock, "Threads wait for each other for ever"_t,
                     "They wait at different barriers or warp operations. All must reach the same one."_t);
    case Kind::misaligned:
      return finding(
          FindingCode::misaligned, "An access is misaligned"_t,
          "An address must be a multiple of the size that is read or written. On a GPU this ends the launch."_t);
    case Kind::outsideShared:
      if (const auto& access = launch.observed->bounds.firstInShared()) return explainSharedOverrun(*access, trace);
      return finding(
          FindingCode::outOfBounds, "An access lies outside shared memory"_t,
          launch.entry().usesDynamicShared
              ? dynamicSharedNote(trace)
              : "Check that the block, {0}, is no larger than the __shared__ arrays."_t(sizeText(trace.block)));
    case Kind::outsideLocal:
      return finding(FindingCode::outOfBounds, "An access lies outside a thread's local arrays"_t, {});
    case Kind::outsideConstant:
      return finding(FindingCode::outOfBounds, "An access lies outside its __constant__ array"_t, {});
    case Kind::stackOverflow: return finding(FindingCode::trap, "A thread's calls nest too deeply"_t, {});
    case Kind::failedAssert: return finding(FindingCode::trap, "An assert fails"_t, excerpt(fault.detail, 200));
    default: return finding(FindingCode::trap, "A thread traps"_t, {});
  }
}

Finding explainKernel(FindingCode code, const Trace& trace, const CoverageCounts& output) {
  return code == FindingCode::outOfBounds ? outsideFinding(trace) : coverageFinding(trace, code, output);
}

}  // namespace gridlens
