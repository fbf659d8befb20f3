#include "app/program/endings.h"

#include <fmt/format.h>

namespace gridlens {

Finding stoppedByTimeLimit(const CheckOptions& checks) {
  return {FindingCode::timeLimit,
          "The program was stopped after {0} s"_t(fmt::format("{}", *checks.timeLimit)),
          {},
          "The rest was not checked."_t};
}

Finding crashAfter(const FileLine& lastCall, const Phrase& how) {
  return {FindingCode::hostCrash, "The host code crashes"_t,
          how.then(lastCall.line > 0 ? "Its last CUDA call was at {0}."_t(lastCall.text()) : Phrase()),
          "Check the indices of arrays on the stack."_t};
}

}  // namespace gridlens
