#pragma once

#include <random>

#include "app/base/task.h"
#include "app/base/text.h"
#include "app/engine/engine.h"
#include "app/io/scene_options.h"
#include "tests/support/complaint.h"

namespace gridlens::test {

// "size 9x5 guard x": options without their dashes.
inline Scene sceneOf(std::string_view words) {
  const std::vector<std::string_view> parts = split(words, ' ');
  std::vector<Option> options;
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2)
    options.push_back({std::string(parts[i]), std::string(parts[i + 1])});
  return applyOptions({}, options);
}

// Small launches of every kind, the same on every run and with every standard library.
class RandomScenes {
 public:
  explicit RandomScenes(unsigned seed) : random_(seed) {}

  std::uint32_t between(std::uint32_t least, std::uint32_t most) { return least + random_() % (most - least + 1); }
  bool oneIn(std::uint32_t times) { return between(1, times) == 1; }

  template <class Enum>
  Enum any() {
    return static_cast<Enum>(between(0, namesOf<Enum>().size() - 1));
  }

  Scene next() {
    Scene scene;
    scene.width = between(1, oneIn(4) ? 70 : 12);
    scene.height = between(1, 9);
    scene.block = {between(1, oneIn(4) ? 40 : 6), between(1, 4), oneIn(6) ? between(2, 3) : 1};
    const Dim3 grid{between(1, 6), between(1, 5), oneIn(5) ? 2U : 1U};
    if (oneIn(2)) scene.setGrid(oneIn(3) ? GridRule::floor : GridRule::byHand, grid);
    if (!oneIn(3)) scene.coords = any<Coords>();
    if (!oneIn(3)) scene.guard = any<Guard>();
    if (!oneIn(3)) scene.index = any<Index>();
    if (oneIn(3)) scene.chosenPitch = scene.width + between(0, 5);
    scene.threshold = static_cast<int>(between(0, 255));
    scene.input.pattern = any<Pattern>();
    return scene;
  }

  Scene nextVolume() {
    Scene scene = next();
    scene.height = between(1, 5);
    scene.depth = between(2, 5);
    scene.block.z = between(1, 3);
    if (scene.gridRule == GridRule::byHand) scene.gridByHand.z = between(1, 3);
    return scene;
  }

 private:
  std::mt19937 random_;
};

inline Trace onCpu(const Scene& scene) {
  static const std::unique_ptr<Engine> engine = makeCpuEngine();
  return engine->launch(scene);
}

inline Task<Trace> startOnCpu(Scene scene) { co_return onCpu(scene); }

// Empty where there is a GPU.
inline std::string whyNoGpu() {
  try {
    makeCudaEngine();
    return {};
  } catch (const EngineFailure& failure) {
    return std::string("There is no GPU: ") + failure.what();
  }
}

}  // namespace gridlens::test

#define GRIDLENS_NEEDS_GPU() \
  if (const std::string why = ::gridlens::test::whyNoGpu(); !why.empty()) GTEST_SKIP() << why

#define EXPECT_CONTAINS(text, part) \
  EXPECT_PRED2([](const std::string& all, const std::string& some) { return all.find(some) != all.npos; }, text, part)
