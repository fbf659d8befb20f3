#include <set>

#include "app/base/text.h"
#include "app/checks/kernel_causes.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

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
      stores.push_back({thread, {access.line}});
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
    placeAt(finding, trace, {stores[1].site});
    finding.where = finding.where.then("Both {0} and {1} write it, at {2}."_t(
        threadName(trace, stores[0].thread), threadName(trace, stores[1].thread), launch.lineText(stores[1].site)));
  } else if (const std::optional<Store>& first = coverage.firstStore()) {
    placeAt(finding, trace, {first->site});
    finding.where = finding.where.then("The kernel writes {0} at {1}."_t(buffer.name, launch.lineText(first->site)));
  }
  return finding;
}

// A histogram rightly leaves its empty bins alone, and an update in place the other members of each struct.
bool leavesRestOnPurpose(const Trace& trace, const CoverageCounts& output) {
  const Signature& kernel = *trace.kernel->signature;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const PointerUse& use = kernel.parameters[i].use;
    if (trace.kernel->binding.parameters[i].buffer != trace.output) continue;
    if (use.byData && (use.loaded || kernel.usesAtomics)) return true;
    if (use.loaded && kernel.parameters[i].type.components.size() > 1 && output.partly.count == output.total)
      return true;
  }
  return false;
}

void findMissed(const Trace& trace, const CoverageCounts& output, LaunchCheck::Findings& findings) {
  // What a stopped launch has left out says nothing about its indices.
  const bool wasStopped = std::ranges::any_of(trace.kernel->result.faults, &ptx::Fault::stopsOthers);
  if (output.missed.count == 0 || wasStopped || leavesRestOnPurpose(trace, output)) return;
  findings.push_back(coverageFinding(trace, FindingCode::missed, output));
}

// Writers that a lock or a barrier orders take turns. A program's may all store the same, so there only a race counts.
void findDuplicate(const Trace& trace, const CoverageCounts& output, LaunchCheck::Findings& findings) {
  const std::vector<ptx::Race>& races = trace.kernel->observed->checks->races;
  const auto race = std::ranges::find(races, trace.output, &ptx::Race::allocation);
  if (output.duplicate.count == 0 || trace.scene.isProgram()) return;
  if (race == races.end() && trace.kernel->result.complete) return;
  Finding& finding = findings.emplace_back(coverageFinding(trace, FindingCode::duplicate, output));
  // Threads that add to one element lack an atomic, which the race tells. Their index is right.
  if (race != races.end() && race->bothUpdate && race->kind != ptx::Race::sameValue) {
    finding.why = {};
    finding.blames = Part::other;
  }
}

}  // namespace

LaunchCheck launch_checks::missed() { return {findMissed}; }
LaunchCheck launch_checks::duplicate() { return {findDuplicate}; }

}  // namespace gridlens
