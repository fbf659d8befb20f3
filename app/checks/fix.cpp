#include "app/checks/fix.h"

#include "app/base/parallel.h"

namespace gridlens {
namespace {

Fix describeFix(const Scene& from, const Scene& to, Dim3 grid) {
  Fix fix{to, {}, {}};
  const auto add = [&](bool changed, const char* flag, const std::string& value, const Phrase& sentence) {
    if (!changed) return;
    fix.arguments.insert(fix.arguments.end(), {flag, value});
    fix.description = fix.description.then(sentence);
  };
  const bool rounded = to.gridRule == GridRule::ceil;
  add(to.guard != from.guard, "--guard", nameOf(to.guard),
      (to.isArray() ? "Write only if {0}."_t : "Return when {0}."_t)(guardExpression(to)));
  add(to.index != from.index, "--index", nameOf(to.index), "Use index = {0}."_t(indexExpression(to)));
  add(to.gridRule != from.gridRule || to.gridByHand != from.gridByHand, "--grid", rounded ? "ceil" : sizeText(grid),
      (rounded ? "Round the grid up, to {0}."_t : "Use a grid of {0}."_t)(sizeText(grid)));
  const std::array useCoords{"Use i = {0}."_t, "Use x = {0}, and y alike."_t, "Use x = {0}, and y and z alike."_t};
  add(to.coords != from.coords, "--coords", nameOf(to.coords),
      useCoords.at(axisCount(to) - 1)(coordinateExpression(to, 0)));
  add(to.block != from.block, "--block", sizeText(to.block), "Use blocks of {0}."_t(sizeText(to.block)));
  return fix;
}

}  // namespace

Task<std::optional<Fix>> findFix(Scene scene, Analysis analysis, Launcher launch, std::stop_token stop) {
  if (analysis.findings.empty()) co_return std::nullopt;
  const std::vector<Scene> candidates = !scene.isLesson() ? launchFixes(scene, analysis) : lessonFixes(scene);
  for (const Scene& candidate : candidates) {
    throwIfStopped(stop);
    try {
      Task<Trace> launching = launch(candidate);
      for (bool running = true; running; running = launching.advance()) {
        const TaskProgress progress{"Trying a fix…"_t, launching.progress().done};
        co_yield progress;
      }
      const Trace trace = launching.take();
      const Analysis tried = analyse(trace, stop);
      if (analysis.clean() ? tried.findings.empty() : tried.clean())
        co_return describeFix(scene, candidate, trace.grid);
    } catch (const Error&) {
      continue;  // too large to run, or the GPU fails at it, so it cannot be offered
    }
  }
  co_return std::nullopt;
}

}  // namespace gridlens
