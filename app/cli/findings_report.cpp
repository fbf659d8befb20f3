#include "app/cli/findings_report.h"

#include <nlohmann/json.hpp>
#include "app/base/encoding.h"
#include "app/model/cost/cost_words.h"

namespace gridlens {
namespace {

nlohmann::ordered_json costJson(const LaunchCost& cost) {
  using Json = nlohmann::ordered_json;
  const std::optional<double> intensity = cost.intensity();
  Json json{{"gpu", decodeText(cost.gpu.name)},    {"flops", cost.counts.flops},
            {"dram_bytes", cost.counts.dramBytes}, {"intensity", intensity ? Json(*intensity) : Json()},
            {"estimate_ms", cost.estimateMs},      {"bound", boundOf(cost.bottleneck)}};
  if (cost.measuredMs) json["measured_ms"] = *cost.measuredMs;
  json["figures"] = nameOf(cost.gpu.source);
  for (const Bottleneck each : allOf<Bottleneck>()) json["alone_ms"][nameOf(each)] = cost.millisecondsOf(each);
  json["lines"] = Json::array();
  for (const auto& [place, share, mostly] : cost.lines)
    json["lines"].push_back(
        {{"file", decodeText(utf8(place.file.filename()))}, {"line", place.line}, {"share", share}});
  return json;
}

}  // namespace

Phrase headingOf(const Finding& finding) {
  const std::array headings{"Fault: {0}."_t, "Warning: {0}."_t, "Hint: {0}."_t};
  return headings.at(static_cast<std::size_t>(finding.severity))(finding.what);
}

std::string findingsText(std::span<const Finding> findings, const Language& language) {
  std::string text;
  for (const Finding& finding : findings) {
    text += "\n" + headingOf(finding).in(language) + "\n";
    for (const Phrase& detail : {finding.where, finding.why}) {
      if (!detail.empty()) text += "  " + detail.in(language) + "\n";
    }
    text += "  " + "An example: {0}"_t("gridlens explain " + nameOf(finding.code)).in(language) + "\n";
  }
  return text;
}

nlohmann::ordered_json findingsJson(std::span<const Finding> findings, const std::optional<Fix>& fix,
                                    const Language& language) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json places = Json::array();
    for (const FileLine& place : finding.places) {
      places.push_back({{"file", decodeText(utf8(place.file.filename()))}, {"line", place.line}});
    }
    list.push_back({{"code", nameOf(finding.code)},
                    {"severity", nameOf(finding.severity)},
                    {"lines", finding.lines()},
                    {"places", places},
                    {"message", finding.message().in(language)},
                    {"fix", fix ? Json(fix->description.in(language)) : Json()},
                    {"fix_args", fix ? Json(fix->arguments) : Json()}});
    if (finding.launch) list.back()["launch"] = *finding.launch;
  }
  return list;
}

void addCostsJson(const std::optional<WarpCosts>& costs, const LaunchCost* cost, nlohmann::ordered_json& json) {
  json["cost"] = cost ? costJson(*cost) : nullptr;
  json["banks"] = nullptr;
  json["branches"] = nullptr;
  if (!costs) return;
  json["banks"] = {{"load_requests", costs->loadRequests},
                   {"load_passes", costs->loadPasses},
                   {"store_requests", costs->storeRequests},
                   {"store_passes", costs->storePasses}};
  json["branches"] = {{"total", costs->branches}, {"divergent", costs->divergentBranches}};
}

}  // namespace gridlens
