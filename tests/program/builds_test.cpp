#include "app/program/nvcc_arguments.h"
#include "tests/program/support.h"

namespace gridlens::test {
namespace {

NvccArguments argumentsOf(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  return NvccArguments({words.begin(), words.end()});
}

std::string targetOf(std::string_view line) {
  const BuildTarget target = argumentsOf(line).targets.choose();
  return target.arch + " " + std::to_string(target.code) + (target.note.empty() ? "" : " noted");
}

TEST(NvccFlags, ChooseOneGpu) {
  EXPECT_EQ(targetOf("-arch native"), " 0");
  EXPECT_EQ(targetOf("-arch=sm_52 -arch sm_90a"), "sm_90 90");
  EXPECT_EQ(targetOf("-arch=compute_50 -code=sm_50,sm_86"), "sm_86 50");
  EXPECT_EQ(targetOf("-gencode arch=compute_30,code=sm_30 -gencode=arch=compute_80,code=[sm_80,compute_80] "
                     "--generate-code arch=compute_86,code=sm_86"),
            "sm_80 80");
  EXPECT_EQ(targetOf("-arch=sm_20"), "sm_50 20 noted");
  EXPECT_EQ(targetOf("-arch=sm_101"), "sm_110 101");
  for (const char* line : {"-arch=sm_", "-arch=sm_77", "-arch=sm_99999999999", "-gencode"})
    EXPECT_THROW(targetOf(line), BadInput) << line;
}

TEST(NvccFlags, KeepTheirValuesAndComeFromFiles) {
  const Scratch folder;
  const Path file = folder.write("options", "-I\"my headers\"\n a.o -std c++11");
  const NvccArguments arguments =
      argumentsOf("-dopt on -ldir here -lm -lcudart --options-file " + utf8(file) + " A.CU");
  EXPECT_EQ(join(arguments.linked, "|"), "-lm|a.o");
  EXPECT_EQ(join(arguments.flags, "|"), "-ldir|here|-Imy headers|-std=c++14");
  EXPECT_TRUE(arguments.hasCuda());
  EXPECT_THROW(argumentsOf("-optf " + utf8(folder.write("loop", "-optf " + utf8(folder / "loop")))), BadInput);
}

class Builds : public Programs {
 protected:
  void SetUp() override {
    Programs::SetUp();
    copy(file("builds"), folder.path());
  }

  void expectChecked(const std::string& program) const {
    const Outcome ran = script(program);
    EXPECT_EQ(ran.out, "7\n") << program;
    EXPECT_HOLDS(ran.err, "Launch 1: mark at app.cu:8");
  }
};

TEST_F(Builds, AMakefileWorksWhoeverLinks) {
  if (programOnPath("make").empty()) GTEST_SKIP() << "There is no make";
  const Outcome built = script("\"$0\" env make -j2");
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_HOLDS(built.err, "sm_35 is older than");
  for (const char* program : {"./plain", "./old", "./linked"}) expectChecked(program);

  // Another runtime does not link, but under env ours comes first.
  const std::string other = "mkdir -p other && echo '!<arch>' > other/libcudart.a && \"$0\" env ";
  EXPECT_HOLDS(script(other + "g++ app.o other/libcudart.a").err, "link_it_under_gridlens_env");
  EXPECT_HOLDS(script(other + "g++ -static app.o -lcudart").err, "Link without -static");
  expectChecked(other + "gcc -Lother -lcudart app.o -lcublas && ./a.out");
}

TEST_F(Builds, AMakefileMayNameAnotherToolkitByItsPath) {
  if (programOnPath("make").empty()) GTEST_SKIP() << "There is no make";
  create_directories(folder / "toolkit/crt");
  for (const char* header : {"toolkit/crt/host_runtime.h", "toolkit/cuda_runtime.h"})
    folder.write(header, "#error another toolkit");
  folder.write("paths.mk",
               "app:\n\t/no/cuda/bin/nvcc -I $(CURDIR)/toolkit -c app.cu\n"
               "\ttrue && \"/no/cuda\"/bin/nvcc app.o -o app\n"
               "\t@echo /no/cuda/bin/nvcc in $(firstword $(MAKEFILE_LIST))\n");
  const Outcome built = script("\"$0\" env make -s -f paths.mk");
  EXPECT_EQ(built.out, "/no/cuda/bin/nvcc in paths.mk\n") << built.err;
  expectChecked("./app");
}

TEST_F(Builds, CMakeWorksAndItsFolderLasts) {
  if (programOnPath("cmake").empty()) GTEST_SKIP() << "There is no cmake";
  folder.write("host.cpp", R"(#include <cuda_runtime.h>
int main() {
  void* cells;
  cudaMalloc(&cells, 16);
  cudaMemcpy(cells, new int[2](), 16, cudaMemcpyHostToDevice);
})");
  folder.write("CMakeLists.txt", readTextFile(folder / "CMakeLists.txt") + R"(find_package(CUDAToolkit REQUIRED)
add_executable(host host.cpp)
target_link_libraries(host CUDA::cudart))");
  const std::string generator = programOnPath("ninja").empty() ? "" : "-G Ninja ";
  const Outcome built =
      script("\"$0\" env cmake " + generator + "-B out -DCMAKE_CUDA_ARCHITECTURES=native && cmake --build out");
  ASSERT_EQ(built.status, 0) << built.out << built.err;
  expectChecked("out/app");
  EXPECT_HOLDS(script("out/host").err, "host.cpp:5, cudaMemcpy needs 16 bytes, but the host's buffer has 8");
  EXPECT_EQ(script("cmake --build out").out.find("Building"), std::string::npos);
}

// Nothing in the host code of main.cu needs scaled.cu.
TEST_F(Builds, RelocatableCodeComesOutOfAnArchive) {
  folder.write("scaled.cu", "__device__ int scaled(int x) { return 7 * x; }");
  folder.write("main.cu", R"(#include <cstdio>
__device__ int scaled(int);
__global__ void k() { printf("%d", scaled(1)); }
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  const Outcome ran = script(
      "\"$0\" env sh -c 'nvcc -dc main.cu scaled.cu && nvcc -lib scaled.o -o libscaled.a && "
      "nvcc main.o -L. -lscaled -o one && nvcc -dlink main.o libscaled.a -o link.o && "
      "g++ main.o link.o libscaled.a -lcudadevrt -lcudart -o other' && ./one && ./other");
  EXPECT_EQ(ran.out, "77") << ran.err;
}

TEST_F(Builds, TheRealNvccDoesNotGoUnnoticed) {
  const Outcome refused = script("\"$0\" env " + shellQuoted(findNvcc()) + " -c app.cu");
  EXPECT_NE(refused.status, 0);
  EXPECT_HOLDS(refused.err, "would run unchecked");
  folder.write("real.cpp", "#include <cuda_runtime.h>\nint main() { cudaFree(0); }");
  ASSERT_EQ(runProgram(Nvcc().commandFor({folder / "real.cpp", "-o", folder / "real"})).status, 0);
  const Outcome ran = script("\"$0\" env ./real");
  EXPECT_EQ(ran.status, 2);
  EXPECT_HOLDS(ran.err, "./real has NVIDIA's runtime");
  EXPECT_EQ(script("\"$0\" env \"$0\" devices").status, 0);
}

TEST_F(Builds, AScriptNamedNvccMayCallUs) {
  const std::string install = "chmod +x nvcc && unset GRIDLENS_NVCC && export PATH=\"$PWD:$PATH\" && ";
  folder.write("nvcc", "#!/bin/sh\nexec \"" + binary() + "\" nvcc \"$@\"\n");
  EXPECT_HOLDS(script(install + "cp app.cu A.CU && nvcc -c A.CU && nvcc -run A.o").err, "Launch 1: mark at A.CU:8");
  folder.write("nvcc", "#!/bin/sh\nus=" + shellQuoted(binary()) + "\nexec \"$us\" nvcc \"$@\"\n");
  EXPECT_HOLDS(script(install + "nvcc --version").err, "calls gridlens, which needs the real nvcc");
}

TEST_F(Builds, EnvPassesOnItsCommand) {
  const Outcome ran = script("\"$0\" env sh -c 'echo $0; exit 9' --help");
  EXPECT_EQ(ran.out, "--help\n");
  EXPECT_EQ(ran.status, 9);
  EXPECT_HOLDS(script("\"$0\" env").err, "Name a command");
  EXPECT_HOLDS(script("\"$0\" env ./missing").err, "./missing cannot be started");
}

TEST_F(Builds, ACacheThatIsCutShortHeals) {
  const std::string ownCache = "export XDG_CACHE_HOME=$PWD/cache && ";
  // Links to what is compiled already spare us a cold start.
  script("mkdir -p cache/gridlens && find " + shellQuoted(cacheFolder()) +
         " -maxdepth 1 -type f -exec ln -s -t cache/gridlens {} +");
  expectChecked(ownCache + "\"$0\" run app.cu && \"$0\" env true");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "cache")) {
    if (is_regular_file(entry.symlink_status())) resize_file(entry, entry.file_size() / 2);
  }
  expectChecked(ownCache + "\"$0\" run app.cu");
  expectChecked(ownCache + "\"$0\" env sh -c 'nvcc -c app.cu && g++ app.o -lcudart' && ./a.out");
}

TEST_F(Programs, CodeForSeveralGpusRunsWithOne) {
  const Ran ran = run(folder.write("a.cu", R"(#include <cstdio>
int main() {
  for (cudaError_t error : {cudaDeviceEnablePeerAccess(1, 0), cudaDeviceDisablePeerAccess(1)}) puts(cudaGetErrorName(error));
})"));
  EXPECT_EQ(ran.out, "cudaErrorInvalidDevice\ncudaErrorInvalidDevice\n") << ran.err;
}

TEST_F(Programs, WarpCallsWithoutAMaskRunUnlessANewGpuIsNamed) {
  const Path source = folder.write("a.cu", R"(#include <cstdio>
__global__ void sum() {
  int value = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor(value, step);
  if (threadIdx.x >= 4) return;
  const unsigned odd = __ballot(threadIdx.x % 2);
  const int any = __any(threadIdx.x == 3), all = __all(threadIdx.x < 4), next = __shfl_down(value + threadIdx.x, 1);
  if (threadIdx.x == 0) printf("%d %u %d %d %d", value, odd, any, all, next);
}
int main() { return sum<<<1, 32>>>(), cudaDeviceSynchronize(); })");
  for (const Ran& ran : {run(source), run(source, {"-arch=sm_35"})}) {
    EXPECT_EQ(ran.out, "496 10 1 1 497") << ran.err;
    EXPECT_EQ(ran.status, 0) << ran.err;
  }
  EXPECT_EQ(run(source, {"-arch=sm_80"}).status, 2);
}

TEST_F(Programs, FlagsForPtxasTakeEffect) {
  const Path source = folder.write("a.cu", R"(__global__ void wide(float* cells) {
  extern __shared__ float spare[4];
  float kept[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) kept[i] = ((volatile float*)cells)[i];
#pragma unroll
  for (int i = 95; i >= 0; --i) ((volatile float*)cells)[96 + threadIdx.x] = kept[i];
}
int main() {
  float* cells;
  cudaMallocManaged(&cells, 1120 * 4);
  wide<<<1, 1024>>>(cells);
  cudaDeviceSynchronize();
})");
  EXPECT_HOLDS(run(source).codes(), "launch_refused");
  const Ran limited = run(source, {"-maxrregcount", "32", "-Xptxas", "-v"});
  EXPECT_EQ(limited.status, 0) << limited.err;
  EXPECT_HOLDS(limited.err, "Used 32 registers");
}

}  // namespace
}  // namespace gridlens::test
