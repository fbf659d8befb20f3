#include "app/cli/report.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/base/text.h"
#include "app/checks/guess_notes.h"
#include "app/cli/findings_report.h"
#include "app/cli/kernel_report.h"
#include "app/cli/output.h"
#include "app/model/kernel/comparison.h"
#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

using Json = nlohmann::ordered_json;

Json axes(Dim3 size) { return {size.x, size.y, size.z}; }

// 255, not 255.0
Json number(double value) {
  return std::abs(value) < 0x1p53 && value == std::floor(value) ? Json(static_cast<Count>(value)) : Json(value);
}

std::vector<Phrase> countLines(const Report& report) {
  const Trace& trace = report.trace;
  const Tally& tally = trace.tally;
  const CoverageCounts& pixels = report.analysis.coverage;
  const WarpCounts& warps = report.warps;
  std::vector<Phrase> lines{
      "Engine:  {0} ({1})."_t(trace.provenance.engine, trace.provenance.device).then(fallbackNote(trace)),
      (trace.refusal ? "Launch:  refused, grid {0}, block {1}"_t : "Launch:  accepted, grid {0}, block {1}"_t)(
          sizeText(trace.grid), sizeText(trace.block)),
      "Threads: {0} launched, {1} valid ({2} misplaced), {3} idle, {4} stray, {5} out of bounds"_t(
          grouped(trace.threads), grouped(tally.valid.count), grouped(tally.misplaced.count), grouped(tally.idle.count),
          grouped(tally.stray.count), grouped(tally.outOfBounds.count)),
      (trace.hasPixels() ? "Pixels:  {0} in all, {1} covered, {2} missed, {3} duplicate"_t
                         : "Buffer:  {0} {0|element|elements}, {1} covered, {2} missed, {3} duplicate"_t)(
          grouped(pixels.total), grouped(pixels.covered), grouped(pixels.missed.count),
          grouped(pixels.duplicate.count))};
  if (trace.refusal) return lines;
  lines.push_back(
      (trace.kernel
           ? "Warps:   {0} in all; lanes write global memory alike in {1}, unevenly in {2}, and not at all in {3}"_t
           : "Warps:   {0} in all, {1} uniform, {2} divergent, {3} idle (model)"_t)(
          grouped(warps.total), grouped(warps.uniform), grouped(warps.divergent), grouped(warps.idle)));
  if (report.stores) {
    lines.push_back("Stores:  {0} {0|request|requests}, {1} {1|sector|sectors} of 32 bytes (model)"_t(
        grouped(report.stores->requests), grouped(report.stores->sectors)));
  }
  return lines;
}

}  // namespace

Task<Report> makeReport(Scene scene, Launcher launch, std::stop_token stop) {
  Report report;
  Trace& trace = report.trace = co_await launch(scene);
  report.analysis = analyse(trace, stop);
  const WarpAnalysis warps = analyseWarps(trace, stop);
  report.warps = warps.warps;
  report.stores = warps.stores;
  report.loads = warps.loads;
  for (const Finding& finding : report.analysis.findings) report.guesses.push_back(guessesBehind(trace, finding));
  // The search for a fix launches again, and should not need twice the memory.
  for (Buffer& buffer : trace.buffers) buffer.values = nullptr;
  trace.recording = nullptr;
  trace.recordStarts = nullptr;
  if (trace.kernel) {
    KernelLaunch kept = *trace.kernel;
    kept.observed = nullptr;
    if (kept.comparison)
      kept.comparison =
          std::make_shared<const Comparison>(kept.comparison->referenceName, Buffer(), kept.comparison->tolerance);
    kept.result.accesses = nullptr;
    trace.kernel = std::make_shared<const KernelLaunch>(std::move(kept));
  }
  report.fix = co_await findFix(scene, report.analysis, launch, stop);
  co_return report;
}

std::string reportText(const Report& report, const Language& language) {
  const Analysis& analysis = report.analysis;
  std::string text = headline(report.trace, analysis) + "\n";
  const auto addLine = [&](const Phrase& line) {
    if (!line.empty()) text += line.in(language) + "\n";
  };
  addLine(mismatchLine(report.trace, analysis));
  addLine(luckWarning(analysis));
  addLine(guessedLaunchNote(report.trace));
  for (const Phrase& line : countLines(report)) addLine(line);
  for (const Phrase& line : report.trace.kernel ? kernelLines(report) : std::vector<Phrase>()) addLine(line);
  std::vector<Finding> findings = analysis.findings;
  for (std::size_t i = 0; i < report.guesses.size(); ++i) findings[i].why = findings[i].why.then(report.guesses[i]);
  text += findingsText(findings, language) + findingsText(analysis.hints, language);
  if (analysis.findings.empty()) addLine("\n" + "{0}."_t(cleanVerdict(report.trace, analysis)).in(language));
  if (analysis.findings.empty() || (report.trace.kernel && !report.fix)) return text;
  text += "\n";
  if (report.fix) {
    addLine("Fix: {0}"_t(report.fix->description));
    addLine("  " + "Tried, and clean: {0}"_t(join(report.fix->arguments, " ")).in(language));
  } else {
    addLine("None of the usual changes gives a clean launch that gridlens can run."_t);
  }
  return text;
}

std::string reportJson(const Report& report, const Language& language) {
  const Trace& trace = report.trace;
  const Tally& tally = trace.tally;
  const CoverageCounts& pixels = report.analysis.coverage;
  const WarpCounts& warps = report.warps;
  Json json{
      {"engine", trace.provenance.engine},
      {"size", {trace.shape().width, trace.shape().height}},
      {"grid", axes(trace.grid)},
      {"block", axes(trace.block)},
      {"threads",
       {{"launched", trace.threads},
        {"valid", tally.valid.count},
        {"idle", tally.idle.count},
        {"stray", tally.stray.count},
        {"out_of_bounds", tally.outOfBounds.count},
        {"misplaced", tally.misplaced.count}}},
      {"pixels",
       {{"total", pixels.total},
        {"covered", pixels.covered},
        {"missed", pixels.missed.count},
        {"duplicate", pixels.duplicate.count}}},
      {"result", report.analysis.passes() ? "PASS" : "FAIL"},
      {"first_mismatch", nullptr},
      {"warps",
       {{"total", warps.total}, {"uniform", warps.uniform}, {"divergent", warps.divergent}, {"idle", warps.idle}}},
      {"stores", nullptr},
      {"findings", findingsJson(report.analysis.findings, report.fix, language)}};
  if (const std::optional<Mismatch>& first = report.analysis.firstMismatch) {
    const auto [x, y, z] = trace.shape().coordinatesOf(first->at);
    json["first_mismatch"] = {
        {"x", x}, {"y", y}, {"expected", number(first->expected)}, {"actual", number(first->actual)}};
    if (trace.shape().depth > 1) json["first_mismatch"]["z"] = z;
  }
  if (trace.shape().depth > 1) json["size"].push_back(trace.shape().depth);
  if (report.stores) json["stores"] = {{"requests", report.stores->requests}, {"sectors", report.stores->sectors}};
  json["hints"] = findingsJson(report.analysis.hints, {}, language);
  if (trace.kernel) addKernelJson(report, json);
  return json.dump() + "\n";
}

}  // namespace gridlens
