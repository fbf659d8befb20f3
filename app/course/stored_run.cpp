#include "app/course/stored_run.h"

#include <nlohmann/json.hpp>

namespace gridlens {

Path storedProgram(const std::string& name) {
  return Path(kExampleFolder) / "lessons" / "programs" / pathFromUtf8(name).filename();
}

Scene sceneBehindRuns() {
  Scene scene{.width = 8, .height = 1, .block = {8, 1, 1}};
  scene.kernel.file = Path(kExampleFolder) / "lessons" / "kernels" / "twice.cu";
  return scene;
}

StoredRun storedRun(const Path& program, const CompileOptions& options) {
  StoredRun run{variantOf(readSource(program), options), std::string(carriedFor(program, options, ".txt"))};
  for (const Language& language : Language::all()) {
    const std::string_view text = carriedFor(program, options, "." + language.code + ".json");
    if (text.empty()) continue;
    const nlohmann::json report = nlohmann::json::parse(text);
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
  return run;
}

}  // namespace gridlens
