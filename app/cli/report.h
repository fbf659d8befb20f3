#pragma once

#include "app/base/language.h"
#include "app/checks/fix.h"
#include "app/model/warps.h"

namespace gridlens {

// All that `report` says about one launch.
struct Report {
  Trace trace;  // without its records and planes
  Analysis analysis;
  WarpCounts warps;
  std::optional<RequestCounts> stores;
  std::optional<RequestCounts> loads;
  std::optional<Fix> fix;
  std::vector<Phrase> guesses;  // behind each finding
};

Task<Report> makeReport(Scene scene, Launcher launch, std::stop_token stop = {});

std::string reportText(const Report& report, const Language& language);
std::string reportJson(const Report& report, const Language& language);

}  // namespace gridlens
