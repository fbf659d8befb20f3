#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/base/language.h"
#include "app/checks/fix.h"
#include "app/model/cost/launch_cost.h"

namespace gridlens {

// "Fault: what."
Phrase headingOf(const Finding& finding);
// A paragraph for each, after an empty line.
std::string findingsText(std::span<const Finding> findings, const Language& language);
nlohmann::ordered_json findingsJson(std::span<const Finding> findings, const std::optional<Fix>& fix,
                                    const Language& language);
// "banks" and "branches", which are null where they were not counted.
void addCostsJson(const std::optional<WarpCosts>& costs, const LaunchCost* cost, nlohmann::ordered_json& json);

}  // namespace gridlens
