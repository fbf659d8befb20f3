#include "app/model/fix.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "app/base/parallel.h"
#include "app/model/kernel/findings.h"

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

Fix describeFix(const Scene& from, const Scene& to) {
  Fix fix{to, {}, {}};
  const auto add = [&](const char* flag, const std::string& value, const Phrase& sentence) {
    fix.arguments.insert(fix.arguments.end(), {flag, value});
    fix.description = fix.description.then(sentence);
  };
  if (to.guard != from.guard) {
    add("--guard", nameOf(to.guard), "Return when {0}."_t(guardExpression(to.guard, to.coords)));
  }
  if (to.index != from.index) add("--index", nameOf(to.index), "Use index = {0}."_t(indexExpression(to.index)));
  if (to.gridRule != from.gridRule) {
    add("--grid", "ceil", "Round the grid up, to {0}."_t(sizeText(to.grid())));
  } else if (to.gridByHand != from.gridByHand) {
    add("--grid", sizeText(to.gridByHand), "Use a grid of {0}."_t(sizeText(to.gridByHand)));
  }
  if (to.coords != from.coords) {
    add("--coords", nameOf(to.coords), "Use x = {0}, and y alike."_t(xExpression(to.coords)));
  }
  if (to.block != from.block) add("--block", sizeText(to.block), "Use blocks of {0}."_t(sizeText(to.block)));
  return fix;
}

}  // namespace

std::optional<Fix> findFix(const Scene& scene, const Analysis& analysis, const Launcher& launch,
                           const std::stop_token& stop) {
  if (analysis.findings.empty()) return std::nullopt;
  if (scene.kernel.chosen()) return findKernelFix(scene, analysis, launch, stop);
  for (const unsigned set : combinations()) {
    throwIfStopped(stop);
    const std::optional<Scene> candidate = changed(scene, set);
    if (!candidate || refusalOf(*candidate) || hasTooFewThreads(*candidate)) continue;
    try {
      const Analysis outcome = analyse(launch(*candidate), stop);
      if (analysis.clean() ? outcome.findings.empty() : outcome.clean()) return describeFix(scene, *candidate);
    } catch (const BadInput&) {
      continue;  // this combination is too large to run, so it cannot be offered
    }
  }
  return std::nullopt;
}

}  // namespace gridlens
