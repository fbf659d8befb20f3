// Compares wmma with a plain loop in each shape and layout, through shared memory too, and makes the usual mistakes.
#include <mma.h>

#include <cstdio>
#include <string>
#include <type_traits>
using namespace nvcuda::wmma;

constexpr int kStride = 40;

template <int M, int N, class In, class LayoutA, class LayoutB, class Sum>
__global__ void product(Sum* c, const In* a, const In* b, layout_t layout) {
  __shared__ __align__(32) Sum staged[32 * kStride];
  fragment<matrix_a, M, N, 16, In, LayoutA> left;
  fragment<matrix_b, M, N, 16, In, LayoutB> right;
  fragment<accumulator, M, N, 16, Sum> sum;
  load_matrix_sync(sum, c, kStride, layout);
  load_matrix_sync(left, a, kStride);
  load_matrix_sync(right, b, kStride);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(staged, sum, kStride, mem_row_major);
  for (int i = threadIdx.x; i < M * N; i += 32) c[i / N * kStride + i % N] = staged[i / N * kStride + i % N];
}

float valueAt(int i, int modulus) { return i * 3 % modulus - 3; }

template <class T>
T* filled(int count, int modulus) {
  T* data;
  cudaMallocManaged(&data, count * sizeof(T));
  for (int i = 0; i < count; ++i) data[i] = valueAt(i, modulus);
  return data;
}

template <int M, int N, class In, class LayoutA, class LayoutB, class Sum>
void compare(layout_t layout, int threads = 32, int elementsOfA = 32 * kStride) {
  Sum* c = filled<Sum>(32 * kStride, 13);
  product<M, N, In, LayoutA, LayoutB><<<1, threads>>>(c, filled<In>(elementsOfA, 7), filled<In>(32 * kStride, 11), layout);
  cudaDeviceSynchronize();
  const auto at = [](bool byRows, int row, int column) { return byRows ? row * kStride + column : column * kStride + row; };
  int wrong = 0;
  for (int i = 0; i < M * N; ++i) {
    float sum = valueAt(at(layout == mem_row_major, i / N, i % N), 13);
    for (int k = 0; k < 16; ++k) {
      sum += valueAt(at(std::is_same<LayoutA, row_major>(), i / N, k), 7) * valueAt(at(std::is_same<LayoutB, row_major>(), k, i % N), 11);
    }
    wrong += float(c[at(true, i / N, i % N)]) != sum;
  }
  printf("%d ", wrong);
  cudaDeviceReset();
}

int main(int, char** words) {
  const std::string scenario = words[1];
  if (scenario != "values") {
    compare<16, 16, half, row_major, row_major, float>(mem_row_major, scenario == "half-a-warp" ? 16 : 32, scenario == "short" ? 15 * kStride : 16 * kStride);
    return 0;
  }
  compare<16, 16, half, row_major, row_major, float>(mem_row_major);
  compare<16, 16, half, col_major, col_major, half>(mem_col_major);
  compare<32, 8, half, row_major, col_major, half>(mem_row_major);
  compare<32, 8, half, col_major, row_major, float>(mem_col_major);
  compare<8, 32, half, row_major, col_major, float>(mem_col_major);
  compare<8, 32, half, col_major, row_major, half>(mem_row_major);
  compare<32, 8, __nv_bfloat16, row_major, row_major, float>(mem_row_major);
}
