#include "app/device/program_run.h"

#include <algorithm>

namespace gridlens {

std::vector<const Step*> ProgramRun::launches() const {
  std::vector<const Step*> steps;
  for (const Step& step : timeline) {
    if (step.kind == Step::Kind::launch) steps.push_back(&step);
  }
  return steps;
}

bool ProgramRun::passes() const { return exitCode == 0 && std::ranges::none_of(findings, &Finding::isFault); }

}  // namespace gridlens
