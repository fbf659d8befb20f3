#include "kernels/cuda_baseline.h"

namespace gridlens {
namespace {

__global__ void baselineKernel(const std::uint8_t* input, std::uint8_t* output, int width, int height, int threshold) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  output[y * width + x] = thresholded(input, y * width + x, threshold);
}

}  // namespace

cudaError_t launchBaseline(Dim3 grid, Dim3 block, const KernelArguments& arguments) {
  baselineKernel<<<dim3(grid.x, grid.y), dim3(block.x, block.y), 0, cudaStreamPerThread>>>(
      arguments.input, arguments.output, arguments.width, arguments.height, arguments.threshold);
  return cudaGetLastError();
}

}  // namespace gridlens
