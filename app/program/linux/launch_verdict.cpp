#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"
#include "app/model/analysis.h"
#include "app/program/linux/server.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

// Where the first stray access went tells a wrong pointer, or a buffer that was sized in elements, from a wrong index.
void explainStray(Finding& finding, const Trace& trace, const LaunchInput& input, const Heap& heap,
                  LaunchVerdict& verdict) {
  const ptx::Bounds& bounds = trace.kernel->observed->bounds;
  const auto [thread, access] = *bounds.first();
  const Region& region = *input.regions[access.buffer];
  const Word address = region.address + access.offset;
  const std::string line = trace.kernel->lineText(access.line);
  const bool isBeside = access.offset >= -Count{4096} && access.offset < region.size + Count{4096};
  if (const Heap::Freed* freed = heap.findFreed(address)) {
    finding.code = FindingCode::invalidPointer;
    finding.what = "A kernel uses a freed pointer"_t;
    finding.where = "The first is {0}, at {1}."_t(threadName(trace, thread), line);
    finding.why = "{0} was freed at {1}."_t(freed->region.title(), freed->place.text());
  } else if (!Heap::isOurs(address) && !isBeside) {
    const bool isNull = address < Word{1} << 20;
    finding.code = FindingCode::invalidPointer;
    finding.what = isNull ? "A kernel uses a null pointer"_t : "A kernel uses a pointer that is not to device memory"_t;
    finding.where = "The first is {0}, at {1}."_t(threadName(trace, thread), line);
    finding.why = "Give it memory from cudaMalloc or cudaMallocManaged. That goes for pointers inside structs too."_t;
    for (const Parameter& parameter : trace.kernel->signature->parameters) {
      if (!parameter.isPointer || input.regionOf(parameter) >= 0) continue;
      finding.why = "{0} points to no allocation."_t(parameter.name).then(finding.why);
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
    finding.why =
        finding.why.then("{0} got {1} bytes at {2}."_t(region.title(), grouped(region.size), region.place.text()));
  }
}

// A buffer that was filled in part needs a longer copy, and not one more.
void explainUnfilled(Finding& finding, const Trace& trace, const LaunchInput& input, Heap& heap) {
  const std::optional<ptx::Sighting>& read = trace.kernel->observed->checks->unwritten.inGlobal;
  if (!read || finding.line() != static_cast<int>(read->line)) return;
  const LiveRegion* region = heap.find(input.regions[read->allocation]->address);
  if (!region || !region->partFill) return;
  const auto& [place, bytes] = *region->partFill;
  finding.why =
      "At {0}, only the first {1} of its {2} bytes are filled."_t(place.text(), grouped(bytes), grouped(region->size));
  if (bytes * region->type.bytes == region->size)
    finding.why = finding.why.then("Multiply by sizeof({0})."_t(region->type.name));
}

runtime::CudaError errorFor(ptx::FaultKind kind) {
  switch (kind) {
    case ptx::FaultKind::misaligned: return runtime::kMisalignedAddress;
    case ptx::FaultKind::failedAssert: return runtime::kAssert;
    case ptx::FaultKind::trap: return runtime::kLaunchFailure;
    case ptx::FaultKind::stackOverflow: return runtime::kIllegalAddress;
    default: return runtime::kSuccess;
  }
}

std::string assertionText(const Trace& trace, const ptx::Fault& fault) {
  const Dim3 block = unflatten(fault.thread / trace.threadsPerBlock(), trace.grid);
  const Dim3 thread = unflatten(fault.thread % trace.threadsPerBlock(), trace.block);
  return fmt::format("{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                     trace.kernel->lineText(fault.line), trace.kernel->signature->name, block.x, block.y, block.z,
                     thread.x, thread.y, thread.z, fault.detail);
}

// A library's kernels read unused shared memory and race on purpose. Only what the user gave them can be wrong.
bool isUsersMistake(FindingCode code) {
  return code == FindingCode::outOfBounds || code == FindingCode::invalidPointer || code == FindingCode::misaligned ||
         code == FindingCode::trap || code == FindingCode::deadlock;
}

}  // namespace

LaunchVerdict judgeLaunch(const Trace& trace, const LaunchInput& input, Heap& heap, const FileLine& place,
                          const std::stop_token& stop) {
  // What the user allows is left out later, when each finding has its final code and its error is known.
  Trace unexcused = trace;
  unexcused.scene.kernel.allowed.clear();
  Analysis analysis = analyse(unexcused, stop);
  analysis.findings.insert(analysis.findings.end(), analysis.hints.begin(), analysis.hints.end());
  const Signature& kernel = *trace.kernel->signature;
  const auto& stray = trace.kernel->observed->bounds.first();
  LaunchVerdict verdict{.costs = analysis.costs};
  for (Finding& finding : analysis.findings) {
    const bool isStray = finding.code == FindingCode::outOfBounds && stray && finding.firstRecord == stray->thread &&
                         finding.line() == static_cast<int>(stray->access.line);
    if (isStray) explainStray(finding, trace, input, heap, verdict);
    if (finding.code == FindingCode::uninitialized) explainUnfilled(finding, trace, input, heap);
    // The run reports its own time limit.
    if (finding.code == FindingCode::timeLimit || (kernel.fromLibrary && !isUsersMistake(finding.code))) continue;
    if (kernel.fromLibrary) finding.lines = {place.line};
    finding.where = finding.where.then("{0} is launched at {1}."_t(excerpt(kernel.name), place.text()));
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
