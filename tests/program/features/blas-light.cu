// cublasLtMatmul against plain loops, for every order of the four matrices and each transposition.

#include <cublasLt.h>

#include <cstdio>
#include <string>

constexpr int kBatch = 2;

struct Matrix {
  Matrix(int rows, int columns, bool isByRows, int spare)
      : isByRows(isByRows), leading((isByRows ? columns : rows) + spare) {
    cudaMallocManaged(&values, kBatch * stride * sizeof(float));
    for (int i = 0; i < kBatch * stride; ++i) values[i] = i * rows % 11;
    const int order = isByRows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL, batch = kBatch;
    cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, rows, columns, leading);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
  }
  ~Matrix() {
    cublasLtMatrixLayoutDestroy(layout);
    cudaFree(values);
  }
  float at(int number, int row, int column, bool isTurned = false) const {
    return values[number * stride + (isByRows != isTurned ? row * leading + column : column * leading + row)];
  }

  bool isByRows;
  int leading;
  long long stride = 32;
  float* values;
  cublasLtMatrixLayout_t layout;
};

int main(int, char** words) {
  const std::string scenario = words[1];
  const int m = 2, n = 3, k = 4;
  const float alpha = 2, beta = 3;
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t product;
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const cublasLtEpilogue_t epilogue = scenario == "epilogue" ? CUBLASLT_EPILOGUE_RELU : CUBLASLT_EPILOGUE_DEFAULT;
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  int products = 0, wrong = 0;
  for (int bits = 0; bits < 64; ++bits) {
    const int opA = bits >> 4 & 1, opB = bits >> 5;
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &opA, sizeof opA);
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSB, &opB, sizeof opB);
    const Matrix a(opA ? k : m, opA ? m : k, bits & 1, scenario == "leading" ? -1 : 1);
    const Matrix b(opB ? n : k, opB ? k : n, bits & 2, 0), c(m, n, bits & 4, 2), d(m, n, bits & 8, 1);
    products += cublasLtMatmul(handle, product, &alpha, a.values, a.layout, b.values, b.layout, &beta, c.values,
                               c.layout, d.values, d.layout, nullptr, nullptr, 0, 0) == CUBLAS_STATUS_SUCCESS;
    cudaDeviceSynchronize();
    for (int place = 0; place < kBatch * m * n; ++place) {
      const int number = place / (m * n), row = place / n % m, column = place % n;
      float sum = beta * c.at(number, row, column);
      for (int i = 0; i < k; ++i) sum += alpha * a.at(number, row, i, opA) * b.at(number, i, column, opB);
      wrong += sum != d.at(number, row, column);
    }
  }
  printf("%d products, %d wrong", products, wrong);
  return cublasLtMatmulDescDestroy(product) + cublasLtDestroy(handle);
}
