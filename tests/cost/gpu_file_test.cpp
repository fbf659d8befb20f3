#include "app/model/cost/gpu_file.h"

#include "app/io/scene_options.h"
#include "tests/program/support.h"

namespace gridlens::test {
namespace {

std::string whyRefused(const std::string& text) {
  try {
    parseGpu(text, "mine.json");
  } catch (const BadInput& error) {
    return error.what();
  }
  return "accepted";
}

Scene sceneWith(const std::vector<Option>& options) { return applyOptions({}, options); }

TEST(GpuFiles, OnlyTwoAreMeasuredAndAllReadBack) {
  ASSERT_EQ(gpuNames(), (std::vector<std::string>{"a100", "h100", "h200", "rtx4060-laptop", "t4"}));
  for (const std::string& name : gpuNames()) {
    const std::shared_ptr<const GpuModel> gpu = loadGpu(name);
    EXPECT_EQ(gpu->source == FigureSource::measured, name.starts_with('h'));
    EXPECT_EQ(gpuFileText(parseGpu(gpuFileText(*gpu), "copy.json")), gpuFileText(*gpu));
  }
  EXPECT_EQ(loadGpu("")->name, "h100");
}

TEST(GpuFiles, ABrokenOneIsRefusedByItsKey) {
  const std::string good = gpuFileText(*loadGpu("t4"));
  EXPECT_HOLDS(whyRefused(good.substr(0, 200)), "mine.json: it is not a GPU's file");
  EXPECT_HOLDS(whyRefused(std::string(30000, '[') + std::string(30000, ']')), "it is not a GPU's file");
  EXPECT_HOLDS(whyRefused(replaceAll(good, "clock_ghz", "clock")), "\"clock_ghz\" is missing");
  EXPECT_HOLDS(whyRefused(replaceAll(good, ": 1.59", ": 0")), "\"clock_ghz\" must be a number");
  EXPECT_HOLDS(whyRefused(replaceAll(good, "\"T4\"", "4")), "\"title\" must be text");
  EXPECT_HOLDS(whyRefused(replaceAll(good, "\"7.5\"", "\"7.7\"")), "is not an architecture");
  EXPECT_HOLDS(whyRefused("{\"colour\": 1," + good.substr(1)), "\"colour\" is no figure of a GPU");
}

TEST(GpuFiles, TheOptionBringsItsArchUnlessOneIsGiven) {
  EXPECT_EQ(sceneWith({{"gpu", "T4"}}).arch, "7.5");
  for (const std::string arch : {"8.6", "auto"}) {
    const Scene scene = sceneWith({{"arch", arch}, {"gpu", "t4"}});
    EXPECT_EQ(scene.arch, arch == "auto" ? "" : arch);
    EXPECT_EQ(sceneWith(optionsOf(scene)), scene);
  }
  const Outcome unknown = runGridlens({"report", "--gpu", "h10"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_HOLDS(unknown.err, "h100");
}

TEST(GpuFiles, OnTheGpuBenchWritesOne) {
  if (runGridlens({"report", "--engine", "cuda"}).status != 0) GTEST_SKIP() << "There is no GPU";
  const Scratch folder;
  const Outcome outcome = runGridlens({"bench", "--gpu-file", utf8(folder / "mine.json")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::shared_ptr<const GpuModel> gpu = loadGpu(utf8(folder / "mine.json"));
  EXPECT_EQ(gpu->source, FigureSource::measured);
  EXPECT_EQ(gpu->name, "mine");
}

}  // namespace
}  // namespace gridlens::test
