#include "app/program/run.h"

#include <algorithm>

#include "app/base/text.h"

namespace gridlens {

Phrase FileLine::text() const {
  return line == 0 ? "an unknown line"_t : Phrase(excerpt(utf8(file.filename())) + ":" + std::to_string(line));
}

std::vector<const Step*> ProgramRun::launches() const {
  std::vector<const Step*> steps;
  for (const Step& step : timeline) {
    if (step.kind == Step::Kind::launch) steps.push_back(&step);
  }
  return steps;
}

bool ProgramRun::passes() const { return exitCode == 0 && std::ranges::none_of(findings, &Finding::isFault); }

}  // namespace gridlens
