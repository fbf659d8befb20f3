#include <algorithm>

#include "app/base/parallel.h"
#include "app/model/kernel/findings.h"

namespace gridlens {
namespace {

// Only the launch can be changed, not the user's code.
std::vector<Scene> candidatesFor(const Scene& scene, const Analysis& analysis) {
  const auto has = [&](FindingCode code) { return std::ranges::count(analysis.findings, code, &Finding::code) > 0; };
  const Part blamed = analysis.findings.front().blames;
  std::vector<Scene> candidates;
  if (has(FindingCode::stepLimit) || (blamed != Part::grid && blamed != Part::block && blamed != Part::other))
    return {};
  if (has(FindingCode::launchRefused) && scene.gridRule == GridRule::byHand && volume(scene.gridByHand) > 0) {
    Scene& swapped = candidates.emplace_back(scene);
    std::swap(swapped.block, swapped.gridByHand);
  }
  if (scene.gridRule != GridRule::ceil) candidates.emplace_back(scene).setGrid(GridRule::ceil);
  if (has(FindingCode::missed) && scene.height > 1) {
    // For a kernel whose x runs down the rows.
    const auto blocks = [](Count length, Count perBlock) {
      return static_cast<std::uint32_t>(ceilDivide(length, perBlock));
    };
    candidates.emplace_back(scene).setGrid(
        GridRule::byHand, {blocks(scene.height, scene.block.x), blocks(scene.width, scene.block.y), 1});
  }
  if (blamed == Part::block) {
    for (const Dim3 block : {Dim3{16, 16, 1}, Dim3{256, 1, 1}}) {
      candidates.emplace_back(scene).block = block;
      candidates.back().setGrid(GridRule::ceil);
    }
  }
  return candidates;
}

Fix describe(const Scene& from, const Scene& to, Dim3 grid) {
  Fix fix{to, {}, {}};
  if (to.block != from.block) {
    fix.arguments = {"--block", sizeText(to.block)};
    fix.description = "Use blocks of {0}."_t(sizeText(to.block));
  }
  const bool rounded = to.gridRule == GridRule::ceil;
  if (rounded && from.gridRule == GridRule::ceil) return fix;
  fix.arguments.insert(fix.arguments.end(), {"--grid", rounded ? "ceil" : sizeText(grid)});
  fix.description =
      fix.description.then((rounded ? "Round the grid up, to {0}."_t : "Use a grid of {0}."_t)(sizeText(grid)));
  return fix;
}

}  // namespace

std::optional<Fix> findKernelFix(const Scene& scene, const Analysis& analysis, const Launcher& launch,
                                 const std::stop_token& stop) {
  for (const Scene& candidate : candidatesFor(scene, analysis)) {
    throwIfStopped(stop);
    try {
      const Trace trace = launch(candidate);
      if (analyseKernel(trace).clean()) return describe(scene, candidate, trace.grid);
    } catch (const BadInput&) {
      continue;  // too large to run, so it cannot be offered
    }
  }
  return std::nullopt;
}

}  // namespace gridlens
