#pragma once

// What `report` and `trace` add for a kernel of the user's own.

#include <nlohmann/json_fwd.hpp>

#include "app/cli/invocation.h"
#include "app/cli/report.h"

namespace gridlens {

std::vector<Phrase> kernelLines(const Report& report);
void addKernelJson(const Report& report, nlohmann::ordered_json& json);
// One row for each access, and one for a thread that makes none.
void printKernelTrace(const Trace& trace, const Invocation& invocation);

}  // namespace gridlens
