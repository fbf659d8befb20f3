#include "app/course/sweep.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr Count kMostSizes = Count{1} << 16;
// Threads and buffer elements over all launches: some ten seconds on a laptop.
constexpr Count kMostWork = Count{1} << 30;

std::vector<Scene> scenesToTry(const Scene& scene, Point largest) {
  if (largest.x < 1 || largest.y < 1) throw BadInput("The size must be at least 1x1."_t);
  const std::string range = sizeText(largest.x, largest.y);
  if (largest.x > kMostSizes / largest.y) {
    throw BadInput("A sweep up to {0} has more than {1} sizes. Use a smaller range."_t(range, grouped(kMostSizes)));
  }
  std::vector<Scene> scenes;
  Count work = 0;
  for (Count height = 1; height <= largest.y; ++height) {
    for (Count width = 1; width <= largest.x; ++width) {
      const Scene& sized = scenes.emplace_back(resized(scene, {width, height}));
      validate(sized);
      work += sized.elements() + (refusalOf(sized) ? 0 : volume(sized.grid()) * volume(sized.block));
      if (work > kMostWork) {
        throw BadInput("A sweep of this launch up to {0} would take too long. Use a smaller range or grid."_t(range));
      }
    }
  }
  return scenes;
}

}  // namespace

Count Sweep::count(SizeVerdict verdict) const { return std::ranges::count(verdicts, verdict); }

std::optional<Point> Sweep::first(SizeVerdict atLeast) const {
  const auto found = std::ranges::find_if(verdicts, [&](SizeVerdict verdict) { return verdict >= atLeast; });
  if (found == verdicts.end()) return std::nullopt;
  const Count position = found - verdicts.begin();
  return Point{position % width + 1, position / width + 1};
}

Scene resized(Scene scene, Point size) {
  if (scene.chosenPitch) *scene.chosenPitch += size.x - scene.width;
  scene.width = size.x;
  scene.height = size.y;
  return scene;
}

Task<Sweep> sweepSizes(Scene scene, Point largest, Launcher launch) {
  Sweep sweep{largest.x, largest.y, {}, {}};
  for (const Scene& sized : scenesToTry(scene, largest)) {
    co_yield TaskProgress{"Trying sizes…"_t,
                          static_cast<double>(sweep.verdicts.size()) / static_cast<double>(largest.x * largest.y)};
    const Trace trace = launch(sized).finish();
    const Analysis analysis = analyse(trace);
    // A size with a fault stays on the CPU, and then the sweep is not the GPU's.
    if (sweep.verdicts.empty() || !trace.provenance.onGpu) sweep.provenance = trace.provenance;
    sweep.verdicts.push_back(analysis.clean()    ? SizeVerdict::clean
                             : analysis.passes() ? SizeVerdict::lucky
                                                 : SizeVerdict::fails);
  }
  co_return sweep;
}

}  // namespace gridlens
