// What textures give. textures.txt is what this printed on an H200 with CUDA 13.0.
#include <cstdio>

constexpr int kWidth = 8, kHeight = 4, kPlaces = 10;
__constant__ float2 places[kPlaces] = {{0, 0},      {0.5f, 0.5f},   {1.25f, 0.75f}, {3, 2},        {7.875f, 3.5f},
                                       {8.25f, 1},  {-0.75f, -1.5f}, {-9.5f, 5.25f}, {17.5f, 2.25f}, {2.625f, 1.125f}};
__managed__ float4 found[kPlaces];

__global__ void sample(cudaTextureObject_t texture, float2 scale) {
  found[threadIdx.x].x = tex2D<float>(texture, places[threadIdx.x].x / scale.x, places[threadIdx.x].y / scale.y);
}
__global__ void sampleRow(cudaTextureObject_t texture) { found[threadIdx.x].x = tex1D<float>(texture, places[threadIdx.x].x); }
__global__ void sampleColor(cudaTextureObject_t texture) {
  found[threadIdx.x] = tex2D<float4>(texture, places[threadIdx.x].x, places[threadIdx.x].y);
}
template <class Texel>
__global__ void fetch(cudaTextureObject_t texture) {
  found[threadIdx.x].x = tex1Dfetch<Texel>(texture, 4 * int(threadIdx.x) - 1);
}

void show(const char* title, bool colors = false) {
  std::printf("%s %s:", title, cudaGetErrorName(cudaDeviceSynchronize()));
  for (const float4& each : found) {
    colors ? std::printf(" %.2f,%.2f,%.2f,%.2f", each.x, each.y, each.z, each.w) : std::printf(" %.1f", each.x);
  }
  std::puts("");
}

cudaTextureObject_t make(const cudaResourceDesc& resource, const cudaTextureDesc& how) {
  cudaTextureObject_t texture = 0;
  if (const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr)) std::puts(cudaGetErrorName(error));
  return texture;
}

template <class Texel>
cudaResourceDesc arrayOf(const Texel* texels, int height) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaMallocArray(&resource.res.array.array, &format, kWidth, height);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, kWidth * sizeof(Texel), kWidth * sizeof(Texel),
                      height ? height : 1, cudaMemcpyHostToDevice);
  return resource;
}

int main() {
  float greys[kWidth * kHeight];
  uchar4 colors[kWidth * kHeight];
  float4 wide[kWidth * kHeight];
  short shorts[kWidth * kHeight];
  for (int i = 0; i < kWidth * kHeight; ++i) {
    greys[i] = 64 * (i + 1);
    colors[i] = make_uchar4(8 * i, 255 - i, i * i, 255);
    wide[i] = make_float4(i, -i, 2 * i, 1);
    shorts[i] = 100 - 9 * i;
  }
  const cudaResourceDesc array = arrayOf(greys, kHeight);
  for (int choice = 0; choice < 16; ++choice) {
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = cudaTextureAddressMode(choice % 4);
    how.filterMode = cudaTextureFilterMode(choice / 4 % 2);
    how.normalizedCoords = choice / 8;
    const cudaTextureObject_t texture = make(array, how);
    sample<<<1, kPlaces>>>(texture, choice / 8 ? make_float2(kWidth, kHeight) : make_float2(1, 1));
    std::printf("address %d filter %d normalized %d", choice % 4, choice / 4 % 2, choice / 8);
    show("");
    cudaDestroyTextureObject(texture);
  }
  cudaTextureDesc linear = {};
  linear.filterMode = cudaFilterModeLinear;
  sampleRow<<<1, kPlaces>>>(make(arrayOf(greys, 0), linear));
  show("row");
  sampleColor<<<1, kPlaces>>>(make(arrayOf(wide, kHeight), {}));
  show("float4", true);
  std::printf("filtering integers: ");
  make(arrayOf(colors, kHeight), linear);
  linear.readMode = cudaReadModeNormalizedFloat;
  sampleColor<<<1, kPlaces>>>(make(arrayOf(colors, kHeight), linear));
  show("uchar4", true);

  cudaResourceDesc pitched = {cudaResourceTypePitch2D};
  pitched.res.pitch2D = {nullptr, cudaCreateChannelDesc<float>(), kWidth, kHeight};
  cudaMallocPitch(&pitched.res.pitch2D.devPtr, &pitched.res.pitch2D.pitchInBytes, kWidth * 4, kHeight);
  cudaMemcpy2D(pitched.res.pitch2D.devPtr, pitched.res.pitch2D.pitchInBytes, greys, kWidth * 4, kWidth * 4, kHeight,
               cudaMemcpyHostToDevice);
  sample<<<1, kPlaces>>>(make(pitched, {}), make_float2(1, 1));
  show("pitched");
  std::printf("odd pitch: ");
  pitched.res.pitch2D.pitchInBytes = 36;
  make(pitched, {});

  cudaResourceDesc flat = {cudaResourceTypeLinear};
  flat.res.linear = {nullptr, cudaCreateChannelDesc<short>(), sizeof shorts};
  cudaMalloc(&flat.res.linear.devPtr, sizeof shorts);
  cudaMemcpy(flat.res.linear.devPtr, shorts, sizeof shorts, cudaMemcpyHostToDevice);
  fetch<short><<<1, kPlaces>>>(make(flat, {}));
  show("linear");
}
