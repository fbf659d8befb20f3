#pragma once

// A schedule and a measurement from a real GPU, for machines that have none. assets/recordings holds each as
// `gridlens report --json` printed it.

#include <nlohmann/json_fwd.hpp>

#include "app/model/hardware/measurement.h"

namespace gridlens {

// Null if the build has no such file.
std::shared_ptr<const Schedule> shippedSchedule();
std::shared_ptr<const Measurement> shippedMeasurement();

nlohmann::ordered_json jsonOf(const Schedule& schedule);
nlohmann::ordered_json jsonOf(const Measurement& measurement);
// Both read what jsonOf wrote, and mark it as shipped.
Schedule scheduleFrom(const nlohmann::ordered_json& json);
Measurement measurementFrom(const nlohmann::ordered_json& json);

}  // namespace gridlens
