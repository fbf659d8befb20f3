#include "app/checks/first_sighting.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

bool noticesZero(const ptx::Instruction& instruction) {
  return instruction.op == ptx::Op::notice && instruction.mode.notice == ptx::Notice::divisorIsZero;
}

struct ZeroDivisors : ptx::Observer {
  struct Division {
    Count thread;
    ptx::Site site;
  };

  explicit ZeroDivisors(const ptx::Setup& /*setup*/) {}
  bool watches(const ptx::Instruction& /*instruction*/, int /*allocation*/) override { return false; }
  void access(const ptx::AccessEvent& /*event*/) override {}
  void notice(const ptx::Instruction& instruction, std::uint32_t warp, ptx::LaneMask lanes) override {
    if (!noticesZero(instruction)) return;
    ptx::keepLowest(first,
                    std::optional(Division{running.threadAt(warp, std::countr_zero(lanes)), instruction.site()}));
  }

  std::optional<Division> first;
};

void findDivisionByZero(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto division = FirstSighting<ZeroDivisors>::in(trace, FindingCode::divisionByZero);
  // What is unwritten, or lies outside a buffer, is 0 only here.
  const Observations& observed = *trace.kernel->observed;
  if (!division || observed.bounds.first() || !observed.checks->unwritten.blocks.empty()) return;
  Finding finding{FindingCode::divisionByZero, "An integer is divided by 0"_t,
                  firstIs(trace, division->thread, division->site),
                  "A GPU does not stop here, and goes on with a value that means nothing. Test the divisor first."_t};
  pointAt(finding, trace, division->thread, {division->site});
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::divisionByZero() {
  return {findDivisionByZero,
          [](const ptx::Setup& setup) { return FirstSighting<ZeroDivisors>::ifAny(setup, noticesZero); }};
}

}  // namespace gridlens
