#include "app/checks/fix.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace gridlens {
namespace {

using Change = void (*)(Scene&);

void useLegalBlock(Scene& scene) {
  if (!refusalOf(scene)) return;
  const bool veryTall = scene.height > 16 * kMostGridYZ && scene.coords != Coords::flat;
  const bool line = scene.coords == Coords::flat || scene.height == 1;
  scene.block = veryTall ? Dim3{1, 1024, 1} : line ? Dim3{256, 1, 1} : Dim3{16, 16, 1};
}

// In order of preference.
constexpr Change kChanges[] = {
    [](Scene& scene) { scene.guard = Guard::both; },
    [](Scene& scene) { scene.index = scene.rightIndex(); },
    [](Scene& scene) { scene.setGrid(GridRule::ceil); },
    [](Scene& scene) { scene.coords = Coords::xy; },
    [](Scene& scene) { scene.block.z = scene.gridByHand.z = 1; },
    useLegalBlock,
};
constexpr unsigned kFirstChange = 1U << (std::size(kChanges) - 1);

// Bit sets of changes, the first change in the highest bit: smaller sets first, then those with earlier changes.
std::vector<unsigned> combinations() {
  std::vector<unsigned> sets(kFirstChange * 2 - 1);
  std::iota(sets.rbegin(), sets.rend(), 1);
  std::ranges::stable_sort(sets, {}, [](unsigned set) { return std::popcount(set); });
  return sets;
}

// Nothing if one of the changes changes nothing, for then a smaller set has been tried.
std::optional<Scene> changed(Scene scene, unsigned set) {
  for (std::size_t i = 0; i < std::size(kChanges); ++i) {
    if ((set & kFirstChange >> i) == 0) continue;
    const Scene before = scene;
    kChanges[i](scene);
    if (scene == before) return std::nullopt;
  }
  return scene;
}

// Saves launches that cannot be clean: outside a loop, a thread writes one pixel at most.
bool hasTooFewThreads(const Scene& scene) {
  return scene.coords != Coords::stride && volume(scene.grid()) < ceilDivide(scene.pixels(), volume(scene.block));
}

}  // namespace

std::vector<Scene> lessonFixes(const Scene& scene) {
  std::vector<Scene> candidates;
  for (const unsigned set : combinations()) {
    const std::optional<Scene> candidate = changed(scene, set);
    if (candidate && !refusalOf(*candidate) && !hasTooFewThreads(*candidate)) candidates.push_back(*candidate);
  }
  return candidates;
}

}  // namespace gridlens
