#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cstdio>

struct Scramble {
  __device__ int operator()(int i) const { return i * 7919 % 20000; }
};

int main() {
  thrust::device_vector<int> numbers(20000);
  thrust::transform(thrust::make_counting_iterator(0), thrust::make_counting_iterator(20000), numbers.begin(), Scramble());
  thrust::sort(numbers.begin(), numbers.end());
  std::printf("%d %d", int(numbers[12345]), thrust::reduce(numbers.begin(), numbers.end()));
  thrust::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
  std::printf(" %d\n", int(numbers[100]));
}
