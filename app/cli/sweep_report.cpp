#include "app/cli/sweep_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/report.h"
#include "app/course/sweep.h"
#include "app/io/option_values.h"

namespace gridlens {
namespace {

using Json = nlohmann::ordered_json;

constexpr Count kWidestMap = 100;
constexpr Count kTallestMap = 64;

Point rangeOf(const Invocation& invocation) {
  try {
    return parseSize(invocation.value("sweep"));
  } catch (const BadInput& error) {
    throw BadInput("{0}: {1}"_t("--sweep", error.message()));
  }
}

std::vector<std::string> rowsOf(const Sweep& sweep) {
  std::vector<std::string> rows(sweep.height);
  for (Count i = 0; i < std::ssize(sweep.verdicts); ++i) {
    rows[i / sweep.width] += ".?x"[static_cast<int>(sweep.verdicts[i])];
  }
  return rows;
}

Json sweepJson(const Sweep& sweep) {
  const auto size = [](std::optional<Point> found) { return found ? Json{found->x, found->y} : Json(); };
  return {{"up_to", {sweep.width, sweep.height}},
          {"clean", sweep.count(SizeVerdict::clean)},
          {"lucky", sweep.count(SizeVerdict::lucky)},
          {"fails", sweep.count(SizeVerdict::fails)},
          {"first_broken", size(sweep.first(SizeVerdict::lucky))},
          {"first_failing", size(sweep.first(SizeVerdict::fails))},
          {"rows", rowsOf(sweep)}};
}

std::string sweepText(const Sweep& sweep, const Scene& scene, const Launcher& launch, const Language& language) {
  std::string text = "\n";
  const auto say = [&](const Phrase& line) { text += line.in(language) + "\n"; };
  say("Sizes from 1x1 to {0}: {1} clean, {2} right by luck, {3} wrong"_t(
      sizeText(sweep.width, sweep.height), sweep.count(SizeVerdict::clean), sweep.count(SizeVerdict::lucky),
      sweep.count(SizeVerdict::fails)));
  const std::optional<Point> broken = sweep.first(SizeVerdict::lucky);
  if (!broken) return text;
  const Analysis analysis = analyse(launch(resized(scene, *broken)).finish());
  say("The first size that breaks it is {0}."_t(sizeText(broken->x, broken->y))
          .then(analysis.findings.at(0).message()));
  if (const std::optional<Point> failing = sweep.first(SizeVerdict::fails); failing && failing != broken) {
    say("The first size with a wrong picture is {0}."_t(sizeText(failing->x, failing->y)));
  }
  if (sweep.width > kWidestMap || sweep.height > kTallestMap) return text;
  say("Width across, height down:  . clean  ? right by luck  x wrong"_t);
  Count height = 0;
  for (const std::string& row : rowsOf(sweep)) text += fmt::format("{:4}  {}\n", ++height, row);
  return text;
}

}  // namespace

ExitStatus reportSweep(const Invocation& invocation, const Scene& scene, const Launcher& launch) {
  const Language& language = *invocation.language;
  const Sweep sweep = finish(sweepSizes(scene, rangeOf(invocation), launch), invocation);
  const Report report = finish(makeReport(scene, launch, invocation.stop), invocation);
  if (invocation.has("json")) {
    noteFallback(invocation, report.trace);
    Json all = Json::parse(reportJson(report, language));
    all["sweep"] = sweepJson(sweep);
    print(all.dump() + "\n");
  } else {
    print(reportText(report, language) + sweepText(sweep, scene, launch, language));
  }
  return report.analysis.clean() && !sweep.first(SizeVerdict::lucky) ? ExitStatus::clean : ExitStatus::fault;
}

}  // namespace gridlens
