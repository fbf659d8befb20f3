// Compares cuBLAS with plain loops, and makes the usual mistakes. The numbers are small and whole, so sums are exact.
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

using Entry = std::function<double(int, int)>;
cublasHandle_t h;
int compared = 0;

template <class T>
T* managed(int count, std::function<double(int)> value) {
  T* data;
  cudaMallocManaged(&data, count * sizeof(T));
  for (int i = 0; i < count; ++i) data[i] = T(value(i));
  return data;
}
double some(int i) { return i * 7 % 11 - 4; }
double other(int i) { return i * 5 % 7 - 2; }

template <class T>
void expect(const char* name, int status, const T* got, int rows, int columns, int ld, Entry wanted) {
  cudaDeviceSynchronize();
  bool same = status == 0;
  for (int i = 0; i < rows * columns; ++i) same &= double(got[i % rows + i / rows * ld]) == wanted(i % rows, i / rows);
  if (!same) printf("%s differs\n", name);
  ++compared;
}
double sum(int n, std::function<double(int)> term) { return n == 0 ? 0 : term(n - 1) + sum(n - 1, term); }

void products() {
  const int m = 3, n = 4, k = 5, ld = 6, step = 36;
  const float two = 2, less = -1;
  float *a = managed<float>(2 * step, some), *b = managed<float>(2 * step, other);
  for (int turns = 0; turns < 4; ++turns) {
    const auto opA = cublasOperation_t(turns % 2), opB = cublasOperation_t(turns / 2);
    const auto ofA = [&](int i, int j) { return some(opA ? j + i * ld : i + j * ld); };
    const auto ofB = [&](int i, int j) { return other(opB ? j + i * ld : i + j * ld); };
    float* c = managed<float>(step, some);
    expect("gemm", cublasSgemm(h, opA, opB, m, n, k, &two, a, ld, b, ld, &less, c, ld), c, m, n, ld, [&](int i, int j) {
      return 2 * sum(k, [&](int l) { return ofA(i, l) * ofB(l, j); }) - some(i + j * ld);
    });
    expect("geam", cublasSgeam(h, opA, opB, m, n, &two, a, ld, &less, b, ld, c, ld), c, m, n, ld,
           [&](int i, int j) { return 2 * ofA(i, j) - ofB(i, j); });
    cudaFree(c);
  }
  const auto N = CUBLAS_OP_N;
  const auto product = [&](int ofA, int ofB) {
    return [=](int i, int j) { return 2 * sum(k, [=](int l) { return some(ofA + i + l * ld) * other(ofB + l + j * ld); }); };
  };
  const float zero = 0;
  float* c = managed<float>(2 * step, [](int) { return NAN; });
  expect("strided", cublasSgemmStridedBatched(h, N, N, m, n, k, &two, a, ld, step, b, ld, 0, &zero, c, ld, step, 2),
         c + step, m, n, ld, product(step, 0));
  float *onHost[] = {a, a, b, b + step, c, c + step}, **lists;
  cudaMalloc(&lists, sizeof onHost);
  cublasSetVector(6, sizeof(float*), onHost, 1, lists, 1);
  expect("batched", cublasSgemmBatched(h, N, N, m, n, k, &two, lists, ld, lists + 2, ld, &zero, lists + 4, ld, 2),
         c + step, m, n, ld, product(0, step));
  __half *ha = managed<__half>(step, some), *hb = managed<__half>(step, other), *hc = managed<__half>(step, some);
  expect("Ex", cublasGemmEx(h, N, N, m, n, k, &two, ha, CUDA_R_16F, ld, hb, CUDA_R_16F, ld, &zero, c + step, CUDA_R_32F, ld, CUDA_R_32F, CUBLAS_GEMM_DEFAULT), c + step, m, n, ld, product(0, 0));
  const __half halves[] = {2.0f, 0.0f};
  expect("Hgemm", cublasHgemm(h, N, N, m, n, k, halves, ha, ld, hb, ld, halves + 1, hc, ld), hc, m, n, ld, product(0, 0));
  const int wholes[] = {2, 0};
  int* ic = managed<int>(step, some);
  signed char *ia = managed<signed char>(2 * step, some), *ib = managed<signed char>(2 * step, other);
  const auto integers = [&](int leading) {
    return cublasGemmEx(h, N, N, m, n, k, wholes, ia, CUDA_R_8I, leading, ib, CUDA_R_8I, leading, wholes + 1, ic, CUDA_R_32I, ld, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
  };
  expect("integers", integers(8), ic, m, n, ld, [&](int i, int j) {
    return 2 * sum(k, [&](int l) { return some(i + l * 8) * other(l + j * 8); });
  });
  if (integers(ld) != CUBLAS_STATUS_NOT_SUPPORTED) printf("unaligned integers are taken\n");
}

void vectors() {
  const int n = 5;
  const double two = 2, three = 3;
  double *x = managed<double>(2 * n, some), *y = managed<double>(n, other), got;
  const auto number = [&](const char* name, int status, double wanted) {
    expect(name, status, &got, 1, 1, 1, [&](int, int) { return wanted; });
  };
  number("dot", cublasDdot(h, n, x, -2, y, 1, &got), sum(n, [](int i) { return some(8 - 2 * i) * other(i); }));
  number("asum", cublasDasum(h, n, x, 2, &got), sum(n, [](int i) { return std::abs(some(2 * i)); }));
  number("nrm2", cublasDnrm2(h, 2, x, 1, &got), 5);
  int at[2];
  expect("iamax", cublasIdamax(h, n, x, 1, at) + cublasIdamin(h, n, x, 1, at + 1), at, 2, 1, 1, [](int i, int) { return 4 - i; });
  expect("axpy", cublasDaxpy(h, n, &two, x, 2, y, 1), y, n, 1, 1, [](int i, int) { return 2 * some(2 * i) + other(i); });
  expect("copy", cublasDcopy(h, n, x, 1, y, -1), y, n, 1, 1, [](int i, int) { return some(4 - i); });
  expect("swap", cublasDswap(h, n, x, 1, y, 1), x, n, 1, 1, [](int i, int) { return some(4 - i); });
  expect("rot", cublasDrot(h, n, x, 1, y, 1, &two, &three), y, n, 1, 1, [](int i, int) { return 2 * some(i) - 3 * some(4 - i); });
  double *z = managed<double>(n, other), *scalar;
  cudaMalloc(&scalar, sizeof(double));
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasDasum(h, 2, z, 1, scalar);
  expect("scal", cublasDscal(h, n, scalar, z, 1), z, n, 1, 1, [](int i, int) { return 5 * other(i); });
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
}

// Every kind of storage, with either half, turned or not, and with or without a unit diagonal.
void triangles() {
  const int n = 5, ld = 6, k = 2;
  const double two = 2, one = 1;
  const auto odd = [](int i) { return 2 * some(i) + 1; };
  double *a = managed<double>(ld * n, odd), *x = managed<double>(n, other), *y = managed<double>(n, other);
  for (int form = 0; form < 24; ++form) {
    const auto half = cublasFillMode_t(form % 2);
    const auto op = cublasOperation_t(form / 2 % 2);
    const auto unit = cublasDiagType_t(form / 4 % 2);
    const bool isBand = form / 8 == 1, isPacked = form / 8 == 2;
    const auto has = [&](int i, int j) { return (half ? i <= j : i >= j) && (!isBand || std::abs(i - j) <= k); };
    const auto place = [&](int i, int j) {
      if (isPacked) return half ? i + j * (j + 1) / 2 : i + (2 * n - j - 1) * j / 2;
      return j * ld + (isBand ? i - j + (half ? k : 0) : i);
    };
    const auto at = [&](int i, int j) { return has(i, j) ? odd(place(i, j)) : 0; };
    expect("trmv", isBand ? cublasDtbmv(h, half, op, unit, n, k, a, ld, x, 1) : isPacked ? cublasDtpmv(h, half, op, unit, n, a, x, 1) : cublasDtrmv(h, half, op, unit, n, a, ld, x, 1), x, n, 1, 1, [&](int i, int) {
      return sum(n, [&](int j) { return (unit && i == j ? 1 : op ? at(j, i) : at(i, j)) * other(j); });
    });
    expect("trsv", isBand ? cublasDtbsv(h, half, op, unit, n, k, a, ld, x, 1) : isPacked ? cublasDtpsv(h, half, op, unit, n, a, x, 1) : cublasDtrsv(h, half, op, unit, n, a, ld, x, 1), x, n, 1, 1, [](int i, int) { return other(i); });
    if (op || unit) continue;
    for (int i = 0; i < n; ++i) y[i] = some(i);
    expect("symv", isBand ? cublasDsbmv(h, half, n, k, &two, a, ld, x, 1, &one, y, 1) : isPacked ? cublasDspmv(h, half, n, &two, a, x, 1, &one, y, 1) : cublasDsymv(h, half, n, &two, a, ld, x, 1, &one, y, 1), y, n, 1, 1, [&](int i, int) {
      return some(i) + 2 * sum(n, [&](int j) { return (has(i, j) ? at(i, j) : at(j, i)) * other(j); });
    });
    if (isBand) continue;
    std::vector<double> wanted(a, a + ld * n);
    for (int i = 0; i < n * n; ++i) {
      const int r = i % n, c = i / n;
      if (has(r, c)) wanted[place(r, c)] += x[r] * x[c] + 2 * (x[r] * y[c] + y[r] * x[c]);
    }
    const int status = isPacked ? cublasDspr(h, half, n, &one, x, 1, a) + cublasDspr2(h, half, n, &two, x, 1, y, 1, a) : cublasDsyr(h, half, n, &one, x, 1, a, ld) + cublasDsyr2(h, half, n, &two, x, 1, y, 1, a, ld);
    expect("syr", status, a, ld * n, 1, 1, [&](int i, int) { return wanted[i]; });
    for (int i = 0; i < ld * n; ++i) a[i] = odd(i);
  }
  const double zero = 0;
  expect("gemv", cublasDgemv(h, CUBLAS_OP_T, n, 3, &one, a, ld, x, 1, &zero, y, 1), y, 3, 1, 1, [&](int j, int) { return sum(n, [&](int i) { return odd(i + j * ld) * other(i); }); });
  expect("gbmv", cublasDgbmv(h, CUBLAS_OP_N, 3, n, 2, 1, &one, a, ld, x, 1, &zero, y, 1), y, 3, 1, 1, [&](int i, int) {
    return sum(n, [&](int j) { return j - i > 1 ? 0 : odd(1 + i - j + j * ld) * other(j); });
  });
  expect("ger", cublasDger(h, 3, 4, &two, x, 1, x + 1, 1, a, ld), a, 3, 4, ld, [&](int i, int j) { return odd(i + j * ld) + 2 * other(i) * other(j + 1); });
}

int main(int, char** words) {
  const std::string scenario = words[1];
  cublasCreate(&h);
  if (scenario == "values") {
    products(), vectors(), triangles();
    return printf("%d", compared) < 0;
  }
  const float one = 1, zero = 0;
  float host[16] = {1, 2, 3, 4}, *a, *c;
  cudaMalloc(&a, sizeof host), cudaMalloc(&c, sizeof host);
  cublasSetMatrix(4, scenario == "unwritten" || scenario == "spare" ? 3 : 4, 4, host, 4, a, 4);
  const auto square = [&](const float* from, int ld, float* to) {
    printf("%d ", cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 3, &one, from, ld, from, ld, &zero, to, 4));
  };
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (scenario == "leading") square(a, 3, c);
  if (scenario == "host") square(host, 4, c);
  if (scenario == "long") square(a, 5, c);
  if (scenario == "alpha") cublasSscal(h, 4, c, a, 1);
  if (scenario == "handle") printf("%d ", cublasSscal(nullptr, 4, &one, a, 1));
  if (scenario == "unwritten" || scenario == "spare") {
    square(a, 4, c);
    cublasGetVector(scenario == "spare" ? 12 : 16, 4, c, 1, host, 1);
  }
  if (scenario == "early") {
    float* shared = managed<float>(16, some);
    square(a, 4, shared);
    printf("%g ", shared[0]);
  }
  if (scenario == "race" || scenario == "graph") {
    cublasSetStream(h, stream);
    if (scenario == "graph") cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cublasSaxpy(h, 4, &one, a, 1, a, 1);
    if (scenario == "graph") {
      cudaGraph_t graph;
      cudaGraphExec_t ready;
      cudaStreamEndCapture(stream, &graph);
      cudaGraphInstantiateWithFlags(&ready, graph, 0);
      cudaGraphLaunch(ready, stream), cudaGraphLaunch(ready, stream), cudaStreamSynchronize(stream);
    }
    cublasGetVector(2, 4, a, 2, host, 1);
    printf("%g ", host[1]);
  }
  printf("%d", cudaGetLastError());
}
