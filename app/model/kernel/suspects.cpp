#include "app/model/kernel/suspects.h"

#include "app/model/kernel/launch.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {

Suspects::Suspects(const Trace& trace) {
  if (!trace.kernel || !trace.kernel->observed || !trace.kernel->observed->checks || trace.shown.reads) return;
  const ptx::Checks& checks = *trace.kernel->observed->checks;
  const auto& allowed = trace.scene.checks.allowed;
  const auto race = std::ranges::find(checks.races, trace.shown.buffer, &ptx::Race::allocation);
  if (race != checks.races.end() && race->kind == ptx::Race::unordered && !race->bothUpdate &&
      !allowed.contains(FindingCode::race) &&
      (race->earlier.kind == ptx::AccessKind::load || race->later.kind == ptx::AccessKind::load)) {
    raced = race->bytes.get();
  }
  const auto stored = checks.undefined.stored.find(trace.shown.buffer);
  if (stored != checks.undefined.stored.end() && !trace.kernel->comparison &&
      !allowed.contains(FindingCode::uninitialized))
    undefined = &stored->second.computed;
}

}  // namespace gridlens
