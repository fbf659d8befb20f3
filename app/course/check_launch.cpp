#include "app/course/checker.h"
#include "app/course/quantities.h"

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
  if (analysis.clean())
    return "On {0} with blocks of {1}, every pixel is still written once."_t(size, sizeText(scene.block));
  if (goal == Goal::fail && analysis.passes())
    return "On {0} the launch is faulty, but the picture is still right."_t(size);
  return {};
}

}  // namespace

std::optional<LessonControl> forbiddenChange(const LessonStep& step, const Scene& scene) {
  for (const LessonControl control : allOf<LessonControl>()) {
    // A launch shape that the step leaves to be guessed is written into the scene by the first use of any control.
    if (step.scene.kernel.blockIsOpen && (control == LessonControl::block || control == LessonControl::grid)) continue;
    if (!step.offers(control) && differ(control, step.scene, scene)) return control;
  }
  return std::nullopt;
}

Feedback checkLaunch(const LessonStep& step, const MakeTask& task, const Trace& trace, const Analysis& analysis) {
  if (const std::optional<LessonControl> control = forbiddenChange(step, trace.scene)) {
    return {false, "You changed “{0}”, which this step keeps fixed."_t(nameOf(*control))};
  }
  if (const Phrase hint = shortOfGoal(task.goal, trace, analysis); !hint.empty()) return {false, hint};
  for (const auto& [quantity, most] : task.upperLimits) {
    const Count value = quantity->value({trace, analysis, {}}).value_or(0);
    if (value > most) return {false, "Nearly: “{0}” is {1}, and {2} is enough."_t(quantity->label, value, most)};
  }
  return {true, {}};
}

}  // namespace gridlens
