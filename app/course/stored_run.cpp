#include "app/course/stored_run.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/io/timeline_json.h"

namespace gridlens {
namespace {

// Those that differ from the variant in which nothing is found.
std::set<int> linesToMend(const Path& program, const CompileOptions& options) {
  const std::vector<CodeChoice> choices = choicesOf(readSource(program));
  for (const CompileOptions& variant : allPicks(choices, options)) {
    if (!nlohmann::json::parse(carriedFor(program, variant, ".en.json")).at("findings").empty()) continue;
    std::set<int> lines;
    for (const CodeChoice& choice : choices) {
      if (choice.pickIn(options) != choice.pickIn(variant)) lines.insert(choice.line);
    }
    return lines;
  }
  return {};
}

// A mistake that another one hides is left for the student to meet next. A missing call has no line to be named by.
std::set<int> wrongLinesOf(const StoredRun& run, const std::set<int>& toMend) {
  std::set<int> named;
  for (const StoredFinding& finding : run.findings) {
    std::ranges::copy_if(finding.lines, std::inserter(named, named.end()),
                         [&](int line) { return toMend.contains(line); });
  }
  return named.empty() ? toMend : named;
}

}  // namespace

Count StoredRun::microseconds() const {
  double end = 0;
  for (const TimeSpan& span : timeline.spans) end = std::max(end, span.end);
  return std::llround(end);
}

Path storedProgram(const std::string& name) {
  return Path(kExampleFolder) / "lessons" / "programs" / pathFromUtf8(name).filename();
}

Scene sceneBehindRuns() {
  Scene scene{.width = 8, .height = 1, .block = {8, 1, 1}};
  scene.editKernel().file = Path(kExampleFolder) / "lessons" / "kernels" / "twice.cu";
  return scene;
}

StoredRun storedRun(const Path& program, const CompileOptions& options) {
  StoredRun run{variantOf(readSource(program), options), std::string(carriedFor(program, options, ".txt"))};
  for (const Language& language : Language::all()) {
    const std::string_view text = carriedFor(program, options, "." + language.code + ".json");
    if (text.empty()) continue;
    const nlohmann::json report = nlohmann::json::parse(text);
    run.timeline = timelineFromJson(report.at("timeline"));
    std::size_t position = 0;
    for (const char* list : {"findings", "hints"}) {
      for (const nlohmann::json& finding : report.at(list)) {
        if (position == run.findings.size()) {
          run.findings.push_back({parseChoice<FindingCode>(finding.at("code").get<std::string>()),
                                  parseChoice<Severity>(finding.at("severity").get<std::string>()),
                                  finding.at("lines").get<std::vector<int>>()});
        }
        run.findings[position++].message.byLanguage[language.code] = finding.at("message").get<std::string>();
      }
    }
  }
  if (!run.findings.empty()) run.wrongLines = wrongLinesOf(run, linesToMend(program, options));
  return run;
}

}  // namespace gridlens
