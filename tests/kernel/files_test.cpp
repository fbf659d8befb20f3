#include "app/base/text.h"
#include "app/compile/device_code.h"
#include "app/compile/loading.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

constexpr const char* kFill = R"(__global__ void fill(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = VALUE;
}
)";

TEST(KernelFiles, CompileAsPeopleSaveThem) {
  REQUIRE_NVCC();
  const Scratch folder;
  create_directories(folder / "src");
  create_directories(folder / "common");
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("#pragma once\r\n#define SEVEN 7\r\n")) utf16 += {letter, '\0'};
  folder.write("common/seven.h", utf16);
  folder.write("common/book.h", "\xEF\xBB\xBF#include \"seven.h\"\r\n#include \"seven.h\"\r\n");
  folder.write("src/extra.cuh", "#define EXTRA 1");
  // The last GBK character ends in the byte of a backslash, which must not join the next line to the comment.
  const Path file = folder.write(
      "src/main.cu",
      "#include \"..\\common\\book.h\"\r\n  # include <extra.cuh> // beside\r\n// \xCD\xF8\xB8\xF1\xD5\\\r\n"
      "#define VALUE SEVEN + EXTRA\r\n" +
          replaceAll(kFill, "\n", "\r\n") + "int main() { return *(int*)0; }");
  const Trace trace = launch(file);
  EXPECT_EQ(codesOf(trace), "");
  EXPECT_EQ(valueOf(trace, "out", 44), 8);
  EXPECT_EQ(trace.accessesOf(0)[0].line, 7U);
}

TEST(KernelFiles, NamesNeverReachAShell) {
  REQUIRE_NVCC();
  const Scratch folder;
  const std::string odd = "-o 作业 $(exit 1) `exit 1`; 'a' \"b\" & $HOME,\n";
  create_directories(folder / odd);
  folder.write(odd + "/$(exit 1).h", "#define VALUE 3\n");
  const Trace trace = launch(folder.write(odd + "/" + odd + ".cu", std::string("#include \"$(exit 1).h\"\n") + kFill));
  EXPECT_EQ(valueOf(trace, "out", 0), 3);
}

TEST(KernelFiles, OnlyAChangedFileOrHeaderCompilesAgain) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("fill.cu", std::string("#include \"value.h\"\n") + kFill);
  EXPECT_TRUE(holds(complaintOf(file), "fill.cu:1: fatal error: value.h"));
  folder.write("value.h", "#define VALUE 1\n");
  const Trace first = launch(file);
  EXPECT_EQ(launch(file, "--size 20x3").kernel->program, first.kernel->program);
  folder.write("value.h", "#define VALUE 2\n");
  EXPECT_EQ(valueOf(launch(file), "out", 0), 2);
}

TEST(KernelFiles, ErrorsAreAtTheUsersLines) {
  REQUIRE_NVCC();
  const Scratch folder;
  folder.write("helper.h", "\n__device__ int f() { return missing; }\n");
  const Path file = folder.write("my kernel.cu", std::string("#include \"helper.h\"\n") + kFill);
  const Outcome outcome = runGridlens({"report", "--kernel", utf8(file)});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(holds(outcome.err, "helper.h:2: error: identifier \"missing\" is undefined"));
  EXPECT_TRUE(holds(outcome.err, "my kernel.cu:4: error: identifier \"VALUE\" is undefined"));
}

TEST(KernelFiles, HostLibrariesThatAreMissingDoNotStopTheKernel) {
  REQUIRE_NVCC();
  const Scratch folder;
  const std::string source = R"(#include "stdafx.h"
#include <opencv2/no_such_module.hpp>
using namespace cv;  // {
struct Gain { int by; __device__ int of(int v) const { return v * by; } };
static Mat picture;
void show(const Mat& m, const char* title = "}") { if (m.empty()) { imshow(title, m); } }
namespace mine {
__global__ void __launch_bounds__(256) fill(uchar* out, int n) {
  out[threadIdx.x] = Gain{3}.of(2);
}
}
int main() { show(imread("a.png")); /* } */ })";
  const Trace trace = launch(folder.write("a.cu", source), "--block 64 --grid 1");
  EXPECT_EQ(valueOf(trace, "out", 1), 6);
  EXPECT_TRUE(holds(messagesOf(trace), "at a.cu:9 it writes out[45]"));
  EXPECT_TRUE(holds(complaintOf(folder.write("b.cu", "#include \"mine.h\"\n" + source)), "mine.h: No such file"));
}

TEST(KernelFiles, ALibrarysKernelsAreNotOfferedAndNewerIntrinsicsCompile) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("a.cu", R"(namespace cub { __global__ void EmptyKernel() {} }
    __global__ void sum(int* out) { out[threadIdx.x] = __reduce_add_sync(~0U, 2); })");
  EXPECT_EQ(valueOf(launch(file, "--block 32 --grid 1"), "out", 5), 64);
}

TEST(KernelFiles, EntriesAreFoundByTheirNamesInTheSource) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("many.cu", R"(
    namespace image { __global__ void mark(int* out) { *out = 1; } }
    namespace { __global__ void hidden(int* out) { *out = 2; } }
    extern "C" __global__ void plain(int* out) { *out = 3; }
    template <class T> __global__ void size(T* out) { *out = sizeof(T); }
    template __global__ void size<double>(double*);
    int main() { hidden<<<1, 1>>>(nullptr); })");
  for (const auto& [entry, value] : std::map<std::string, int>{{"mark", 1},
                                                               {"image::mark", 1},
                                                               {"hidden", 2},
                                                               {"plain", 3},
                                                               {"size", 8},
                                                               {"size<double>", 8},
                                                               {"size<unsigned>", 4}}) {
    EXPECT_EQ(valueOf(launch(file, "--block 1 --grid 1 --entry " + entry), "out", 0), value) << entry;
  }
  EXPECT_TRUE(holds(complaintOf(file), "choose one of its kernels with --entry"));
  EXPECT_TRUE(holds(complaintOf(file, "--entry other"), "size<double>"));
}

TEST(KernelFiles, UnusableFilesAreNamed) {
  const Scratch folder;
  EXPECT_TRUE(holds(complaintOf(folder / "none.cu"), "none.cu: there is no such file"));
  EXPECT_TRUE(holds(complaintOf(folder.path()), "this is a folder"));
  EXPECT_TRUE(holds(complaintOf(folder.write("a.cu", std::string("\x7F"
                                                                 "ELF\0\0",
                                                                 6))),
                    "not a text file"));
  EXPECT_TRUE(holds(complaintOf(folder.write("a.ptx", "hello")), "a.ptx: "));
}

TEST(KernelFiles, HeadersAreFoundAsTheirIncludesSay) {
  REQUIRE_NVCC();
  const Scratch folder;
  folder.write("a/value.h", "#define A 1\n");
  folder.write("b/value.h", "#define B 20\n");
  folder.write("a/part.h", "#include \"value.h\"\n#include \"../b/value.h\"\n");
  folder.write("math.h", "#define C 300\n");
  const Path whole = folder.write("far/fill.cuh", std::string("\n\n") + kFill);
  const Path file =
      folder.write("main.cu", "#include \"a/part.h\"\n#include \"math.h\"\n#define VALUE A + B + C\n#include \"" +
                                  utf8(whole) + "\"\n");
  EXPECT_EQ(valueOf(launch(file), "out", 0), 321);
  const auto program = loadProgram({file});
  EXPECT_EQ(program->placeText(program->kernels.at(0).place), "fill.cuh:3");
}

TEST(KernelFiles, HostCodeIsLeftOutWholeWhateverItsLiteralsHold) {
  const std::string kernel = "__global__ void fill(int* out) { *out = 1'000; }\n";
  for (const char* body : {"for (int i = 0; i < 1'000; ++i) {\n}", "puts(R\"(\n{ \")\");", "putchar('}');"}) {
    const std::string left =
        withoutHostCode(std::string("void show() {\n") + body + "\n  cv::waitKey();\n}\n" + kernel);
    EXPECT_EQ(trim(left), trim(kernel)) << body;
  }
}

}  // namespace
}  // namespace gridlens::test
