#include "app/cli/bench_loops.h"

#include "assets/examples/speed.cu"  // NOLINT(bugprone-suspicious-include)

namespace gridlens {
namespace {

template <int width, int height>
void blurLoop(const void* first, const void* /*second*/, void* output) {
  const auto* in = static_cast<const unsigned char*>(first);
  auto* out = static_cast<unsigned char*>(output);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) out[y * width + x] = around(in, x, y, width, height);
  }
}

template <int width, int height>
void mandelbrotLoop(const void* /*first*/, const void* /*second*/, void* output) {
  auto* out = static_cast<int*>(output);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) out[y * width + x] = escape(x, y, width, height);
  }
}

template <int n>
void multiplyLoop(const void* first, const void* second, void* __restrict output) {
  const auto* a = static_cast<const float*>(first);
  const auto* b = static_cast<const float*>(second);
  for (int row = 0; row < n; ++row) {
    for (int col = 0; col < n; ++col) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
      static_cast<float*>(output)[row * n + col] = sum;
    }
  }
}

// The kernel's factor is guessed, and so it is 1.
template <int n>
void saxpyLoop(const void* first, const void* /*second*/, void* __restrict output) {
  const volatile float factor = 1;
  const float a = factor;
  const auto* x = static_cast<const float*>(first);
  auto* y = static_cast<float*>(output);
  for (int i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}

constexpr SpeedCase kSpeedCases[]{{"blur", 3840, 2160, "16x16", blurLoop<3840, 2160>},
                                  {"mandelbrot", 1920, 1080, "16x16", mandelbrotLoop<1920, 1080>},
                                  {"multiply", 1000, 1000, "16x16", multiplyLoop<1000>},
                                  {"saxpy", 1 << 24, 1, "256", saxpyLoop<1 << 24>}};

}  // namespace

std::span<const SpeedCase> speedCases() { return kSpeedCases; }

}  // namespace gridlens
