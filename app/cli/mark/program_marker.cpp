#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/base/files.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/cli/mark/feedback.h"
#include "app/cli/mark/marker.h"
#include "app/compile/nvcc.h"
#include "app/compile/sources.h"
#include "app/program/comparison.h"
#include "app/program/run.h"

namespace gridlens {
namespace {

constexpr std::size_t kLargestInput = std::size_t{64} << 20;
// Unless told, a program may take so long, and so many times what the reference took.
constexpr double kLeastTimeLimit = 10;
constexpr double kTimesAsLong = 10;

struct Expectation {
  std::vector<std::string> arguments;
  std::string input;
  OutputRules rules;
  ProgramOutcome outcome;
};

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputRules, tolerance, ignored)

namespace {

nlohmann::json factsOf(const Expectation& expected) {
  const auto& [arguments, input, rules, outcome] = expected;
  return {{"arguments", arguments},
          {"input", input},
          {"rules", rules},
          {"output", outcome.output},
          {"code", outcome.exitCode.value_or(0)},
          {"launches", outcome.launches}};
}

Expectation expectationIn(const nlohmann::json& facts) {
  return {facts["arguments"],
          facts["input"],
          facts["rules"],
          {facts["output"], facts["code"].get<int>(), facts["launches"]}};
}

// A source that another includes is not compiled by itself.
std::vector<std::string> compiledSources(const Path& folder, const std::vector<Path>& sources) {
  std::set<Path> included;
  for (const Path& source : sources) {
    const std::vector<SourceFile> files = readSources(folder / source, {.sandbox = folder});
    for (const SourceFile& header : std::span(files).subspan(1)) {
      if (!equivalent(header.path, folder / source)) included.insert(header.path);
    }
  }
  std::vector<std::string> words;
  for (const Path& source : sources) {
    if (!included.contains(canonical(folder / source))) words.push_back(utf8(folder / source));
  }
  return words;
}

std::vector<std::string> includeFlags(const Path& folder) {
  std::set<std::string> flags;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string flag = "-I" + utf8(entry.path().parent_path());
    if (isHeader(entry) && nvccCanQuote(flag)) flags.insert(flag);
  }
  return {flags.begin(), flags.end()};
}

Executable buildIn(const Path& folder, const std::vector<Path>& sources, const Scene& scene,
                   const std::stop_token& stop) {
  const CompileOptions& options = scene.kernel().compile;
  for (const Path& shared : options.includePaths) copyFiles(filesIn(shared), folder);
  if (std::ranges::none_of(sources, isCuda)) throw BadInput("There is no .cu file."_t);
  std::vector<std::string> words = compiledSources(folder, sources);
  if (std::ranges::count_if(words, isCuda, pathFromUtf8) > 1) words.emplace_back("-rdc=true");
  std::ranges::copy(includeFlags(folder), std::back_inserter(words));
  for (const std::string& macro : options.macros) words.push_back("-D" + macro);
  if (!options.standard.empty()) words.push_back("-std=" + options.standard);
  if (options.relaxedConstexpr) words.emplace_back("--expt-relaxed-constexpr");
  words.emplace_back("--extended-lambda");
  Executable built = buildProgram(words, scene.arch, stop, folder);
  built.name = "program";  // so that one which prints its name prints what the reference does
  return built;
}

RunOptions runOptionsFor(const Scene& scene, const Expectation& expected) {
  RunOptions options{.arguments = expected.arguments, .capturesOutput = true, .input = expected.input};
  options.scene.checks = scene.checks;
  options.scene.arch = scene.arch;
  options.scene.gpu = scene.gpu;
  return options;
}

void requireFitReference(const ProgramRun& run, const Path& reference) {
  const auto fault = std::ranges::find_if(run.findings, &Finding::isFault);
  if (fault != run.findings.end() || !run.exitCode) {
    throw BadInput("The reference, {0}, has a fault itself."_t(excerpt(utf8(reference.filename())))
                       .then(fault != run.findings.end() ? fault->message() : "The program did not return."_t));
  }
  if (run.output.size() >= kMostCaptured)
    throw BadInput("The reference prints more than the {0} MB that can be compared."_t(kMostCaptured >> 20));
}

}  // namespace

Assignment tryReferenceProgram(Scene scene, const Invocation& invocation) {
  Expectation expected;
  if (!invocation.passedOn.empty())
    expected.arguments.assign(invocation.passedOn.begin() + 1, invocation.passedOn.end());
  if (invocation.has("stdin")) expected.input = readFile(pathFromUtf8(invocation.value("stdin")), kLargestInput);
  expected.rules = {.tolerance = scene.checks.tolerance.value_or(expected.rules.tolerance),
                    .ignored = invocation.value("ignore")};
  requireValid(expected.rules);
  requireSandbox();

  std::error_code error;
  const Path reference = weakly_canonical(scene.kernel().reference, error);
  const std::vector<Submission> found = submissionsIn({utf8(reference)}, Marked::programs, {});
  if (found.size() != 1) throw fileError(reference, "more than one of its files has a main"_t);
  const WorkFolder folder;
  found.front().copyTo(folder.path());
  const Executable built = buildIn(folder.path(), found.front().sources(), scene, invocation.stop);
  const auto run = [&] {
    const ProgramRun ran = runProgram(built, runOptionsFor(scene, expected), invocation.stop).finish();
    requireFitReference(ran, reference);
    return outcomeOf(ran);
  };
  expected.outcome = run();
  const auto start = std::chrono::steady_clock::now();
  if (const std::vector<Finding> changes = compareOutcomes(run(), expected.outcome, expected.rules); !changes.empty()) {
    throw BadInput("The reference does not print the same when it runs again."_t.then(changes.back().where)
                       .then("Leave out such lines with --ignore."_t));
  }
  const Seconds took = std::chrono::steady_clock::now() - start;
  const double limit = scene.checks.timeLimit.value_or(kLeastTimeLimit + std::round(kTimesAsLong * took.count()));
  scene.checks.timeLimit = limit;
  return {scene, factsOf(expected), "Each program could run for {0} s."_t(fmt::to_string(limit))};
}

void markProgram(const MarkingJob& job, const Invocation& invocation, const TellMark& tell) {
  const Language& language = *invocation.language;
  const Expectation expected = expectationIn(job.facts);
  const Executable built = buildIn(job.folder, job.sources, job.scene, invocation.stop);
  RunOptions options = runOptionsFor(job.scene, expected);
  const ProgramRun run = runProgram(built, options, invocation.stop).finish();
  std::vector<Finding> findings = run.findings;
  // One that a fault has cut short has nothing to compare.
  if (run.exitCode || std::ranges::none_of(findings, &Finding::isFault))
    std::ranges::copy(compareOutcomes(outcomeOf(run), expected.outcome, expected.rules), std::back_inserter(findings));
  siftFindings(findings, job.scene.checks);
  Mark mark = markOf(findings, language);
  if (!job.wantsFeedback) return tell(mark);

  const std::string before = findingsHtml(findings, job.folder, language);
  const std::string after = findingsHtml(run.hints, job.folder, language) + outputHtml(run.output, language);
  mark.details = before + after;
  tell(mark);
  const auto drawn = std::ranges::find_if(findings, [](const Finding& finding) { return finding.launch.has_value(); });
  if (drawn == findings.end() || mark.status == MarkStatus::timeout) return;
  // In a run of its own, so that the memory which the input takes cannot change the mark.
  options.keepsInputOf = drawn->launch.value_or(0);
  const ProgramRun again = runProgram(built, options, invocation.stop).finish();
  const Step& step = *again.launches().at(options.keepsInputOf - 1);
  if (!step.input) return;
  const LaunchResult result(launchAgain(step.input, step.scene, {}, invocation.stop).finish(),
                            LaunchResult::Charts::onDemand);
  mark.details =
      before + figureHtml(result, "Launch {0}: {1}"_t(options.keepsInputOf, excerpt(step.name)), language) + after;
  tell(mark);
}

}  // namespace gridlens
