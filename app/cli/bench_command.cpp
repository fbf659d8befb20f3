#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

#include "app/base/files.h"
#include "app/base/interrupt.h"
#include "app/cli/bench_loops.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/engine/baseline.h"
#include "app/engine/benchmarks.h"
#include "app/figure/figure.h"
#include "app/io/kernel_options.h"
#include "app/io/scene_options.h"
#include "app/model/cost/gpu_file.h"
#include "app/sources/engines.h"
#include "app/ui/open_window.h"

namespace gridlens {
namespace {

constexpr int kWarmUps = 2;
constexpr int kRuns = 15;
constexpr int kLongRuns = 3;

using Lines = std::vector<Phrase>;

double medianMs(const std::function<void()>& work, int warmUps = kWarmUps, int runs = kRuns) {
  std::vector<double> times;
  for (int run = -warmUps; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    if (run >= 0) times.push_back(taken.count());
  }
  std::ranges::sort(times);
  return times[runs / 2];
}

Scene sceneOf(Count width, Count height) {
  Scene scene;
  scene.width = width;
  scene.height = height;
  scene.block = {16, 16, 1};
  return scene;
}

Count threadsOf(const Scene& scene) { return volume(scene.grid()) * volume(scene.block); }
std::string nameOf(const Scene& scene) { return fmt::format("  {:<9}", sizeText(scene.width, scene.height)); }
std::string figure(double value) { return fmt::format("{:.2f}", value); }
Count megabytes(Count bytes) { return ceilDivide(bytes, 1'000'000); }

double launchMs(Engines& engines, Scene scene, EngineChoice engine) {
  scene.engine = engine;
  return medianMs([&] {
    ++scene.threshold;
    if (!analyse(engines.launch(scene)).passes()) throw EngineFailure("The benchmark's launch gave a wrong result."_t);
  });
}

double memcpyMs(const Scene& scene) {
  const std::vector<char> from(threadsOf(scene) * sizeof(Record), 1);
  std::vector<char> to(from.size());
  // Called through a volatile pointer, so that the compiler cannot drop a copy that nobody reads.
  void* (*volatile copy)(void*, const void*, std::size_t) = std::memcpy;
  return medianMs([&] { copy(to.data(), from.data(), from.size()); });
}

Lines cpuLines(const std::vector<Scene>& scenes) {
  Engines engines;
  // The launches go first, so that the baseline's buffers do not count in the peak.
  std::vector<double> times(scenes.size());
  std::ranges::transform(scenes, times.begin(),
                         [&](const Scene& scene) { return launchMs(engines, scene, EngineChoice::cpu); });
  const std::optional<Count> peak = peakMemoryBytes();

  Lines lines{makeCpuEngine()->provenance().device};
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const double baseline = memcpyMs(scenes[i]);
    lines.push_back("{0} {1} ms; one memcpy of 24 bytes a thread {2} ms; ratio {3}"_t(
        nameOf(scenes[i]), figure(times[i]), figure(baseline), figure(times[i] / baseline)));
  }
  if (peak) lines.push_back("{0} peak memory {1} MB"_t(nameOf(scenes.back()), megabytes(*peak)));
  return lines;
}

Lines cudaLines(const std::vector<Scene>& scenes) {
  Lines lines{makeCudaEngine()->provenance().device};
  Engines engines;
  for (const Scene& scene : scenes) {
    lines.push_back("{0} {1} ms; a bare kernel and the copy of its output {2} ms"_t(
        nameOf(scene), figure(launchMs(engines, scene, EngineChoice::cuda)), figure(medianMs(makeGpuBaseline(scene)))));
  }
  return lines;
}

// The threshold kernel as a user's file. The first launch, which compiles it, is a warm-up.
Lines ownKernelLines(const std::vector<Scene>& scenes) {
  Scene scene = scenes.front();
  scene.source = exampleScene("threshold").source;
  Engines engines;
  const double time = launchMs(engines, scene, EngineChoice::cpu);
  return {"the threshold kernel from a .cu file, without its compile"_t,
          "{0} cpu {1} ms; ratio to the memcpy {2}"_t(nameOf(scene), figure(time), figure(time / memcpyMs(scene)))};
}

struct CaseTimes {
  double checkedMs;
  double boundsOnlyMs;
  double loopMs;
};

Scene speedScene(const std::string& entry, Count width, Count height, const std::string& block) {
  const std::vector<Option> options{{"kernel", std::string(kExampleFolder) + "/speed.cu"},
                                    {"entry", entry},
                                    {"size", sizeText(width, height)},
                                    {"block", block}};
  return applyOptions({}, options);
}

CaseTimes timeCase(const SpeedCase& speed) {
  Scene scene = speedScene(speed.entry, speed.width, speed.height, speed.block);
  Engines engines;
  Trace trace;
  const auto kernelMs = [&](bool checksAll) {
    scene.checks.all = checksAll;
    std::array<double, kLongRuns> times{};
    for (double& time : times) {
      trace = {};  // or its results would be used again
      trace = engines.launch(scene, interruption());
      time = trace.kernel->seconds * 1000 + medianMs([&] { analyse(trace); }, 0, 1);
    }
    std::ranges::sort(times);
    return times[kLongRuns / 2];
  };
  const double boundsOnlyMs = kernelMs(false);
  const double checkedMs = kernelMs(true);

  const Buffer& launched = trace.buffers[trace.output];
  std::vector<std::uint8_t> looped(launched.bytes());
  const auto loop = [&] {
    speed.loop(trace.buffers.front().values.get(), trace.buffers[trace.buffers.size() / 2].values.get(), looped.data());
  };
  loop();
  if (!analyse(trace).clean() || !std::equal(looped.begin(), looped.end(), launched.values.get())) {
    throw EngineFailure("The benchmark's launch gave a wrong result."_t);
  }
  return {checkedMs, boundsOnlyMs, medianMs(loop, 0, kLongRuns)};
}

Lines speedLines(const std::vector<Scene>& /*scenes*/) {
  Lines lines{"kernels on all cores, beside plain loops on one core; the median of {0} runs"_t(kLongRuns)};
  double checked = 1;
  double boundsOnly = 1;
  for (const SpeedCase& speed : speedCases()) {
    const auto [checkedMs, boundsOnlyMs, loopMs] = timeCase(speed);
    checked *= checkedMs / loopMs;
    boundsOnly *= boundsOnlyMs / loopMs;
    lines.push_back("{0} the loop {1} ms; every check {2} ms, ratio {3}; --check none {4} ms, ratio {5}"_t(
        fmt::format("  {:<10} {:<10}", speed.entry, sizeText(speed.width, speed.height)), figure(loopMs),
        figure(checkedMs), figure(checkedMs / loopMs), figure(boundsOnlyMs), figure(boundsOnlyMs / loopMs)));
  }
  const auto mean = [](double product) {
    return figure(std::pow(product, 1.0 / static_cast<double>(speedCases().size())));
  };
  lines.push_back("{0} geometric mean: every check {1}; --check none {2}"_t(" ", mean(checked), mean(boundsOnly)));
  return lines;
}

// Each step draws its view and the code, with the thread's variables, in software.
Lines steppingLines(const std::vector<Scene>& /*scenes*/) {
  constexpr Count kSide = 1024;
  const LaunchResult result(Engines().launch(speedScene("multiply", kSide, kSide, "16x16"), interruption()));
  Lines lines{"stepping in a tiled product of {0}, whose launch takes {1} ms"_t(
      sizeText(kSide, kSide), figure(result.trace.kernel->seconds * 1000))};
  const auto timeSteps = [&](const Phrase& what, const char* view,
                             const std::function<void(FigureOptions&, Count)>& go) {
    Figure shown{result, nullptr, Language::english(), {.views = {view}, .selection = "500,500"}};
    Count step = 0;
    const double time = medianMs([&] {
      go(shown.options, step++);
      previewFigure(shown, {1200, 700});
    });
    lines.push_back("{0} {1} {2} ms"_t(" ", what, figure(time)));
  };
  timeSteps("to the next barrier"_t, "shared", [](FigureOptions& options, Count step) { options.inside.phase = step; });
  timeSteps("to the next line"_t, "lanes",
            [](FigureOptions& options, Count step) { options.inside.visit = 2000 + step; });
  timeSteps("to the next request"_t, "banks",
            [](FigureOptions& options, Count step) { options.inside.request = step; });
  timeSteps("to another block"_t, "shared",
            [](FigureOptions& options, Count step) { options.selection = fmt::format("{},0", step * 16); });
  return lines;
}

Lines frameLines(const std::vector<Scene>& scenes) {
  const std::vector<FrameTimes> times = measureFrames(scenes);
  Lines lines{"one frame at 1600x900"_t};
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    lines.push_back("{0} {1} ms hovering; {2} ms panning"_t(nameOf(scenes[i]), figure(times[i].hoveringMs),
                                                            figure(times[i].panningMs)));
  }
  return lines;
}

ExitStatus writeGpuFile(const Invocation& invocation) {
  const std::string file = invocation.value("gpu-file");
  if (!isGpuFile(file)) throw fileError(pathFromUtf8(file), "the name must end in one of {0}"_t(".json"));
  const GpuModel gpu = measureGpu();
  writeFile(pathFromUtf8(file), gpuFileText(gpu));
  print(invocation.say("Measured the {0}. To estimate for it, add --gpu {1}"_t(gpu.title, file)) + "\n");
  return ExitStatus::clean;
}

ExitStatus runBench(Invocation& invocation) {
  if (invocation.has("gpu-file")) return writeGpuFile(invocation);
  const auto section = [&](const char* name, Lines (*measure)(const std::vector<Scene>&),
                           const std::vector<Scene>& scenes) {
    Lines lines;
    try {
      lines = measure(scenes);
    } catch (const Error& error) {
      lines = {"skipped."_t.then(error.message())};
    }
    std::string text = fmt::format("\n{}: ", name);
    for (const Phrase& line : lines) text += invocation.say(line) + "\n";
    print(text);
  };
  print(invocation.say(
            "From a changed scene to a finished analysis, in blocks of 16x16; the median of {0} runs."_t(kRuns)) +
        "\n");
  const std::vector<Scene> scenes{sceneOf(1920, 1080), sceneOf(3840, 2160)};
  section("cpu", cpuLines, scenes);
  section("cuda", cudaLines, scenes);
  section("--kernel", ownKernelLines, scenes);
  section("engine", speedLines, {});
  section("block", steppingLines, {});
  Scene photo = sceneOf(4000, 3000);
  photo.input.pattern = Pattern::sunrise;  // a picture, so that it is drawn under the map
  section("window", frameLines, {Scene(), scenes.back(), photo});
  return ExitStatus::clean;
}

}  // namespace

Command benchCommand() {
  return {"bench",
          "Time the engines and the window beside their baselines",
          false,
          {{"gpu-file", "FILE.json", "Only measure this machine's GPU, and write a file for --gpu"}},
          runBench};
}

}  // namespace gridlens
