// Layered textures, cubemaps and surfaces. layers.txt is what this printed on an H200 with CUDA 13.0.
#include <cstdio>

constexpr int kSide = 4, kLayers = 6;
__managed__ float found[8];

__global__ void layered(cudaTextureObject_t texture) {
  found[threadIdx.x] = tex2DLayered<float>(texture, 1.75f, 2.5f, threadIdx.x);
}
__global__ void cube(cudaTextureObject_t texture) {
  const float3 ways[] = {{1, 0.25f, -0.5f}, {-2, 1, 0.5f},  {0.5f, 1, 0.25f},  {0.5f, -1, 0.25f},
                         {0.5f, 0.25f, 1},  {1, 0.5f, -2}, {1, 0.875f, 0.875f}, {0, 0, 3}};
  found[threadIdx.x] = texCubemap<float>(texture, ways[threadIdx.x].x, ways[threadIdx.x].y, ways[threadIdx.x].z);
}
__global__ void mark(cudaSurfaceObject_t surface) {
  surf2Dwrite(-1.0f - threadIdx.x, surface, 4 * threadIdx.x, threadIdx.x, cudaBoundaryModeZero);
}
__global__ void look(cudaSurfaceObject_t surface) {
  found[threadIdx.x] = surf2Dread<float>(surface, 4 * threadIdx.x, 2, cudaBoundaryModeZero);
}

void show() {
  std::printf("%s:", cudaGetErrorName(cudaDeviceSynchronize()));
  for (const float each : found) std::printf(" %.1f", each);
  std::puts("");
}

cudaResourceDesc arrayOf(int layers, unsigned flags) {
  float texels[kSide * kSide * kLayers];
  for (int i = 0; i < kSide * kSide * kLayers; ++i) texels[i] = 16 * i;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms how = {};
  cudaMalloc3DArray(&how.dstArray, &format, make_cudaExtent(kSide, kSide, layers), flags);
  how.srcPtr = make_cudaPitchedPtr(texels, kSide * sizeof(float), kSide, kSide);
  how.extent = make_cudaExtent(kSide, kSide, layers ? layers : 1);
  how.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&how);
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = how.dstArray;
  return resource;
}

int main() {
  cudaTextureDesc how = {};
  how.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t object;
  cudaResourceDesc resource = arrayOf(kLayers, cudaArrayLayered);
  cudaCreateTextureObject(&object, &resource, &how, nullptr);
  layered<<<1, 8>>>(object);
  show();
  resource = arrayOf(kLayers, cudaArrayCubemap);
  how.normalizedCoords = 1;
  cudaCreateTextureObject(&object, &resource, &how, nullptr);
  cube<<<1, 8>>>(object);
  show();
  resource = arrayOf(0, cudaArraySurfaceLoadStore);
  cudaCreateSurfaceObject(&object, &resource);
  mark<<<1, 8>>>(object);
  look<<<1, 8>>>(object);
  show();
}
