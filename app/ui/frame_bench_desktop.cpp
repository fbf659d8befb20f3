#include <chrono>
#include <cmath>

#include "app/base/error.h"
#include "app/ui/open_window.h"
#include "app/ui/toolkit/gl.h"
#include "app/ui/window.h"

namespace gridlens {
namespace {

constexpr int kWarmUpFrames = 8;
constexpr int kTimedFrames = 41;

double medianFrame(Window& window, const std::function<void(int)>& beforeFrame) {
  std::vector<double> times;
  for (int frame = -kWarmUpFrames; frame < kTimedFrames; ++frame) {
    beforeFrame(frame + kWarmUpFrames);
    const auto start = std::chrono::steady_clock::now();
    window.frame();
    gl::Finish();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    if (frame >= 0) times.push_back(took.count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

std::vector<FrameTimes> measureFrames(const std::vector<Scene>& scenes) {
  Window window({Scene(), "en", {}}, Vec2(1600, 900), false);
  Workspace& work = window.work;
  work.settings = {};
  std::vector<FrameTimes> results;
  for (const Scene& scene : scenes) {
    work.edit(scene);
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      window.frame();
    } while (!work.document.launches.upToDate() || work.document.launches.searchingFix());
    if (!work.document.launches.failure.empty()) throw Error(work.document.launches.failure);
    const double hovering = medianFrame(window, [&](int frame) {
      work.selection.hoveredThisFrame =
          Target::cell({Count{frame} * 97 % scene.width, Count{frame} * 31 % scene.height});
    });
    const double panning = medianFrame(window, [&](int frame) {
      work.layout.plots["coverage"].camera = {1.5, Vec2(0.5, 0.5) + Vec2(std::cos(frame), std::sin(frame)) * 0.1};
    });
    work.layout.plots["coverage"].camera = {};
    results.push_back({hovering, panning});
  }
  return results;
}

}  // namespace gridlens
