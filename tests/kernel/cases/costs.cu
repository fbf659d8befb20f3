// One warp's requests, with the stride between lanes as an argument.
template <class Element>
__global__ void strided(const Element* in, Element* out, int step) {
  __shared__ Element s[32 * 33];
  s[threadIdx.x * step] = in[threadIdx.x * step];
  __syncthreads();
  out[threadIdx.x] = s[(31 - threadIdx.x) * step];
}
template __global__ void strided<char>(const char*, char*, int);
template __global__ void strided<float>(const float*, float*, int);
template __global__ void strided<double>(const double*, double*, int);
template __global__ void strided<float4>(const float4*, float4*, int);

template <bool interleaved>
__global__ void reduce(const int* in, int* out) {
  __shared__ int s[256];
  const unsigned t = threadIdx.x;
  s[t] = in[t];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned distance = interleaved ? step : blockDim.x / 2 / step;
    if (interleaved ? t % (2 * step) == 0 : t < distance) s[t] += s[t + distance];
  }
  if (t == 0) *out = s[0];
}
template __global__ void reduce<true>(const int*, int*);
template __global__ void reduce<false>(const int*, int*);
