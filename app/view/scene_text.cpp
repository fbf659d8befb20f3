#include "app/view/scene_text.h"

#include <fmt/format.h>

#include <functional>

#include "app/base/text.h"

namespace gridlens {
namespace {

Phrase joined(const Phrase& list, const Phrase& next) {
  return list.empty() ? next : next.empty() ? list : "{0} · {1}"_t(list, next);
}

// What gives the grid away no more than the question does.
Phrase gridRuleOf(const Trace& trace) {
  if (trace.scene.gridRule == GridRule::byHand) return {};
  return trace.scene.gridRule == GridRule::ceil ? "grid rounded up"_t : "grid rounded down"_t;
}

// "(9 / 4, 5 / 2)": how the grid follows from its rule. Empty where it does not, as when a thread takes several
// elements.
std::string gridFormula(const Trace& trace) {
  const Scene& scene = trace.scene;
  if (scene.gridRule == GridRule::byHand) return {};
  const bool flat =
      trace.kernel ? dimensionsOf(trace.grid) == 1 && dimensionsOf(trace.block) == 1 : scene.coords == Coords::flat;
  const std::array lengths{flat ? scene.pixels() : scene.width, scene.height, scene.depth};
  const std::array<Count, 3> threads{flat ? trace.threadsPerBlock() : trace.block.x, trace.block.y, trace.block.z};
  const std::array<Count, 3> blocks{trace.grid.x, trace.grid.y, trace.grid.z};
  std::vector<std::string> axes;
  for (int axis = 0; axis < (flat ? 1 : axisCount(scene)); ++axis) {
    const Count added = scene.gridRule == GridRule::ceil ? threads.at(axis) - 1 : 0;
    if ((lengths.at(axis) + added) / threads.at(axis) != blocks.at(axis)) return {};
    axes.push_back(added == 0 ? fmt::format("{}/{}", lengths.at(axis), threads.at(axis))
                              : fmt::format("({}+{})/{}", lengths.at(axis), added, threads.at(axis)));
  }
  return axes.size() == 1 ? axes.front() : "(" + join(axes, ", ") + ")";
}

// The size, grid and block: those that `other` does not share, or those that it does.
Phrase launchFacts(const Trace& own, const Trace& other, bool differing, bool hidesGrid) {
  const BufferShape shape = own.shape();
  Phrase list;
  if (own.shownBuffer() && (sizeText(shape) != sizeText(other.shape())) == differing) {
    list = shape.depth > 1     ? "volume {0}"_t(sizeText(shape))
           : own.hasPixels()   ? "image {0}"_t(sizeText(shape))
           : shape.height == 1 ? "{0} {0|element|elements}"_t(grouped(shape.width))
                               : "size {0}"_t(sizeText(shape));
  }
  const bool isLine = shape.rows() == 1 && dimensionsOf(own.grid) == 1 && dimensionsOf(own.block) == 1;
  const auto text = [&](Dim3 size) { return isLine ? std::to_string(size.x) : sizeText(size); };
  const std::string formula = differing && own.scene.gridRule != other.scene.gridRule ? gridFormula(own) : "";
  if ((own.grid != other.grid) == differing) {
    list = joined(list, hidesGrid         ? gridRuleOf(own)
                        : formula.empty() ? "grid {0}"_t(text(own.grid))
                                          : "{0}: {1} = {2}"_t(gridRuleOf(own), formula, text(own.grid)));
  }
  if ((own.block != other.block) == differing) list = joined(list, "block {0}"_t(text(own.block)));
  return list;
}

Phrase coordinatesText(const Scene& scene) {
  const std::string first = coordinateName(scene, 0) + " = " + coordinateExpression(scene, 0);
  const bool hasTwin =
      axisCount(scene) > 1 && replaceAll(coordinateExpression(scene, 0), ".x", ".y") == coordinateExpression(scene, 1);
  return hasTwin ? "{0}, y likewise"_t(first) : first;
}

// The choices of `own` that `other` does not share; with `alike`, only those that this one does.
Phrase kernelDifferences(const Scene& own, const Scene& other, const Scene* alike = nullptr) {
  Phrase list;
  const auto add = [&](auto choice, const Phrase& text) {
    const auto shares = [&](const Scene& scene) { return std::invoke(choice, scene) == std::invoke(choice, own); };
    if (!shares(other) && (!alike || shares(*alike))) list = joined(list, text);
  };
  if (!own.isLesson()) {
    add(&Scene::codeFile, excerpt(utf8(own.codeFile().filename())));
    add(&Scene::entry, excerpt(own.entry()));
    return list;
  }
  add(&Scene::chosenPitch, "pitch {0}"_t(own.pitch()));
  add(&Scene::coords, own.coords == Coords::stride ? "grid-stride loops"_t : coordinatesText(own));
  add(&Scene::guard, own.guard == Guard::none ? "no guard"_t
                     : own.isArray()          ? "if (" + guardExpression(own) + ")"
                                              : Phrase("if (" + guardExpression(own) + ") return;"));
  add(&Scene::index, "index = " + indexExpression(own));
  add(&Scene::threshold, "threshold {0}"_t(own.threshold));
  return list;
}

}  // namespace

Phrase differences(const Trace& own, const Trace& other, bool hidesGrid) {
  Phrase list = joined(launchFacts(own, other, true, hidesGrid), kernelDifferences(own.scene, other.scene));
  if (own.scene.input != other.scene.input) list = joined(list, "another input"_t);
  return own.scene.engine != other.scene.engine ? joined(list, "engine {0}"_t(nameOf(own.scene.engine))) : list;
}

Phrase launchCaption(const Trace& trace, bool hidesGrid) {
  return joined(launchFacts(trace, trace, false, hidesGrid), kernelDifferences(trace.scene, {}));
}

Phrase sharedCaption(const Trace& own, const Trace& other, bool hidesGrid) {
  return joined(launchFacts(own, other, false, hidesGrid), kernelDifferences(own.scene, {}, &other.scene));
}

Phrase shortVerdict(const LaunchResult& result) {
  const Analysis& analysis = result.analysis;
  Phrase what = analysis.findings.empty() ? cleanVerdict(result.trace, analysis) : analysis.findings.front().what;
  if (!analysis.comparesValues) return what;
  return joined(!analysis.passes() ? Phrase("FAIL") : analysis.clean() ? Phrase("PASS") : "PASS only by luck"_t, what);
}

Phrase engineName(const Provenance& provenance) {
  return provenance.onGpu ? "run with CUDA on {0}"_t(provenance.device) : "run on the CPU"_t;
}

Color toneOf(const Palette& palette, const Analysis& analysis) {
  return analysis.findings.empty() ? palette.good : analysis.clean() ? palette.warning : palette.bad;
}

}  // namespace gridlens
