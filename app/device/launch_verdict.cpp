#include "app/device/launch_verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"
#include "app/checks/kernel_causes.h"
#include "app/checks/wording.h"
#include "app/device/trial.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

// Where the first stray access went tells a wrong pointer, or a buffer that was sized in elements, from a wrong index.
void explainStray(Finding& finding, const Trace& trace, const LaunchInput& input, const Heap& heap,
                  LaunchVerdict& verdict) {
  const ptx::Bounds& bounds = trace.kernel->observed->bounds;
  const auto [thread, access, site] = *bounds.first();
  const Region& region = *input.regions[access.buffer];
  const Word address = region.address + access.offset;
  const bool isBeside = access.offset >= -Count{4096} && access.offset < region.size + Count{4096};
  if (const Heap::Freed* freed = heap.findFreed(address)) {
    finding.code = FindingCode::invalidPointer;
    finding.what = "A kernel uses a freed pointer"_t;
    finding.where = firstIs(trace, thread, site);
    finding.why = "{0} was freed at {1}."_t(freed->region.title(), freed->place.text());
    finding.addPlaces({freed->place});
  } else if (!heap.isOurs(address) && !isBeside) {
    const bool isNull = address < Word{1} << 20;
    finding.code = FindingCode::invalidPointer;
    finding.what = isNull ? "A kernel uses a null pointer"_t : "A kernel uses a pointer that is not to device memory"_t;
    finding.where = firstIs(trace, thread, site);
    finding.why = "Give it memory from cudaMalloc or cudaMallocManaged. That goes for pointers inside structs too."_t;
    for (const Parameter& parameter : trace.kernel->signature->parameters) {
      if (!parameter.isPointer || input.regionOf(parameter) >= 0) continue;
      if (isNull != (input.pointerOf(parameter) == 0)) continue;
      const Phrase cause =
          isNull ? "{0} is null."_t(parameter.name)
                 : "{0} points to no allocation on the device. Memory from malloc, new or the stack is the host's."_t(
                       parameter.name);
      finding.why = cause.then(finding.why);
    }
    verdict.error = runtime::kIllegalAddress;
  } else if (const Count size = region.type.bytes;
             size > 1 && bounds.furthest(access.buffer) / size + 1 == region.size) {
    finding.why = "{0} has {1} bytes, but the kernel uses {1} elements of {2}. Multiply by sizeof({2}) at {3}."_t(
        region.title(), grouped(region.size), region.type.name, region.place.text());
  } else if (region.isPitched() && size > 1 && bounds.furthest(access.buffer) >= region.size + region.rows.pitch) {
    finding.why = "The pitch of {0} is {1} bytes, not elements. Add y * pitch to a char* pointer."_t(
        region.title(), grouped(region.rows.pitch));
  } else if (!region.isVariable) {
    Phrase& words = finding.why.empty() ? finding.where : finding.why;  // alone, this is no cause
    words = words.then("{0} got {1} bytes at {2}."_t(region.title(), grouped(region.size), region.place.text()));
  }
  if (finding.code == FindingCode::outOfBounds) finding.addPlaces({region.place});
}

// A cause in the launch's numbers needs the rows of its buffers and their coverage, which only a launch that went wrong
// is run again for.
void explainByPattern(Finding& finding, const LaunchInput& input, const LaunchEvent& event,
                      const std::stop_token& stop) {
  const Observations& observed = *event.trace.kernel->observed;
  if (finding.code == FindingCode::outOfBounds) {
    const PastLaunch before = event.asItStarted();
    const std::optional<Trace> drawn = drawLaunch(before, before.input.output, stop);
    const auto stray = drawn ? drawn->kernel->observed->bounds.first() : std::nullopt;
    if (!stray) return;
    const Cause cause = whyOutside(*drawn, stray->thread, stray->access);
    finding.why = cause.why;
    finding.blames = cause.blames;
    return;
  }
  for (const ptx::Race& race : observed.checks->races) {
    const bool bothStore = race.earlier.kind == ptx::AccessKind::store && race.later.kind == ptx::AccessKind::store;
    if (race.allocation < 0 || !bothStore || race.bothUpdate || finding.firstRecord != race.later.thread) continue;
    const std::optional<Trace> drawn = drawLaunch(event.asItStarted(), input.regions[race.allocation]->address, stop);
    const Cause cause = drawn ? whyShared(*drawn) : Cause();
    if (cause.why.empty() || cause.blames == Part::write) continue;
    finding.why = cause.why;
    finding.blames = cause.blames;
  }
}

Phrase whatItWaitsFor(const LaunchEvent& event, const FileLine& blockedCall) {
  Phrase names;
  for (const LaunchEvent::Used& each : event.used) {
    if (each.use->touches[Footprint::flag])
      names = names.empty() ? each.region->title() : "{0}, {1}"_t(names, each.region->title());
  }
  return (names.empty() ? "Its threads poll memory that nothing changes."_t
                        : "Its threads poll {0}, which nothing changes."_t(names))
      .then("The host cannot, since it waits for this launch at {0}. Nor can work that comes later."_t(
          blockedCall.text()));
}

runtime::CudaError errorFor(ptx::FaultKind kind) {
  switch (kind) {
    case ptx::FaultKind::misaligned: return runtime::kMisalignedAddress;
    case ptx::FaultKind::failedAssert: return runtime::kAssert;
    case ptx::FaultKind::endlessWait: return runtime::kLaunchTimeout;
    case ptx::FaultKind::trap: return runtime::kLaunchFailure;
    case ptx::FaultKind::stackOverflow: return runtime::kIllegalAddress;
    default: return runtime::kSuccess;
  }
}

std::string assertionText(const Trace& trace, const ptx::Fault& fault) {
  const Dim3 block = unflatten(fault.thread / trace.threadsPerBlock(), trace.grid);
  const Dim3 thread = unflatten(fault.thread % trace.threadsPerBlock(), trace.block);
  return fmt::format(
      "{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
      trace.kernel->program->placeText({trace.kernel->signature->place.file, static_cast<int>(fault.site.line)}),
      trace.kernel->signature->name, block.x, block.y, block.z, thread.x, thread.y, thread.z, fault.detail);
}

// A library's kernels read unused shared memory and race on purpose. Only what the user gave them can be wrong.
bool isUsersMistake(FindingCode code) {
  return code == FindingCode::outOfBounds || code == FindingCode::invalidPointer || code == FindingCode::misaligned ||
         code == FindingCode::trap || code == FindingCode::deadlock;
}

}  // namespace

LaunchVerdict judgeLaunch(DeviceState& device, const LaunchInput& input, const LaunchEvent& event,
                          const std::optional<FileLine>& blockedCall) {
  const Trace& trace = event.trace;
  const FileLine place = event.launch->place();
  // What the user allows is left out later, when each finding has its final code and its error is known.
  Trace unexcused = trace;
  unexcused.scene.checks.allowed.clear();
  Analysis analysis = analyse(unexcused, device.stop);
  analysis.findings.insert(analysis.findings.end(), analysis.hints.begin(), analysis.hints.end());
  const Signature& kernel = *trace.kernel->signature;
  const auto& stray = trace.kernel->observed->bounds.first();
  // Those in shared, local and constant memory come before the one in a buffer.
  const auto lastOverrun =
      std::ranges::find(analysis.findings.rbegin(), analysis.findings.rend(), FindingCode::outOfBounds, &Finding::code);
  LaunchVerdict verdict{.costs = analysis.costs};
  std::set<std::pair<FindingCode, int>> explained;  // a line may race for a thousand buffers
  for (Finding& finding : analysis.findings) {
    const bool isStray = stray && lastOverrun != analysis.findings.rend() && &finding == &*lastOverrun;
    const bool hasPattern = (isStray || finding.code == FindingCode::race) && device.checksAll() && !kernel.fromLibrary;
    if (hasPattern && device.journal.isNew(finding) && explained.emplace(finding.code, finding.line()).second)
      explainByPattern(finding, input, event, device.stop);
    if (isStray) explainStray(finding, trace, input, device.heap, verdict);
    if (finding.code == FindingCode::deadlock && blockedCall) finding.why = whatItWaitsFor(event, *blockedCall);
    // The run reports its own time limit.
    if (finding.code == FindingCode::timeLimit || (kernel.fromLibrary && !isUsersMistake(finding.code))) continue;
    if (kernel.fromLibrary) {
      finding.places.clear();
      finding.mainFile.clear();
    }
    finding.addPlaces({place});
    if (finding.code == FindingCode::deadlock && blockedCall) finding.addPlaces({*blockedCall});
    event.launch->sign(finding);
    finding.firstRecord.reset();
    verdict.findings.push_back(finding);
  }
  for (const ptx::Fault& fault : trace.kernel->result.faults) {
    if (verdict.error == runtime::kSuccess) verdict.error = errorFor(fault.kind);
    if (fault.kind == ptx::FaultKind::failedAssert) verdict.complaint = assertionText(trace, fault);
  }
  return verdict;
}

}  // namespace gridlens
