// What the views say of a kernel from a file.

#include "app/compile/nvcc.h"
#include "app/view/focus_text.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch.h"
#include "tests/view/drawn_figure.h"

namespace gridlens::test {
namespace {

class OwnKernelViews : public testing::Test {
 protected:
  void SetUp() override {
    if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  }

  std::vector<Option> flagsFor(std::string_view source, std::string_view flags) const {
    std::vector<Option> all{{"kernel", utf8(scratch.write("own.cu", source))}};
    std::ranges::copy(optionsFrom(flags), std::back_inserter(all));
    return all;
  }

  Scratch scratch;
};

TEST_F(OwnKernelViews, ALoadIsNotGivenWhatIsStoredThereLater) {
  const DrawnFigure figure(flagsFor(R"(
__global__ void swapped(int* a, int* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = a[i];
  int u = b[i];
  a[i] = u;
  b[i] = t + 1000;
})",
                                    "size=8x1 block=8 view=code select=id_2"));
  EXPECT_TRUE(figure.says("reads a[2]  t = 84") && figure.says("writes b[2] = 1084")) << figure.words();
}

TEST_F(OwnKernelViews, AStoreIsNotGivenTheValueOfALaterOne) {
  const DrawnFigure figure(flagsFor(R"(
__global__ void mix(const int* in, int* a, volatile int* out) {
  int i = threadIdx.x;
  int sum = a[i];
  sum += in[i];
  a[i] = 7;
  out[i] = sum;
  out[i] = 9;
})",
                                    "size=8x1 block=8 view=code select=id_2"));
  for (const char* words :
       {"reads a[2]  ", "reads in[2] = ", "writes a[2] = 7", "writes out[2]  ", "writes out[2] = 9"})
    EXPECT_TRUE(figure.says(words)) << words << figure.words();
}

TEST_F(OwnKernelViews, AStoreIsNotGivenTheValueOfAnotherThread) {
  const DrawnFigure figure(flagsFor("__global__ void collide(int* out) { out[threadIdx.x / 2] = 100 + threadIdx.x; }",
                                    "size=8x1 block=8 view=code select=id_2"));
  EXPECT_TRUE(figure.says("writes out[1]  ")) << figure.words();
}

TEST_F(OwnKernelViews, WithoutBuffersNothingIsMissed) {
  const DrawnFigure figure(
      flagsFor(R"(__global__ void hello() { printf("hello"); })", "size=8x1 block=8 view=coverage,memory,mapping"));
  EXPECT_TRUE(figure.says("This kernel has no buffers"));
  for (const char* words : {"never read", "missed", "There is no thread", "1 element"})
    EXPECT_FALSE(figure.says(words)) << words << figure.words();
  for (const DrawnFigure::Field& field : figure.fields) EXPECT_NE(field.at(0, 0).hatch(), Hatch::cross);
}

TEST_F(OwnKernelViews, ACellPastTheEdgeIsNotNamedAfterTheNextRow) {
  const std::vector<Option> flags = flagsFor(R"(
__global__ void image(float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = 1;
})",
                                             "engine=cpu size=5x3 block=4x2");
  const LaunchResult result(Engines().launch(applyOptions({}, flags)));
  const auto nameAt = [&](Point at) {
    return placeName(result, resolve(result, Target::cell(at)).value_or(Focus())).english();
  };
  EXPECT_EQ(nameAt({1, 1}), "out[6] = 1 · (1, 1)");
  EXPECT_EQ(nameAt({6, 0}), "(6, 0) · outside the image");
}

TEST_F(OwnKernelViews, AWrappedLineHasItsValuesOnce) {
  const DrawnFigure figure(flagsFor(R"(
__global__ void noted(int* out, int n) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 12345; // every thread writes one element, its own
})",
                                    "size=8x1 block=8 view=code select=id_2 width=16cm"));
  const auto isTheStore = [](const DrawnFigure::Text& text) { return trim(text.words) == "writes out[2] = 12345"; };
  EXPECT_EQ(std::ranges::count_if(figure.texts, isTheStore), 1) << figure.words();
}

TEST_F(OwnKernelViews, AValueJustUnderAHundredHasNoExponent) {
  const DrawnFigure figure(
      flagsFor("__global__ void fill(float* out) { out[threadIdx.x] = 99.75f; }", "size=4x1 block=4 view=output"));
  EXPECT_EQ(figure.inCell(2, 0), "99.75");
}

TEST_F(OwnKernelViews, AnInputIsShownAsTheLaunchFoundIt) {
  const DrawnFigure figure(flagsFor(R"(
__global__ void moved(int* a, int* out) {
  out[threadIdx.x] = a[threadIdx.x];
  a[threadIdx.x] = 0;
})",
                                    "size=8x1 block=8 output=out view=input"));
  EXPECT_EQ(figure.inCell(2, 0), "84");
  EXPECT_TRUE(figure.says("a: 10 … 232")) << figure.words();
  EXPECT_NE(figure.fields.front().at(0, 0).fill(), figure.fields.front().at(6, 0).fill());
}

TEST_F(OwnKernelViews, ANegativeByteIsDarkerThanZero) {
  const DrawnFigure figure(flagsFor("__global__ void signs(signed char* out) { out[threadIdx.x] = threadIdx.x - 1; }",
                                    "size=4x1 block=4 view=output"));
  EXPECT_TRUE(figure.says("out: -1 … 2")) << figure.words();
  const DrawnFigure::Field& field = figure.fields.front();
  for (Count x = 0; x < 3; ++x) EXPECT_LT(field.at(x, 0).g, field.at(x + 1, 0).g) << x;
}

TEST_F(OwnKernelViews, AHeatMapSpansOnlyWhatWasWritten) {
  for (const std::string shown : {"", " reads=in"}) {
    const DrawnFigure figure(flagsFor(R"(
__global__ void part(const float* in, float* out) {
  if (threadIdx.x < 3) out[threadIdx.x] = in[threadIdx.x] + 100;
})",
                                      "size=4x1 block=4 pixels=0,1,2,3 view=output" + shown));
    EXPECT_TRUE(figure.says("out: 100 … 102")) << figure.words();
    EXPECT_EQ(figure.fields.front().at(3, 0).hatch(), Hatch::cross) << shown;
  }
}

TEST_F(OwnKernelViews, NotANumberIsOffTheScale) {
  const char* source = "__global__ void roots(float* out) { out[threadIdx.x] = sqrtf(threadIdx.x - 1.0f); }";
  const DrawnFigure figure(flagsFor(source, "size=4x1 block=4 view=output"));
  const DrawnFigure::Field& field = figure.fields.front();
  EXPECT_EQ(field.at(0, 0).fill(), Color::grey(160));
  EXPECT_EQ(field.at(0, 0).hatch(), Hatch::falling);
  EXPECT_EQ(field.at(1, 0).hatch(), Hatch::plain);
  EXPECT_TRUE(figure.says("out: 0 … 1.41421") && figure.says("striped:")) << figure.words();
}

TEST_F(OwnKernelViews, InfinityIsAboveTheOnlyFiniteValue) {
  const DrawnFigure figure(flagsFor("__global__ void pole(float* out) { out[threadIdx.x] = 1.0f / threadIdx.x; }",
                                    "size=2x1 block=2 view=output"));
  EXPECT_GT(figure.fields.front().at(0, 0).g, figure.fields.front().at(1, 0).g);
}

}  // namespace
}  // namespace gridlens::test
