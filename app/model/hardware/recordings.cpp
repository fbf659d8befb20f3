#include "app/model/hardware/recordings.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/base/assets.h"

namespace gridlens {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(Dim3 size) { return {size.x, size.y, size.z}; }
Dim3 dimFrom(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }

Json headOf(const Origin& origin, const Scene& scene) {
  return {{"source", origin.shipped ? "recorded" : "measured"},
          {"device", origin.device},
          {"scene",
           {{"size", {scene.width, scene.height}},
            {"pitch", scene.pitch()},
            {"block", jsonOf(scene.block)},
            {"grid", jsonOf(scene.grid())},
            {"coords", nameOf(scene.coords)},
            {"guard", nameOf(scene.guard)},
            {"index", nameOf(scene.index)}}}};
}

Scene sceneFrom(const Json& json) {
  Scene scene;
  scene.width = json.at("size").at(0);
  scene.height = json.at("size").at(1);
  if (const Count pitch = json.at("pitch"); pitch != scene.width) scene.chosenPitch = pitch;
  scene.block = dimFrom(json.at("block"));
  scene.coords = parseChoice<Coords>(json.at("coords").get<std::string>());
  scene.guard = parseChoice<Guard>(json.at("guard").get<std::string>());
  scene.index = parseChoice<Index>(json.at("index").get<std::string>());
  if (const Dim3 grid = dimFrom(json.at("grid")); grid != scene.grid()) scene.setGrid(GridRule::byHand, grid);
  return scene;
}

Json jsonOf(const std::optional<Timing>& timing) {
  if (!timing) return nullptr;
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  return {{"microseconds", rounded(timing->microseconds)},
          {"bytes", timing->bytes},
          {"gb_per_s", rounded(timing->gigabytesPerSecond())}};
}

std::optional<Timing> timingFrom(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Timing{json.at("microseconds"), json.at("bytes")};
}

template <class Recording>
std::shared_ptr<const Recording> load(const std::string& lens, Recording (*read)(const Json&)) {
  const std::string_view report = asset("recordings/" + lens + ".json");
  if (report.empty()) return nullptr;
  return std::make_shared<Recording>(read(Json::parse(report).at("lenses").at(lens)));
}

}  // namespace

Json jsonOf(const Schedule& schedule) {
  Json json = headOf(schedule.origin, schedule.scene);
  json.update({{"sms", schedule.multiprocessors},
               {"sms_used", schedule.usedMultiprocessors},
               {"blocks", schedule.runs.size()},
               {"most_at_once", schedule.mostAtOnce},
               {"most_on_one_sm", schedule.mostOnOneSm},
               {"nanoseconds", schedule.nanoseconds}});
  const auto column = [&](Count BlockRun::* field) {
    Json values = Json::array();
    for (const BlockRun& run : schedule.runs) values.push_back(run.*field);
    return values;
  };
  json["sm"] = column(&BlockRun::sm);
  json["start_ns"] = column(&BlockRun::start);
  json["end_ns"] = column(&BlockRun::end);
  return json;
}

Schedule scheduleFrom(const Json& json) {
  std::vector<BlockRun> runs(json.at("sm").size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = {json.at("sm").at(i), json.at("start_ns").at(i), json.at("end_ns").at(i)};
  }
  return makeSchedule({json.at("device"), true}, sceneFrom(json.at("scene")), json.at("sms"), std::move(runs));
}

Json jsonOf(const Measurement& measurement) {
  Json json = headOf(measurement.origin, measurement.scene);
  json.update({{"runs", kTimedRuns}, {"launch", jsonOf(measurement.own)}, {"copy", jsonOf(measurement.copy)}});
  Json& shapes = json["shapes"] = Json::array();
  for (const ShapeTiming& shape : measurement.shapes) {
    shapes.push_back({{"block", jsonOf(shape.block)}, {"xy", jsonOf(shape.xy)}, {"flat", jsonOf(shape.flat)}});
  }
  return json;
}

Measurement measurementFrom(const Json& json) {
  Measurement measurement{{json.at("device"), true}, sceneFrom(json.at("scene")), timingFrom(json.at("launch"))};
  measurement.copy = timingFrom(json.at("copy")).value_or(Timing());
  for (const Json& shape : json.at("shapes")) {
    measurement.shapes.push_back(
        {dimFrom(shape.at("block")), timingFrom(shape.at("xy")), timingFrom(shape.at("flat"))});
  }
  return measurement;
}

std::shared_ptr<const Schedule> shippedSchedule() {
  static const auto schedule = load("schedule", scheduleFrom);
  return schedule;
}

std::shared_ptr<const Measurement> shippedMeasurement() {
  static const auto measurement = load("measure", measurementFrom);
  return measurement;
}

}  // namespace gridlens
