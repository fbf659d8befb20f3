#include "app/checks/launch_check.h"
#include "app/checks/undefined_wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

// Only what a store leaves in a whole element counts, so that a struct's padding does not.
bool leavesElement(const ptx::UndefinedBytes& bytes, const Buffer& buffer) {
  for (Count at = 0; (at = bytes.all.firstPresent(at, buffer.bytes() - at)) < buffer.bytes();) {
    const Count end = bytes.all.firstMissing(at, buffer.bytes() - at);
    if (end / buffer.type.bytes > ceilDivide(at, buffer.type.bytes)) return true;
    at = end;
  }
  return false;
}

// A store counts here as if the host took the buffer next. For a program, the device sees whether it does.
void findUndefined(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const ptx::Undefined& undefined = trace.kernel->observed->checks->undefined;
  if (undefined.use) return findings.push_back(undefinedFinding(trace, *undefined.use));
  std::optional<Finding> worst;
  for (const auto& [allocation, bytes] : undefined.stored) {
    using State = ptx::UndefinedValue::State;
    const State state = bytes.store->value.state;
    if (state == State::copied && !leavesElement(bytes, trace.buffers[allocation])) continue;
    if (worst && (worst->isFault() || state != State::computed)) continue;
    worst = undefinedFinding(trace, *bytes.store, allocation);
    if (state != State::computed) worst->severity = Severity::warning;
  }
  if (worst) findings.push_back(*worst);
}

}  // namespace

LaunchCheck launch_checks::undefinedValues() { return {findUndefined}; }

}  // namespace gridlens
