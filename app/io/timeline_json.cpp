#include "app/io/timeline_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/base/encoding.h"

namespace gridlens {

GRIDLENS_NAMES(TimeSpan::Kind, "copy_in", "copy_back", "copy", "fill", "launch", "library", "wait")

nlohmann::ordered_json timelineJson(const StreamTimeline& timeline) {
  const auto rounded = [](double microseconds) { return std::round(microseconds * 100) / 100; };
  nlohmann::ordered_json spans = nlohmann::ordered_json::array();
  for (const TimeSpan& span : timeline.spans) {
    spans.push_back({{"kind", nameOf(span.kind)},
                     {"lane", span.lane},
                     {"name", span.name},
                     {"file", decodeText(utf8(span.place.file.filename()))},
                     {"line", span.place.line},
                     {"pageable", span.isPageable},
                     {"start_us", rounded(span.start)},
                     {"end_us", rounded(span.end)},
                     {"after", span.after}});
  }
  return {
      {"gpu", timeline.gpuTitle}, {"figures", nameOf(timeline.gpuSource)}, {"cut", timeline.isCut}, {"spans", spans}};
}

StreamTimeline timelineFromJson(const nlohmann::json& json) {
  StreamTimeline timeline{.gpuTitle = json.at("gpu"),
                          .gpuSource = parseChoice<FigureSource>(json.at("figures").get<std::string>()),
                          .isCut = json.at("cut")};
  for (const nlohmann::json& span : json.at("spans")) {
    timeline.spans.push_back({.kind = parseChoice<TimeSpan::Kind>(span.at("kind").get<std::string>()),
                              .lane = span.at("lane"),
                              .name = span.at("name"),
                              .place = {pathFromUtf8(span.at("file").get<std::string>()), span.at("line")},
                              .isPageable = span.at("pageable"),
                              .start = span.at("start_us"),
                              .end = span.at("end_us"),
                              .after = span.at("after")});
  }
  return timeline;
}

}  // namespace gridlens
