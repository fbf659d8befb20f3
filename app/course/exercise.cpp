#include "app/course/exercise.h"

#include <cstring>
#include <ranges>

#include "app/base/files.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/checks/kernel/speed_hints.h"
#include "app/course/quantities.h"
#include "app/device/launch_input.h"
#include "app/model/kernel/comparison.h"
#include "app/program/comparison.h"
#include "app/view/lesson_comments.h"

namespace gridlens {
namespace {

using Findings = std::vector<Finding>;

constexpr double kSecondsForCase = 30;

bool hasFault(const ProgramRun& run) { return !run.exitCode || std::ranges::any_of(run.findings, &Finding::isFault); }

RunOptions optionsOfCase(const LessonStep& step, std::size_t number) {
  RunOptions options{
      .arguments = step.exercise()->cases[number], .scene = step.scene, .capturesOutput = true, .keepsInputs = true};
  options.scene.checks.timeLimit = step.scene.checks.timeLimit.value_or(kSecondsForCase);
  return options;
}

// The last one whose kernel has a pointer of this name. It is set to show that buffer.
Step* launchWithOutput(ProgramRun& run, const std::string& name) {
  for (Step& step : std::views::reverse(run.timeline)) {
    if (!step.input || name.empty()) continue;
    const std::vector<Buffer> buffers = step.input->bind(step.scene.gridByHand, step.scene.block, 0).buffers;
    if (std::ranges::count(buffers, name, &Buffer::name) == 0) continue;
    step.scene.checks.output = name;
    return &step;
  }
  return nullptr;
}

Finding faultOf(const Step& launch, Finding finding) {
  finding.severity = Severity::fault;
  finding.launch = launch.launch;
  if (finding.places.empty()) finding.addPlaces({launch.place});
  return finding;
}

// They lead, since a warning such as a barrier that some threads skip is often the cause of the faults.
ProgramRun withForbiddenAsFaults(ProgramRun run, const ExerciseTask& task) {
  const auto isForbidden = [&](const Finding& finding) {
    return std::ranges::count(task.without, finding.code) > 0 && !finding.isFault();
  };
  const auto others = std::ranges::stable_partition(run.findings, isForbidden);
  for (Finding& forbidden : std::span(run.findings.begin(), others.begin())) forbidden.severity = Severity::fault;
  return run;
}

Task<Findings> overBudget(const ExerciseTask& task, const ProgramRun& run, std::stop_token stop) {
  Findings found;
  if (task.upperLimits.empty() && task.without.empty()) co_return found;
  for (const Step* launch : run.launches()) {
    if (!launch->input) throw Error("There is not enough memory to keep the input of this launch."_t);
    const Trace trace = co_await launchAgain(launch->input, launch->scene, {}, stop);
    const Analysis analysis = analyse(trace, stop);
    for (Finding waste : wasteIn(trace)) {
      waste.why = "The results are right, but the exercise forbids this."_t.then(waste.why);
      if (std::ranges::count(task.without, waste.code) > 0) found.push_back(faultOf(*launch, waste));
    }
    for (const auto& [quantity, most] : task.upperLimits) {
      const Quantity::Value value = quantity->value({trace, analysis, {}});
      if (!value) throw BadInput("This launch has no value for “{0}”."_t(quantity->label));
      if (*value <= most) continue;
      const KernelLaunch& kernel = *trace.kernel;
      Finding finding{FindingCode::overBudget, "{0} is over its budget"_t(excerpt(launch->name)),
                      "The results are right, but “{0}” is {1}, and the exercise allows {2}."_t(quantity->label,
                                                                                                grouped(*value), most)};
      finding.addPlaces({{kernel.source().path, kernel.signature->place.line}});
      found.push_back(faultOf(*launch, finding));
    }
    if (!found.empty()) break;
  }
  co_return found;
}

Task<Findings> wrongValues(const std::string& name, const Step* launch, const std::string& expected,
                           std::stop_token stop) {
  if (!launch) {
    co_return Findings{{FindingCode::wrongValue, "No kernel is given a buffer as {0}"_t(excerpt(name)),
                        "The exercise checks the parameter of that name, so keep it."_t}};
  }
  const Trace trace = co_await launchBesideSolution(launch->input, launch->scene, {}, expected, stop);
  const Buffer& output = trace.buffers[trace.output];
  if (output.bytes() < std::ssize(expected)) {
    co_return Findings{
        faultOf(*launch, {FindingCode::wrongValue, "{0} is too small"_t(output.name),
                          "It has {0} {0|element|elements}, and the reference's has {1}."_t(
                              grouped(output.count()), grouped(std::ssize(expected) / output.type.bytes))})};
  }
  const Comparison* comparison = trace.kernel->comparison.get();
  // Elements that are left out are no mistake in themselves, but they are where the solution's differ.
  const bool leavesOut = comparison && comparison->differing > comparison->wrong.count;
  Findings found;
  for (const Finding& finding : analyse(trace, stop).findings) {
    if (finding.code == FindingCode::wrongValue || (finding.code == FindingCode::missed && leavesOut))
      found.push_back(faultOf(*launch, finding));
  }
  co_return found;
}

// Wrong values first, since they show on the map, and the budget only once the results are right.
Task<Findings> objections(const LessonStep& step, const ExpectedRun& expected, const CheckedRun& checked,
                          std::stop_token stop) {
  const ExerciseTask& task = *step.exercise();
  const ProgramRun& run = checked.run;
  OutputRules rules;
  rules.tolerance = step.scene.checks.tolerance.value_or(rules.tolerance);
  Findings found;
  if (!expected.output.empty() && !run.launches().empty()) {
    const Step* launch = checked.outputLaunch ? run.launches()[*checked.outputLaunch - 1] : nullptr;
    // Of a launch that repeats, a run keeps only the first time.
    if (!launch || launch->times == 1) {
      found = co_await wrongValues(task.output, launch, expected.output, stop);
      rules.allowsMoreLines = true;  // with the values checked, a printf for debugging does no harm
    }
  }
  if (found.empty())
    found = compareOutcomes(outcomeOf(run), {expected.printed, expected.exitCode, expected.launches}, rules);
  if (found.empty()) co_return co_await overBudget(task, run, stop);
  // A wrong result turns what the run only suspected into its cause.
  Findings causes;
  for (const Finding& warning : run.findings) {
    if (warning.code != FindingCode::missed && warning.code != FindingCode::uninitialized) continue;
    causes.emplace_back(warning).severity = Severity::fault;
    std::erase_if(found, [&](const Finding& finding) { return finding.code == warning.code; });
  }
  found.insert(found.begin(), causes.begin(), causes.end());
  co_return found;
}

Task<ExpectedRun> expectedOf(const ExerciseTask& task, std::size_t number, ProgramRun run, std::stop_token stop) {
  const auto error = [&](const Phrase& why) {
    return BadInput(
        "The solution in {0} fails its own case ({1})."_t(excerpt(task.name), argumentsOf(task, number)).then(why));
  };
  if (hasFault(run)) throw error(run.findings.empty() ? Phrase() : run.findings.front().message());
  if (run.output.size() >= kMostCaptured)
    throw error("The reference prints more than the {0} MB that can be compared."_t(kMostCaptured >> 20));
  const Findings costly = co_await overBudget(task, run, stop);
  if (!costly.empty()) throw error(costly.front().message());
  ExpectedRun expected{run.output, run.exitCode.value_or(0), !run.launches().empty()};
  if (task.output.empty()) co_return expected;
  const Step* launch = launchWithOutput(run, task.output);
  if (!launch || launch->times > 1) throw error("“output” must name a pointer of a kernel that is launched once."_t);
  const Trace trace = co_await launchAgain(launch->input, launch->scene, {}, stop);
  const Buffer& output = trace.buffers[trace.output];
  expected.output.assign(output.values.get(), output.values.get() + output.bytes());
  co_return expected;
}

}  // namespace

Phrase argumentsOf(const ExerciseTask& task, std::size_t caseNumber) {
  const std::vector<std::string>& words = task.cases.at(caseNumber);
  return words.empty() ? "no arguments"_t : excerpt(join(words, " "));
}

std::string inLanguage(std::string_view code, const Lesson& lesson, const Language& language) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(code, '\n'))
    lines.push_back(withTranslatedComment(line, lesson.file.empty() ? Path(kExampleFolder) : lesson.file, language));
  return join(lines, "\n");
}

Phrase verdictOf(const ExerciseTask& task, const CheckedRun& checked) {
  if (checked.passes) return task.cases.size() == 1 ? "It passes."_t : "It passes all {0} cases."_t(task.cases.size());
  const std::size_t words = task.cases[checked.caseNumber].size();
  return words == 0 ? "It fails."_t
                    : "It fails with the {1|argument|arguments} {0}."_t(argumentsOf(task, checked.caseNumber), words);
}

Task<Trace> launchBesideSolution(std::shared_ptr<const LaunchInput> input, Scene scene, RowLengths rows,
                                 std::string expected, std::stop_token stop) {
  const Trace trace = co_await launchAgain(std::move(input), std::move(scene), std::move(rows), stop);
  if (trace.output < 0 || !trace.buffers[trace.output].values) co_return trace;
  // The student may have allocated more than is needed, and what lies there is their affair.
  Buffer right = trace.buffers[trace.output];
  auto bytes = std::make_shared<std::vector<std::uint8_t>>(right.values.get(), right.values.get() + right.bytes());
  std::memcpy(bytes->data(), expected.data(), std::min(expected.size(), bytes->size()));
  right.values = {bytes, bytes->data()};
  co_return compared(trace, "the reference"_t, right, stop);
}

Task<std::vector<ExpectedRun>> runSolution(LessonStep step, ProgramRunner runner, std::stop_token stop) {
  const ExerciseTask& task = *step.exercise();
  if (!task.code.expected.empty()) co_return task.code.expected;
  const WorkFolder folder;
  const Path file = folder.path() / pathFromUtf8(task.name);
  writeFile(file, task.code.solution);
  std::optional<Executable> solution;
  try {
    solution = co_await runner.build(file, step.scene.arch, stop);
  } catch (const BadInput& failure) {  // as a BuildError it would mark lines of the student's file
    throw BadInput("The solution in {0} does not compile."_t(excerpt(task.name)).then(failure.message()));
  }
  std::vector<ExpectedRun> all;
  for (std::size_t number = 0; number < task.cases.size(); ++number) {
    RunOptions options = optionsOfCase(step, number);
    options.onChange = [](const ProgramRun& /*soFar*/) {};
    const ProgramRun run = co_await runner.run(*solution, options, stop);
    all.push_back(co_await expectedOf(task, number, withForbiddenAsFaults(run, task), stop));
  }
  co_return all;
}

Task<CheckedRun> checkExercise(LessonStep step, Executable student, ProgramRunner runner,
                               std::function<void(const ProgramRun&)> onChange, std::stop_token stop) {
  const ExerciseTask& task = *step.exercise();
  std::vector<CheckedRun> runs;
  while (runs.size() < task.cases.size() && (runs.empty() || !hasFault(runs.back().run))) {
    RunOptions options = optionsOfCase(step, runs.size());
    options.onChange = onChange;
    ProgramRun run = co_await runner.run(student, options, stop);
    CheckedRun& checked = runs.emplace_back(CheckedRun{runs.size(), withForbiddenAsFaults(std::move(run), task)});
    if (const Step* launch = launchWithOutput(checked.run, task.output)) checked.outputLaunch = launch->launch;
  }
  if (hasFault(runs.front().run)) co_return runs.front();
  const std::vector<ExpectedRun> expected = co_await runSolution(step, runner, stop);
  for (CheckedRun& checked : runs) {
    checked.expected = expected;
    if (hasFault(checked.run)) co_return checked;
    const Findings found = co_await objections(step, expected[checked.caseNumber], checked, stop);
    if (found.empty()) continue;
    const auto isObjectedTo = [&](const Finding& one) {
      return std::ranges::count(found, one.code, &Finding::code) > 0;
    };
    std::erase_if(checked.run.hints, isObjectedTo);
    std::erase_if(checked.run.findings, isObjectedTo);
    checked.run.findings.insert(checked.run.findings.begin(), found.begin(), found.end());
    co_return checked;
  }
  runs.front().passes = true;
  co_return runs.front();
}

}  // namespace gridlens
