#include "app/checks/kernel/speed_hints.h"
#include "app/course/checker.h"
#include "app/course/quantities.h"
#include "app/model/cost/gpu_file.h"

namespace gridlens {
namespace {

bool differ(LessonControl control, const Scene& one, const Scene& other) {
  switch (control) {
    case LessonControl::size: return one.width != other.width || one.height != other.height;
    case LessonControl::input: return one.input != other.input;
    case LessonControl::pitch: return one.pitch() - one.width != other.pitch() - other.width;
    case LessonControl::block: return one.block != other.block;
    case LessonControl::grid: return one.gridRule != other.gridRule || one.gridByHand != other.gridByHand;
    case LessonControl::coords: return one.coords != other.coords;
    case LessonControl::guard: return one.guard != other.guard;
    case LessonControl::index: return one.index != other.index;
    case LessonControl::threshold: return one.threshold != other.threshold;
    case LessonControl::step: break;
  }
  return false;
}

Phrase shortOfGoal(Goal goal, const Trace& trace, const Analysis& analysis) {
  const Scene& scene = trace.scene;
  const std::string size = sizeText(scene.shape());
  if (goal == Goal::clean || goal == Goal::correct) {
    if (goal == Goal::clean ? analysis.findings.empty() : analysis.clean()) return {};
    return "{0}."_t(analysis.findings.front().what).then(analysis.findings.front().why);
  }
  if (trace.refusal) return "CUDA refuses this launch, so the kernel has not run at all."_t;
  if (analysis.clean() && trace.kernel) return "This launch has no fault."_t;
  if (analysis.clean())
    return "On {0} with blocks of {1}, every pixel is still written once."_t(size, sizeText(scene.block));
  if (goal == Goal::fail && analysis.passes())
    return "On {0} the launch is faulty, but the picture is still right."_t(size);
  return {};
}

// The message of a finding or hint with this code; empty if there is none.
using MessageOf = std::function<Phrase(FindingCode)>;

Phrase wrongFindings(const MakeTask& task, const MessageOf& messageOf) {
  for (const FindingCode code : task.without) {
    if (Phrase message = messageOf(code); !message.empty()) return message;
  }
  for (const FindingCode code : task.with) {
    if (messageOf(code).empty()) return "gridlens does not report {0} yet."_t(nameOf(code));
  }
  return {};
}

// `valueOf` gives nothing for a quantity that the launch lacks, which only a kernel of the user's is blamed for.
Phrase outsideLimits(const MakeTask& task, const std::function<Quantity::Value(const Quantity&)>& valueOf,
                     bool isKernel) {
  for (const auto& [quantity, most] : task.upperLimits) {
    const Quantity::Value value = valueOf(*quantity);
    if (!value && isKernel) return "This launch has no value for “{0}”."_t(quantity->label);
    if (value > most) return "Nearly: “{0}” is {1}, and {2} is enough."_t(quantity->label, value.value_or(0), most);
  }
  for (const auto& [quantity, least] : task.lowerLimits) {
    const Count value = valueOf(*quantity).value_or(0);
    if (value < least) return "“{0}” is {1}, and the goal is at least {2}."_t(quantity->label, value, least);
  }
  return {};
}

KernelChoice withoutOfferedChanges(const LessonStep& step, KernelChoice kernel) {
  for (const ArgumentSlider& slider : step.sliders) kernel.arguments.erase(slider.name);
  kernel.compile = withoutPicks(step.choices, kernel.compile);
  return kernel;
}

// The name of the first control that the step does not offer but that was used to make `scene`.
std::optional<std::string> forbiddenChange(const LessonStep& step, const Scene& scene) {
  for (const LessonControl control : allOf<LessonControl>()) {
    // A launch shape that the step leaves to be guessed is written into the scene by the first use of any control.
    if (step.scene.kernel().blockIsOpen && (control == LessonControl::block || control == LessonControl::grid))
      continue;
    if (!step.offers(control) && differ(control, step.scene, scene)) return nameOf(control);
  }
  const KernelChoice given = withoutOfferedChanges(step, step.scene.kernel());
  const KernelChoice made = withoutOfferedChanges(step, scene.kernel());
  if (given.arguments != made.arguments) return "arg";
  if (step.scene.checks.allowed != scene.checks.allowed) return "allow";
  if (step.scene.gpu != scene.gpu && loadGpu(step.scene.gpu)->name != loadGpu(scene.gpu)->name) return "gpu";
  if (given.file != made.file || given.compile != made.compile) return "kernel";
  return std::nullopt;
}

}  // namespace

Feedback checkLaunch(const LessonStep& step, const MakeTask& task, const Trace& trace, const Analysis& analysis,
                     const OccupancyBasis* shown) {
  if (const std::optional<std::string> control = forbiddenChange(step, trace.scene)) {
    return {false, "You changed “{0}”, which this step keeps fixed."_t(*control)};
  }
  const auto messageOf = [&](FindingCode code) {
    const std::vector<Finding> list = usualSeverity(code) == Severity::hint ? wasteIn(trace) : analysis.findings;
    const auto found = std::ranges::find(list, code, &Finding::code);
    return found == list.end() ? Phrase() : found->message();
  };
  Phrase hint = shortOfGoal(task.goal, trace, analysis);
  if (hint.empty()) hint = wrongFindings(task, messageOf);
  const auto valueOf = [&](const Quantity& quantity) { return quantity.value({trace, analysis, {}, shown}); };
  if (hint.empty()) hint = outsideLimits(task, valueOf, trace.kernel != nullptr);
  return {hint.empty(), hint};
}

Feedback checkRun(const MakeTask& task, const StoredRun& run, const Language& language) {
  const auto messageOf = [&](FindingCode code) {
    const auto found = std::ranges::find(run.findings, code, &StoredFinding::code);
    return found == run.findings.end() ? Phrase() : Phrase(found->message.in(language));
  };
  const bool wantsFault = task.goal == Goal::faulty || task.goal == Goal::fail;
  const bool objects = task.goal == Goal::clean ? run.worst() != Severity::hint : run.worst() == Severity::fault;
  if (objects != wantsFault)
    return {false, wantsFault ? "This run has no fault."_t : messageOf(run.findings.front().code)};
  Phrase hint = wrongFindings(task, messageOf);
  const auto valueOf = [&](const Quantity& quantity) {
    return quantity.name == "microseconds" ? Quantity::Value(run.microseconds()) : std::nullopt;
  };
  if (hint.empty()) hint = outsideLimits(task, valueOf, true);
  return {hint.empty(), hint};
}

}  // namespace gridlens
