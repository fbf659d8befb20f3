// The code that gridlens shows and exports is compiled and run, and must do what the trace says.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "app/io/program.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

// The build's tool, unless the variable names another for tests that run on another machine.
std::string tool(const char* variable, const char* ofBuild) {
  const std::string moved = environmentVariable(variable);
  return moved.empty() ? ofBuild : moved;
}

Outcome compileAndRun(const Scratch& folder, std::vector<std::string> command) {
  command.insert(command.end(), {"-o", folder / "program"});
  const Outcome built = runProgram(command);
  EXPECT_EQ(built.status, 0) << built.err;
  return runProgram({folder / "program"});
}

Outcome runOnHost(const std::string& source) {
  const Scratch folder;
  const std::string plain = replaceAll(source, "binarize<<<grid, block>>>(", "launch(binarize, grid, block, ");
  return compileAndRun(folder, {tool("GRIDLENS_CXX", GRIDLENS_CXX), "-std=c++17", "-I",
                                sourceFolder() / "tests/io/shim", folder.write("program.cpp", plain)});
}

Outcome runWithNvcc(const std::string& source) {
  const Scratch folder;
  return compileAndRun(folder,
                       {tool("GRIDLENS_NVCC", GRIDLENS_NVCC), "-ccbin", tool("GRIDLENS_CXX", GRIDLENS_CXX),
                        "-Werror=all-warnings", "-Wno-deprecated-gpu-targets", folder.write("program.cu", source)});
}

std::string accessesOf(const Trace& trace) {
  std::string text = sizeText(trace.grid.x, trace.grid.y) + ": ";
  for (Count id = 0; id < trace.threads; ++id) {
    for (const ptx::Access& access : trace.accessesOf(id)) {
      const int value = access.offset * 37 % 256 >= trace.scene.threshold ? 255 : 0;
      text += access.kind == ptx::AccessKind::load ? fmt::format("{} load {}, ", id, access.offset)
                                                   : fmt::format("{} store {} = {}, ", id, access.offset, value);
    }
  }
  return text;
}

TEST(Listing, IsTheCodeThatRanForEveryChoice) {
  std::vector<Scene> scenes;
  for (const char* launch :
       {"size 10x1 block 4", "size 9x5 block 4x2 pitch 11", "size 7x5 block 3x2 grid floor",
        "size 5x4 block 2x3x2 grid 3x2x2", "size 7x3 block 3 grid 2x2 threshold 111", "size 5x3x3 block 2x2x2"}) {
    Scene scene = sceneOf(launch);
    for (const Coords coords : allOf<Coords>()) {
      for (const Guard guard : allOf<Guard>()) {
        for (const Index index : allOf<Index>()) {
          std::tie(scene.coords, scene.guard, scene.index) = std::tuple(coords, guard, index);
          scenes.push_back(scene);
        }
      }
    }
  }
  std::string source = "#include \"watched_buffers.h\"\n";
  std::string calls;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const Scene& scene = scenes[i];
    source += fmt::format(
        "namespace case{} {{\n{}void run(int width, int height, int depth, int n, int pitch, int threshold) {{\n"
        "{}}}\n}}\n",
        i, sourceText(kernelListing(scene)),
        replaceAll(sourceText(hostListing(scene)), "binarize<<<",
                   "std::printf(\"%ux%u: \", grid.x, grid.y); binarize<<<"));
    calls += fmt::format("case{}::run({}, {}, {}, {}, {}, {}); std::puts(\"\");\n", i, scene.width, scene.height,
                         scene.depth, scene.width, scene.pitch(), scene.threshold);
  }
  const Outcome outcome = runOnHost(source + "int main() {\n" + calls + "}\n");
  const std::vector<std::string_view> lines = split(outcome.out, '\n');
  ASSERT_EQ(lines.size(), scenes.size() + 1);
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    ASSERT_EQ(lines[i], accessesOf(onCpu(scenes[i]))) << commandLineOf(scenes[i]);
  }
}

std::string programOf(const Scene& scene, const std::string& name = "launch.cu") {
  const Trace trace = onCpu(scene);
  return standaloneProgram(trace, analyse(trace), name);
}

void expectVerdicts(const Engine& engine, Outcome (*run)(const std::string&)) {
  for (const char* options :
       {"", "index block-width", "size 5x2 grid floor pixels 10,130,128,200,200,255,126,127,128,100",
        "input sunrise size 30x20 pitch 32 index pitched coords stride grid 2x2x2",
        "input rings size 641x480 block 16x16 grid floor threshold 3", "block 33x32", "coords flat block 65536x65536",
        "size 1000x1 block 256 grid floor", "size 9x5x3 block 3x5x2 grid floor input rings pitch 12 index pitched"}) {
    const Scene scene = sceneOf(options);
    Trace trace = engine.launch(scene);
    trace.provenance.onGpu = true;  // the program words its mismatch as a GPU run does
    const Analysis analysis = analyse(trace);
    const std::string verdict = headline(trace, analysis) + "\n" + mismatchLine(trace, analysis);
    const Outcome outcome = run(programOf(scene));
    EXPECT_EQ(outcome.out.substr(0, verdict.size()), verdict) << options << outcome.err;
    EXPECT_EQ(outcome.status, analysis.passes() ? 0 : 1) << options;
  }
}

TEST(Program, PrintsTheVerdictThroughTheShim) { expectVerdicts(*makeCpuEngine(), runOnHost); }

TEST(Program, PrintsTheVerdictOnTheGpu) {
  GRIDLENS_NEEDS_GPU();
  expectVerdicts(*makeCudaEngine(), runWithNvcc);
}

TEST(Program, CompilesWithNvccAndChecksItsCalls) {
  if (tool("GRIDLENS_NVCC", GRIDLENS_NVCC).empty()) GTEST_SKIP() << "There is no nvcc.";
  const Outcome outcome = runWithNvcc(programOf(sceneOf("input checker coords stride")));
  if (whyNoGpu().empty()) {
    EXPECT_EQ(outcome.out, "9x5, grid=3x3, result=PASS\n");
  } else {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, "cudaMalloc");
  }
}

TEST(Program, HoldsTheKernelAsShownAndSaysWhereItLeavesTheBuffer) {
  const Scene scene = sceneOf("guard x");
  EXPECT_CONTAINS(programOf(scene), sourceText(kernelListing(scene)));
  EXPECT_CONTAINS(programOf(scene), "OUT OF BOUNDS: 9 threads");
  EXPECT_CONTAINS(programOf(scene), "nvcc -Xcompiler /utf-8 launch.cu");
}

TEST(Program, StaysShortForALargePicture) {
  EXPECT_LT(programOf(sceneOf("input gradient size 1920x1080 block 16x16")).size(), 4000U);
}

TEST(Program, KeepsAnOddFileNameOutOfItsCode) {
  EXPECT_CONTAINS(programOf({}, "第三讲.cu"), "nvcc 第三讲.cu");
  for (const char* name : {"a\n#error.cu", "a; b.cu", "-o.cu", "{kernel}.cu"}) {
    EXPECT_EQ(programOf({}, name), programOf({}, "program.cu"));
  }
}

}  // namespace
}  // namespace gridlens::test
