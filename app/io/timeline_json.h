#pragma once

// A run's timeline, as `gridlens run --json` writes it and a lesson's stored run reads it.

#include <nlohmann/json_fwd.hpp>

#include "app/device/stream_timeline.h"

namespace gridlens {

nlohmann::ordered_json timelineJson(const StreamTimeline& timeline);
// Only for what timelineJson gave. Its spans belong to no step.
StreamTimeline timelineFromJson(const nlohmann::json& json);

}  // namespace gridlens
