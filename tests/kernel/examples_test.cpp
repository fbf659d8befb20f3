#include <algorithm>

#include "app/base/text.h"
#include "app/io/kernel_options.h"
#include "app/io/program.h"
#include "app/model/warps.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

Trace example(const std::string& name, std::string_view flags = "") {
  return launch(sceneOf({}, flagsOf(flags), exampleScene(name)));
}

TEST(Examples, AreCleanAtAnySizeAndComputeWhatTheySay) {
  for (const std::string& name : exampleNames()) {
    EXPECT_EQ(messagesOf(example(name)), "") << name;
    EXPECT_EQ(messagesOf(example(name, "--size 37x19")), "") << name;
  }
  EXPECT_EQ(valueOf(example("blur", "--size 3x1 --pixels 10,20,90"), "out", 1), 40);
  EXPECT_EQ(valueOf(example("reduction", "--size 3x1 --pixels 10,20,90"), "sums", 0), 120);
  EXPECT_EQ(valueOf(example("rgb-to-grey", "--size 2x2 --pixels 10,20,90,3"), "grey", 2), 90);
  const Trace transposed = example("transpose");
  EXPECT_EQ(valueOf(transposed, "out", 20 * 24 + 9), valueOf(transposed, "in", 9 * 32 + 20));
  const Trace tiled = example("transpose-tiled", "--size 40x70");
  EXPECT_EQ(valueOf(tiled, "out", 50 * 40 + 9), valueOf(tiled, "in", 9 * 70 + 50));
  const Trace product = example("matrix-product");
  double sum = 0;
  for (Count k = 0; k < 12; ++k) sum += valueOf(product, "A", 6 * 12 + k) * valueOf(product, "B", k * 10 + 9);
  EXPECT_EQ(valueOf(product, "C", 69), sum);
}

TEST(Examples, AgreeOnBothEngines) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU";
  for (const std::string& name : exampleNames()) {
    const Trace cpu = example(name);
    const Trace gpu = example(name, "--engine cuda");
    for (std::size_t i = 0; i < cpu.buffers.size(); ++i) {
      EXPECT_EQ(std::memcmp(cpu.buffers[i].values.get(), gpu.buffers[i].values.get(), cpu.buffers[i].bytes()), 0)
          << name;
    }
    EXPECT_TRUE(gpu.provenance.onGpu) << name;
  }
}

TEST(Examples, OneWarpOfWordsTouchesThePublishedSectors) {
  for (const auto& [arguments, sectors] :
       std::map<std::string, int>{{"offset=0", 4}, {"offset=1", 5}, {"stride=2", 8}, {"stride=32", 32}}) {
    const WarpAnalysis warps = analyseWarps(example("vector-add", "--size 1024x1 --grid 1 --arg " + arguments));
    EXPECT_EQ(warps.stores->requests, 1);
    EXPECT_EQ(warps.stores->sectors, sectors);
    EXPECT_EQ(warps.loads->sectors, 2 * sectors);
  }
}

// The launch of the lesson kernel, made with an exported copy of it.
void expectSamePixels(const Scene& lesson, const Path& file, const std::string& entry) {
  const Trace builtIn = launch(lesson);
  Scene own = lesson;
  own.source = KernelChoice{file, entry};
  own.setGrid(GridRule::byHand, lesson.grid());
  const Trace exported = launch(own);
  const auto counts = [](const Trace& trace) {
    const CoverageCounts pixels = analyse(trace).coverage;
    return std::array<Count, 5>{pixels.total, pixels.covered, pixels.missed.count, pixels.duplicate.count,
                                trace.tally.outOfBounds.count};
  };
  EXPECT_EQ(counts(exported), counts(builtIn)) << sourceText(kernelListing(lesson));
}

TEST(ExportedKernels, AllGiveTheBuiltInPixelCounts) {
  REQUIRE_NVCC();
  std::vector<Scene> scenes;
  std::string source = "#include <cstdint>\n";
  for (const Coords coords : allOf<Coords>()) {
    for (const Guard guard : allOf<Guard>()) {
      for (const Index index : allOf<Index>()) {
        Scene& scene = scenes.emplace_back(sceneOf({}, {}));
        scene.coords = coords;
        scene.guard = guard;
        scene.index = index;
        if (index == Index::pitched) scene.chosenPitch = 12;
        source += "namespace k" + std::to_string(scenes.size()) + " {\n" + sourceText(kernelListing(scene)) + "}\n";
      }
    }
  }
  const Scratch folder;
  const Path file = folder.write("all.cu", source);
  const std::size_t name = source.find("void ") + 5;
  const std::string kernel = source.substr(name, source.find('(') - name);
  for (std::size_t i = 0; i < scenes.size(); ++i)
    expectSamePixels(scenes[i], file, "k" + std::to_string(i + 1) + "::" + kernel);
}

TEST(ExportedKernels, WholeProgramsRunAsTheyAre) {
  REQUIRE_NVCC();
  const Scratch folder;
  for (const char* flags : {"--grid floor --size 21x11", "--guard none --coords flat --index pitched --pitch 16"}) {
    const Scene scene = sceneOf({}, flagsOf(flags));
    const Trace trace = launch(scene);
    expectSamePixels(scene, folder.write("export.cu", standaloneProgram(trace, analyse(trace), "export.cu")), "");
  }
}

}  // namespace
}  // namespace gridlens::test
