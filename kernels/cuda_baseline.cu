// The right kernel with nothing recorded, for the benchmark to compare with.

#include "kernels/lesson_kernel.h"

namespace gridlens {

extern "C" __global__ void baseline(const std::uint8_t* input, std::uint8_t* output, int width, int height,
                                    int threshold) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  output[y * width + x] = thresholded(input, y * width + x, threshold);
}

}  // namespace gridlens
