#pragma once

#include "app/base/language.h"
#include "app/model/fix.h"
#include "app/model/warps.h"

namespace gridlens {

// All that `report` says about one launch.
struct Report {
  Trace trace;  // without its records and planes
  Analysis analysis;
  WarpCensus warps;
  std::optional<StoreCensus> stores;
  std::optional<StoreCensus> loads;
  std::optional<Fix> fix;
};

Report makeReport(const Scene& scene, const Launcher& launch);

std::string reportText(const Report& report, const Language& language);
std::string reportJson(const Report& report, const Language& language);

}  // namespace gridlens
