#include "app/cli/lens_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/base/text.h"
#include "app/model/hardware/recordings.h"
#include "app/model/kernel/launch_occupancy.h"

namespace gridlens {
namespace {

using Json = nlohmann::ordered_json;

struct Section {
  Phrase source;
  std::vector<Phrase> lines;
  Json json;
};

Section warpSection(const Report& report) {
  const Count threads = report.trace.refusal ? 0 : report.trace.threadsPerBlock();
  const Count warps = ceilDivide(threads, kWarpSize);
  return {fromModel(),
          {summaryOf(report.warps), shortWarpNote(threads)},
          {{"source", "model"}, {"per_block", warps}, {"wasted_lanes_per_block", warps * kWarpSize - threads}}};
}

Section sectorSection(const Report& report) {
  Json json{{"source", "model"}, {"per_request", nullptr}, {"bytes_used", nullptr}, {"bytes_moved", nullptr}};
  if (const std::optional<RequestCounts>& stores = report.stores) {
    if (stores->requests > 0) {
      json["per_request"] = static_cast<double>(stores->sectors) / static_cast<double>(stores->requests);
    }
    json["bytes_used"] = stores->bytesUsed;
    json["bytes_moved"] = stores->sectors * kSectorBytes;
  }
  return {fromModel(), {summaryOf(report.stores)}, json};
}

Section occupancySection(const Report& report, const LensData& data) {
  const Occupancy occupancy = occupancyOf(report.trace, {data.sm, data.needs});
  Json json{{"source", "model"},
            {"arch", data.sm.madeUp() ? Json() : Json(data.sm.capability)},
            {"registers", data.needs.registers},
            {"shared", data.needs.sharedBytes},
            {"blocks", occupancy.blocks},
            {"warps", occupancy.warps},
            {"threads", occupancy.threads},
            {"fraction", occupancy.fraction},
            {"limited_by", Json::array()}};
  for (const Resource resource : allOf<Resource>()) {
    const Count allowed = occupancy.allowedBy(resource);
    json["blocks_allowed_by"][nameOf(resource)] = allowed == kUnlimited ? Json() : Json(allowed);
    if (occupancy.limitedBy(resource)) json["limited_by"].push_back(nameOf(resource));
  }
  return {fromModel(),
          {"{0}:"_t(data.sm.title()).then(needsText(data.needs)), summaryOf(occupancy),
           limitOf(report.trace, occupancy), optInNote(data.sm, data.needs)},
          json};
}

Section scheduleSection(const Schedule& schedule) {
  return {sourceOf(schedule.origin),
          {"{0}:"_t(launchText(schedule.scene)), summaryOf(schedule), runOf(schedule, 0), scheduleCaveat()},
          jsonOf(schedule)};
}

Section measureSection(const Measurement& measurement) {
  Section section{
      sourceOf(measurement.origin), {ownTimingOf(measurement), "block     2D GB/s   flat GB/s"_t}, jsonOf(measurement)};
  const auto rate = [](const std::optional<Timing>& timing) {
    return timing ? fmt::format("{:.2f}", timing->gigabytesPerSecond()) : "-";
  };
  for (const ShapeTiming& shape : measurement.shapes) {
    section.lines.emplace_back(
        fmt::format("{:<7}{:>10}{:>12}", sizeText(shape.block), rate(shape.xy), rate(shape.flat)));
  }
  section.lines.insert(section.lines.end(), {summaryOf(measurement), methodOf(measurement)});
  return section;
}

Section sectionOf(Lens lens, const LensOptions& options, const Report& report, const Language& language) {
  LensData data;
  if (const Phrase why = options.gather(lens, report.trace, data); !why.empty()) {
    return {"not available"_t, {why}, {{"source", nullptr}, {"why", why.in(language)}}};
  }
  switch (lens) {
    case Lens::warps: return warpSection(report);
    case Lens::sectors: return sectorSection(report);
    case Lens::occupancy: return occupancySection(report, data);
    case Lens::schedule: return scheduleSection(*data.schedule);
    default: return measureSection(*data.measurement);
  }
}

}  // namespace

LensReport::LensReport(const Invocation& invocation) : options_(invocation) {
  if (!invocation.has("lens")) return;
  const std::string names = narrowed(invocation.value("lens"));
  for (const std::string_view name : split(names, ',')) {
    const Lens lens = parseChoice<Lens>(trim(name));
    if (std::ranges::count(lenses_, lens) == 0) lenses_.push_back(lens);
  }
}

std::string LensReport::text(const Report& report, const Language& language) const {
  std::string text;
  for (const Lens lens : lenses_) {
    const Section section = sectionOf(lens, options_, report, language);
    text += "\n" + "{0} ({1})"_t(titleOf(lens), section.source).in(language) + "\n";
    for (const Phrase& line : section.lines) {
      if (!line.empty()) text += "  " + line.in(language) + "\n";
    }
  }
  return text;
}

std::string LensReport::addedTo(const std::string& json, const Report& report, const Language& language) const {
  if (lenses_.empty()) return json;
  Json whole = Json::parse(json);
  for (const Lens lens : lenses_) whole["lenses"][nameOf(lens)] = sectionOf(lens, options_, report, language).json;
  return whole.dump() + "\n";
}

}  // namespace gridlens
