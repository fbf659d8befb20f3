#include <algorithm>

#include "app/checks/fix.h"

namespace gridlens {

std::vector<Scene> launchFixes(const Scene& scene, const Analysis& analysis) {
  const auto has = [&](FindingCode code) { return std::ranges::count(analysis.findings, code, &Finding::code) > 0; };
  const Part blamed = analysis.findings.front().blames;
  std::vector<Scene> candidates;
  if (has(FindingCode::stepLimit) || has(FindingCode::timeLimit)) return {};
  const FindingCode worst = analysis.findings.front().code;
  if (worst == FindingCode::needsOptIn || worst == FindingCode::unfilledConstant || worst == FindingCode::gpuDiffers)
    return {};
  if (blamed != Part::grid && blamed != Part::block && blamed != Part::other) return {};
  // Nobody meant a block of less than a warp.
  if (has(FindingCode::launchRefused) && scene.gridRule == GridRule::byHand && volume(scene.gridByHand) >= kWarpSize) {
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
    // A person would give one row of data a row of threads.
    const Dim3 square{16, 16, 1};
    const Dim3 row{256, 1, 1};
    for (const Dim3 block : scene.height == 1 ? std::array{row, square} : std::array{square, row}) {
      candidates.emplace_back(scene).block = block;
      candidates.back().setGrid(GridRule::ceil);
    }
  }
  return candidates;
}

}  // namespace gridlens
