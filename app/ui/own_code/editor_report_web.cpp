#include <nlohmann/json.hpp>

#include "app/base/text.h"
#include "app/ui/own_code/editor.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/kernel_state.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/window_wording.h"
#include "app/view/code_sheet.h"

namespace gridlens {
namespace {

using nlohmann::json;

constexpr std::size_t kMostProblems = 50;

struct Problem {
  Severity severity;
  Phrase title;
  Phrase detail;
  std::vector<FileLine> places;
  const Finding* finding = nullptr;
};

std::vector<Problem> problemsOf(const Workspace& work) {
  std::vector<Problem> problems;
  const auto addFindings = [&](const std::vector<Finding>& findings) {
    for (const Finding& each : findings)
      problems.push_back({each.severity, each.what, each.where.then(each.why), each.places, &each});
  };
  if (const ProgramState* program = work.document.program.get()) {
    for (const auto& [place, text] : program->compilerErrors) problems.push_back({Severity::fault, text, {}, {place}});
    if (problems.empty() && !program->failure.empty()) problems.push_back({Severity::fault, program->failure});
    addFindings(program->run->findings);
    for (const auto& [place, text] : program->placedWarnings)
      problems.push_back({Severity::warning, text, {}, {place}});
    addFindings(program->run->hints);
  } else if (!work.document.launches.upToDate()) {
    return {};
  } else if (const std::optional<KernelError> error = kernelError(work)) {
    for (const auto& [place, text] : error->diagnostics)
      problems.push_back({Severity::fault, text, {}, {{error->program->sources[place.file].path, place.line}}});
  } else if (currentRun(work) && work.document.launches.isOfNewestScene()) {
    addFindings(work.result()->analysis.findings);
    addFindings(work.result()->analysis.hints);
  }
  if (problems.size() > kMostProblems) problems.erase(problems.begin() + kMostProblems, problems.end());
  return problems;
}

json jsonOf(const FileLine& place) { return {{"file", utf8(place.file.filename())}, {"line", place.line}}; }

json jsonOf(const Problem& problem, const Language& language) {
  json places = json::array();
  for (const FileLine& place : problem.places) places.push_back(jsonOf(place));
  return {{"severity", nameOf(problem.severity)},
          {"title", problem.title.in(language)},
          {"detail", problem.detail.in(language)},
          {"places", places}};
}

// The lines at which the selected thread did something.
json threadLinesOf(Workspace& work) {
  json lines = json::array();
  const KernelLaunch* run = currentRun(work);
  if (!run || work.document.launchIsPending() || programIsRunning(work) || work.document.lacksLaunch()) return lines;
  const DrawContext context = work.contextOf(*work.result(), 1);
  if (!context.thread()) return lines;
  int number = 0;
  for (const CodeRow& row : sheetOf(context, sourceListing(run->source(), 1, INT32_MAX))) {
    ++number;
    if (row.values.empty() && !row.isCurrent) continue;
    json& line = lines.emplace_back(jsonOf({run->source().path, number}));
    line["values"] = trim(plainText(row.values));
    line["isCurrent"] = row.isCurrent;
    line["isBlamed"] = row.blamed;
  }
  return lines;
}

std::optional<TaskProgress> progressOf(const Workspace& work) {
  if (programIsRunning(work)) return work.document.program->progress();
  if (!work.document.program && work.document.launchIsSlow()) return work.document.launches.progress();
  return std::nullopt;
}

}  // namespace

std::string editorReport(Workspace& work) {
  json report{{"problems", json::array()}, {"threadLines", json::array()}};
  if (!showsEditorsCode(work)) return report.dump();
  const Language& language = windowWording(work.language());
  for (const Problem& problem : problemsOf(work)) report["problems"].push_back(jsonOf(problem, language));
  report["threadLines"] = threadLinesOf(work);
  if (const std::optional<Target>& pinned = work.selection.pinned.target)
    report["pinned"] = json::array({pinned->kind, pinned->at.x, pinned->at.y, pinned->which});
  if (const std::optional<TaskProgress> progress = progressOf(work))
    report["busy"] = {{"text", progress->text().in(language)}, {"done", progress->done.value_or(-1)}};
  if (const ProgramState* program = work.document.program.get())
    report["given"] = {{"arguments", program->arguments()}, {"input", program->input().text}};
  report["isSettled"] = !programIsRunning(work) && (work.document.lacksLaunch() || !work.document.launchIsPending());
  report["hasViews"] = showsResult(work) || (work.document.program && work.document.program->failure.empty());
  return report.dump(-1, ' ', false, json::error_handler_t::replace);
}

void showReportedFinding(Workspace& work, std::size_t number) {
  const std::vector<Problem> problems = problemsOf(work);
  const Finding* finding = number < problems.size() ? problems[number].finding : nullptr;
  if (!finding) return;
  if (ProgramState* program = work.document.program.get()) {
    if (program->canShow(*finding)) program->show(work, *finding);
  } else if (firstPlaceOf(*work.result(), *finding)) {
    showFinding(work, *finding);
  }
}

}  // namespace gridlens
