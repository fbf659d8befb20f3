#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

TEST(OrdinaryInput, AKernelThatTakesRgbGetsThePicturesColours) {
  REQUIRE_NVCC();
  const Scratch folder;
  const std::string image = " --image " + utf8(folder.write("a.ppm", "P3 2 2 255  0 0 0  0 0 0  0 0 0  10 20 30"));
  const Path file = folder.write("a.cu", R"(
    #define AT int x = threadIdx.x, y = threadIdx.y, i = y * width + x; if (x >= width || y >= height) return;
    __global__ void bytes(const unsigned char* rgb, int* out, int width, int height) {
      AT out[i] = rgb[3 * i] * 10000 + rgb[3 * i + 1] * 100 + rgb[3 * i + 2];
    }
    template <class T> __global__ void packed(const T* in, int* out, int width, int height) {
      AT out[i] = in[i].x * 10000 + in[i].y * 100 + in[i].z;
    }
    template __global__ void packed(const uchar4*, int*, int, int);
    template __global__ void packed(const float3*, int*, int, int);
    __global__ void grey(const unsigned char* in, int* out, int width, int height) { AT out[i] = in[i]; })");
  for (const auto& [entry, value] :
       {std::pair{"bytes", 102030}, {"packed<uchar4>", 102030}, {"packed<float3>", 102030}, {"grey", 18}}) {
    EXPECT_EQ(valueOf(launch(file, "--block 2x2 --entry " + (entry + image)), "out", 3), value) << entry;
  }
}

TEST(OrdinaryInput, ParametersKeepTheirNamesInAnyScript) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("a.cu", R"(struct 图 { int 宽; };
    __global__ void k(int* 输出, int* other, int café, 图 g, int 𠀀, int n_u16be) {
      *other = *输出 = café + g.宽 + 𠀀 + n_u16be;
    })");
  const std::string flags = "--block 1 --grid 1 --arg g.宽=20,𠀀=300,n_u16be=4000 ";
  EXPECT_EQ(valueOf(launch(file, flags + "--output 输出 --buffer 输出=1 --arg café=1"), "输出", 0), 4321);
  EXPECT_EQ(valueOf(launch(file, flags + "--output _u8f93_u51fa --arg caf_u00e9=2"), "输出", 0), 4322);  // older scenes
}

TEST(OrdinaryInput, ABufferThatIsTooLargeIsBlamedOnWhatSizedIt) {
  const Path blur = "examples:/blur.cu";
  EXPECT_EQ(
      complaintOf(blur, "--arg width=100000000"),
      "With --size 9x5 --arg width=100000000, in would need more than the 67,108,864 elements that a buffer holds.");
  EXPECT_TRUE(complaintOf(blur, "--buffer in=100000000").starts_with("--buffer: in must have"));
}

}  // namespace
}  // namespace gridlens::test
