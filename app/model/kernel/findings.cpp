#include "app/model/kernel/findings.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/model/kernel/causes.h"

namespace gridlens {
namespace {

Phrase verbOf(ptx::AccessKind kind) {
  return kind == ptx::AccessKind::load ? "reads"_t : kind == ptx::AccessKind::store ? "writes"_t : "updates"_t;
}

Finding aboutThread(const Trace& trace, Count thread, std::uint32_t line, Finding finding) {
  finding.firstRecord = trace.firstRecordOf(thread);
  finding.line = static_cast<int>(line);
  return finding;
}

Finding faultFinding(const Trace& trace, const ptx::Fault& fault) {
  using Kind = ptx::FaultKind;
  const KernelRun& run = *trace.kernel;
  const auto finding = [&](FindingCode code, const Phrase& what, const Phrase& why) {
    const Phrase where = "The first is {0}, at {1}."_t(threadName(run, fault.thread), run.lineText(fault.line));
    return aboutThread(trace, fault.thread, fault.line, {code, what, where, why});
  };
  const ptx::Limits limits;
  switch (fault.kind) {
    case Kind::stepLimit:
      return finding(
          FindingCode::stepLimit, "A thread does not end"_t,
          "It was stopped after {0} instructions. Check the loop's condition and its step."_t(grouped(limits.steps)));
    case Kind::recordLimit:
      return finding(FindingCode::stepLimit, "The launch was stopped after {0} accesses"_t(grouped(limits.records)),
                     "Either a loop does not end, or the launch is too large to record: try a smaller size."_t);
    case Kind::deadlock:
      return finding(FindingCode::deadlock, "Threads wait for each other for ever"_t,
                     "They wait at different barriers or warp operations. All must reach the same one."_t);
    case Kind::misaligned:
      return finding(
          FindingCode::misaligned, "An access is misaligned"_t,
          "An address must be a multiple of the size that is read or written. On a GPU this ends the launch."_t);
    case Kind::outsideShared:
      return finding(
          FindingCode::outOfBounds, "An access lies outside shared memory"_t,
          run.program->module.entries[run.program->numberOf(*run.kernel)].usesDynamicShared
              ? "The launch has {0} bytes of dynamic shared memory; set that with --shared."_t(run.binding.sharedBytes)
              : "Check that the block, {0}, is no larger than the __shared__ arrays."_t(sizeText(run.binding.block)));
    case Kind::outsideLocal:
      return finding(FindingCode::outOfBounds, "An access lies outside a thread's local arrays"_t, {});
    case Kind::outsideConstant:
      return finding(FindingCode::outOfBounds, "An access lies outside constant memory"_t, {});
    case Kind::stackOverflow: return finding(FindingCode::trap, "A thread's calls nest too deeply"_t, {});
    case Kind::failedAssert: return finding(FindingCode::trap, "An assert fails"_t, excerpt(fault.detail, 200));
    default: return finding(FindingCode::trap, "A thread traps"_t, {});
  }
}

Finding outsideFinding(const Trace& trace) {
  constexpr Count kWild = Count{1} << 38;
  const KernelRun& run = *trace.kernel;
  const ThreadGroup group = trace.tally.outOfBounds;
  const ptx::Access& access = *std::ranges::find_if(run.outcome.accessesOf(group.first),
                                                    [&](const ptx::Access& made) { return run.isOutside(made); });
  Finding finding{FindingCode::outOfBounds,
                  "{0} {0|thread reaches|threads reach} outside a buffer"_t(grouped(group.count))};
  const Phrase thread = threadName(run, group.first);
  if (access.buffer >= run.binding.buffers.size() || access.offset > kWild || access.offset < -kWild) {
    finding.where = "The first is {0}: at {1} it {2} an address that is in no buffer."_t(
        thread, run.lineText(access.line), verbOf(access.kind));
    return aboutThread(trace, group.first, access.line, finding);
  }
  const KernelBuffer& buffer = run.bufferOf(access);
  finding.where = "The first is {0}: at {1} it {2} {3}, but {4} has {5} {5|element|elements}."_t(
      thread, run.lineText(access.line), verbOf(access.kind), elementText(run, access), buffer.name, buffer.count());
  const Cause cause = whyOutside(run, group.first, access);
  finding.why = cause.why;
  finding.blames = cause.blames;
  return aboutThread(trace, group.first, access.line, finding);
}

struct Writer {
  Count thread = 0;
  std::uint32_t line = 0;
};

// The first threads that store to the output, or to one element of it.
std::vector<Writer> writersOf(const KernelRun& run, std::optional<Count> element, std::size_t most) {
  std::vector<Writer> writers;
  for (Count id = 0; id < run.outcome.threads && writers.size() < most; ++id) {
    for (const ptx::Access& access : run.outcome.accessesOf(id)) {
      if (access.buffer != run.binding.output || access.kind != ptx::AccessKind::store || !access.performed) continue;
      if (const auto [first, last] = run.elementsOf(access); element && (first > element || last < element)) continue;
      writers.push_back({id, access.line});
      break;
    }
  }
  return writers;
}

Finding coverageFinding(const KernelRun& run, FindingCode code, const PixelGroup& group) {
  const KernelBuffer& buffer = run.binding.buffers[run.binding.output];
  const Count element = group.first.y * buffer.shape.pitch + group.first.x;
  const bool missed = code == FindingCode::missed;
  const Cause cause = missed ? whyMissed(run) : whyDuplicate(run);
  const std::vector<Writer> writers = missed ? writersOf(run, std::nullopt, 1) : writersOf(run, element, 2);
  Finding finding{code,
                  (missed ? "{0} {0|element|elements} of {1} {0|is|are} never written"_t
                          : "{0} {0|element|elements} of {1} {0|is|are} written by more than one thread"_t)(
                      grouped(group.count), buffer.name),
                  "The first is {0}[{1}], at {2}."_t(buffer.name, element, positionText(buffer.shape, group.first)),
                  cause.why, cause.blames};
  if (!run.binding.showsReads) finding.firstPixel = group.first;
  if (writers.empty()) return finding;
  finding.line = static_cast<int>(writers.back().line);
  finding.where =
      finding.where.then(missed ? "The kernel writes {0} at {1}."_t(buffer.name, run.lineText(writers.front().line))
                                : "Both {0} and {1} write it, at {2}."_t(threadName(run, writers.front().thread),
                                                                         threadName(run, writers.back().thread),
                                                                         run.lineText(writers.back().line)));
  return finding;
}

}  // namespace

Analysis analyseKernel(const Trace& trace) {
  const KernelRun& run = *trace.kernel;
  Analysis analysis{run.shown, {}, false};
  std::vector<Finding>& findings = analysis.findings;
  if (trace.refusal) {
    Phrase why = trace.refusal->why;
    if (volume(run.binding.block) > kMostThreadsPerBlock && run.scene.gridRule == GridRule::byHand &&
        volume(trace.grid) % kWarpSize == 0 && volume(trace.grid) <= kMostThreadsPerBlock) {
      why = why.then("The grid and the block may be swapped: the order is <<<grid, block>>>."_t);
    }
    findings.push_back({FindingCode::launchRefused, "CUDA refuses this launch"_t,
                        "No thread runs, so every pixel is missed."_t, why,
                        trace.refusal->blamesBlock ? Part::block : Part::grid});
    return analysis;
  }
  bool finished = run.outcome.complete;
  for (const ptx::Fault& fault : run.outcome.faults) {
    findings.push_back(faultFinding(trace, fault));
    finished &= fault.kind != ptx::FaultKind::deadlock;
  }
  if (trace.tally.outOfBounds.count > 0) findings.push_back(outsideFinding(trace));
  const PixelCensus& census = run.output.census;
  // What a stopped launch has left out says nothing about its indices.
  if (census.missed.count > 0 && finished && !run.scene.kernel.allowMissed) {
    findings.push_back(coverageFinding(run, FindingCode::missed, census.missed));
  }
  if (census.duplicate.count > 0 && !run.scene.kernel.allowDuplicate) {
    findings.push_back(coverageFinding(run, FindingCode::duplicate, census.duplicate));
  }
  return analysis;
}

std::string kernelHeadline(const Trace& trace) {
  const KernelRun& run = *trace.kernel;
  const BufferShape shape = run.shownBuffer() ? run.shownBuffer()->shape : BufferShape();
  return sizeText(shape.width, shape.height) + (shape.depth > 1 ? "x" + std::to_string(shape.depth) : "") +
         ", grid=" + sizeText(trace.grid) + ", kernel=" + run.kernel->name;
}

}  // namespace gridlens
