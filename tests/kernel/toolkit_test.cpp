// What nvcc and the GPU would say. The figures for 9.0 were measured on an H100.

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/compile/compiler.h"
#include "app/io/scene_file.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

Path toolkitCase(const char* name) { return sourceFolder() / "tests/kernel/cases" / name; }

nlohmann::json occupancyJson(const char* name, const char* block) {
  const Outcome outcome =
      runGridlens({"report", "--json", toolkitCase(name), "--size", "1024x1", "--block", block, "--lens", "occupancy"});
  return nlohmann::json::parse(outcome.out)["lenses"]["occupancy"];
}

TEST(Toolkit, OccupancyTakesTheKernelsOwnFigures) {
  REQUIRE_NVCC();
  EXPECT_EQ(occupancyJson("shared-40k.cu", "128")["blocks"], 5);
  EXPECT_EQ(occupancyJson("many-registers.cu", "256")["blocks"], 2);
  EXPECT_EQ(occupancyJson("many-registers.cu", "1024")["blocks"], 0);
  EXPECT_EQ(occupancyJson("dynamic-shared.cu", "256")["shared"], 1024);
}

TEST(Toolkit, RegistersAndSharedMemoryRefuseALaunch) {
  REQUIRE_NVCC();
  EXPECT_TRUE(holds(messagesOf(launch(toolkitCase("many-registers.cu"), "--size 1024x1 --block 1024")),
                    "up to 512 threads, not 1024"));
  const auto codes = [](const std::string& flags) {
    return codesOf(launch(toolkitCase("dynamic-shared.cu"), "--size 512x1 --block 256 " + flags));
  };
  EXPECT_EQ(codes("--shared 49152"), "");
  EXPECT_EQ(codes("--shared 49153"), "needs_opt_in");
  EXPECT_EQ(codes("--shared 232448"), "needs_opt_in");
  EXPECT_EQ(codes("--shared 232449"), "launch_refused");
  EXPECT_EQ(codes("--shared 131072 --arch 8.9"), "launch_refused");
  EXPECT_EQ(codes("--shared 49153 --arch 6.1"), "launch_refused");
}

TEST(Toolkit, WhatNvccRefusesDoesNotCompile) {
  REQUIRE_NVCC();
  const Scratch folder;
  EXPECT_TRUE(holds(complaintOf(toolkitCase("shared-too-large.cu")),
                    "shared-too-large.cu:1: ptxas error: Entry function 'k' uses too much shared"));
  EXPECT_TRUE(holds(
      complaintOf(folder.write(
          "constant.cu", "__constant__ float c[20000];\n__global__ void k(float* out) { out[0] = c[threadIdx.x]; }")),
      "constant"));
  const Path least =
      folder.write("least.cu", "#include <algorithm>\n__global__ void k(int* out, int n) { out[0] = std::min(n, 3); }");
  EXPECT_TRUE(holds(complaintOf(least), "--expt-relaxed-constexpr"));
  EXPECT_EQ(runGridlens({"report", least, "--size", "1x1", "--block", "1", "--expt-relaxed-constexpr"}).status, 0);
}

TEST(Toolkit, TheCodeIsThatForTheChosenGpu) {
  REQUIRE_NVCC();
  EXPECT_EQ(codesOf(launch(toolkitCase("overrun-on-new-gpus.cu"), "--size 1000x1 --block 256")), "out_of_bounds");
  EXPECT_EQ(codesOf(launch(toolkitCase("overrun-on-new-gpus.cu"), "--size 1000x1 --block 256 --arch 7.5")), "");
  EXPECT_TRUE(installedCompiler().targetFor(90, {}).note.empty());
  EXPECT_EQ(installedCompiler().targetFor(95, {}).number, 90);
  EXPECT_TRUE(holds(installedCompiler().targetFor(35, {}).note.english(), "cannot compile for compute capability 3.5"));
}

TEST(Toolkit, WithoutPtxasAnExampleRunsAndSaysWhatWasLeftOut) {
  const Outcome outcome = runScript("GRIDLENS_NVCC=/none PATH=/none \"$0\" report --example transpose");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(holds(outcome.out, "Registers were not counted"));
}

TEST(Toolkit, TakesIncludePathsMacrosAndAStandard) {
  REQUIRE_NVCC();
  const Scratch folder;
  create_directories(folder / "a, $(b)");
  folder.write("a, $(b)/course.h", "#include \"more.h\"\n");
  folder.write("a, $(b)/more.h", "#define FROM_HEADER 100\n");
  const Path file = folder.write("k.cu", R"(#include <course.h>
static_assert(__cplusplus == 201402L, "");
static_assert(sizeof(TEXT) == 13 && SUM(FROM_HEADER, FLAG) == 101, "");
__global__ void k(int* out) { out[threadIdx.x] = 1; })");
  const Path scene = folder / "scene.toml";
  const Outcome saved = runGridlens({"export", file, "-I", folder / "a, $(b)", "-DFLAG", "-D", "SUM(a,b)=a+b",
                                     "-DTEXT=\"$(touch a,b)\"", "-std=c++14", "-arch=sm_86", "-o", scene});
  ASSERT_EQ(saved.status, 0) << saved.err;
  EXPECT_TRUE(holds(readTextFile(scene), "include-path = \"a, $(b)\""));
  const Trace trace = launch(loadScene(scene));
  EXPECT_EQ(trace.kernel->sm.capability, "8.6");
  EXPECT_EQ(trace.kernel->program->sources.size(), 3U);
}

TEST(Toolkit, AScenePassesNoFlagOfItsOwnToNvcc) {
  const Scratch folder;
  for (const char* line : {R"(std = "c++17 -o x")", R"(define-macro = "-o x")", R"(define-macro = "A\n#include <b>")",
                           R"(include-path = "--run")", R"x(arch = "90 --run")x"}) {
    EXPECT_THROW(loadScene(folder.write("scene.toml", std::string("kernel = \"k.cu\"\n") + line)), BadInput) << line;
  }
}

}  // namespace
}  // namespace gridlens::test
