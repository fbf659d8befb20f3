// Products and sums of matrices in cuBLAS.

#include "blas_handle.h"

namespace gridlens::runtime {
namespace {

struct ProductShape {
  cublasOperation_t opA, opB;
  int m, n, k;
  int batch = 1;
  bool hasLists = false;
};

struct GivenMatrix {
  // Of the elements, or of a list of pointers to them.
  template <class Pointee>
  GivenMatrix(Pointee* itsStart, int itsLeading, long long itsStride = 0, std::optional<cudaDataType> itsType = {})
      : start(static_cast<const void*>(itsStart)), leading(itsLeading), stride(itsStride), type(itsType) {}

  const void* start;
  int leading;
  long long stride;
  std::optional<cudaDataType> type;
};

cublasStatus_t multiplyMatrices(BlasRequest call, ProductShape shape, const void* alpha, GivenMatrix a, GivenMatrix b,
                                const void* beta, GivenMatrix c) {
  const auto operand = [&](char name, const GivenMatrix& given, int rows, int columns, cublasOperation_t op) {
    BlasOperand matrix = call.matrix(name, rows, columns, given.start, given.leading, op);
    matrix.isList = shape.hasLists;
    matrix.stride = given.stride;
    if (given.type) matrix.type = blasTypeOf(*given.type).value_or(call.type);
    return matrix;
  };
  return call.send({Blas::product, operand('A', a, shape.m, shape.k, shape.opA),
                    operand('B', b, shape.k, shape.n, shape.opB), operand('C', c, shape.m, shape.n, CUBLAS_OP_N),
                    call.scalar(alpha), call.scalar(beta), shape.batch});
}

// cuBLAS reads int8 four at a time.
bool fitsIntegerProduct(const ProductShape& shape, const GivenMatrix& a, const GivenMatrix& b) {
  const auto isAligned = [&](const GivenMatrix& matrix) {
    return matrix.leading % 4 == 0 && (shape.hasLists || reinterpret_cast<std::uintptr_t>(matrix.start) % 4 == 0);
  };
  return isAligned(a) && isAligned(b);
}

template <class Compute>
cublasStatus_t multiplyMixed(const char* function, cublasHandle_t handle, Compute compute, ProductShape shape,
                             const void* alpha, GivenMatrix a, GivenMatrix b, const void* beta, GivenMatrix c) {
  const auto scalars = blasTypeOf(compute);
  const auto in = a.type ? blasTypeOf(*a.type) : std::nullopt;
  const auto out = c.type ? blasTypeOf(*c.type) : std::nullopt;
  if (!scalars || !in || !out || a.type != b.type || !typesGoTogether(*scalars, *in, *out))
    return refuseBlas(function, Blas::unknownTypes);
  if (scalars == BlasOperand::i32 && !fitsIntegerProduct(shape, a, b)) return refuseBlas(function, Blas::unsupported);
  return multiplyMatrices({function, handle, *scalars}, shape, alpha, a, b, beta, c);
}

cublasStatus_t addMatrices(BlasRequest call, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                           const void* alpha, GivenMatrix a, const void* beta, GivenMatrix b, GivenMatrix c) {
  // In place, an operand must lie exactly as the result does.
  for (const auto& [given, op] : {std::pair(a, opA), {b, opB}}) {
    if (given.start == c.start && (op != CUBLAS_OP_N || given.leading != c.leading)) call.refusal = Blas::badValue;
  }
  return call.send({Blas::sum, call.matrix('A', m, n, a.start, a.leading, opA),
                    call.matrix('B', m, n, b.start, b.leading, opB), call.matrix('C', m, n, c.start, c.leading),
                    call.scalar(alpha), call.scalar(beta)});
}

}  // namespace
}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
extern "C" {

#define GRIDLENS_PRODUCTS(plain, S, Real, type)                                                                       \
  cublasStatus_t plain(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,      \
                       const Real* alpha, const Real* A, int lda, const Real* B, int ldb, const Real* beta, Real* C,  \
                       int ldc) {                                                                                     \
    return multiplyMatrices({__func__, handle, BlasOperand::type}, {opA, opB, m, n, k}, alpha, {A, lda}, {B, ldb},    \
                            beta, {C, ldc});                                                                          \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemmBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,   \
                                        int n, int k, const Real* alpha, const Real* const A[], int lda,              \
                                        const Real* const B[], int ldb, const Real* beta, Real* const C[], int ldc,   \
                                        int count) {                                                                  \
    return multiplyMatrices({__func__, handle, BlasOperand::type}, {opA, opB, m, n, k, count, true}, alpha, {A, lda}, \
                            {B, ldb}, beta, {C, ldc});                                                                \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB,   \
                                               int m, int n, int k, const Real* alpha, const Real* A, int lda,        \
                                               long long strideA, const Real* B, int ldb, long long strideB,          \
                                               const Real* beta, Real* C, int ldc, long long strideC, int count) {    \
    return multiplyMatrices({__func__, handle, BlasOperand::type}, {opA, opB, m, n, k, count}, alpha,                 \
                            {A, lda, strideA}, {B, ldb, strideB}, beta, {C, ldc, strideC});                           \
  }
GRIDLENS_PRODUCTS(cublasSgemm_v2, S, float, f32)
GRIDLENS_PRODUCTS(cublasDgemm_v2, D, double, f64)
GRIDLENS_PRODUCTS(cublasHgemm, H, __half, f16)
#undef GRIDLENS_PRODUCTS

#define GRIDLENS_SUMS(S, Real, type)                                                                                  \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,   \
                                 const Real* alpha, const Real* A, int lda, const Real* beta, const Real* B, int ldb, \
                                 Real* C, int ldc) {                                                                  \
    return addMatrices({__func__, handle, BlasOperand::type}, opA, opB, m, n, alpha, {A, lda}, beta, {B, ldb},        \
                       {C, ldc});                                                                                     \
  }
GRIDLENS_SUMS(S, float, f32)
GRIDLENS_SUMS(D, double, f64)
#undef GRIDLENS_SUMS

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                             const float* alpha, const void* A, cudaDataType typeA, int lda, const void* B,
                             cudaDataType typeB, int ldb, const float* beta, void* C, cudaDataType typeC, int ldc) {
  return multiplyMixed(__func__, handle, CUDA_R_32F, {opA, opB, m, n, k}, alpha, {A, lda, 0, typeA}, {B, ldb, 0, typeB},
                       beta, {C, ldc, 0, typeC});
}

}  // extern "C"

// The header gives each its linkage.
#define GRIDLENS_MIXED_PRODUCTS(Compute)                                                                            \
  cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,    \
                              int k, const void* alpha, const void* A, cudaDataType typeA, int lda, const void* B,  \
                              cudaDataType typeB, int ldb, const void* beta, void* C, cudaDataType typeC, int ldc,  \
                              Compute compute, cublasGemmAlgo_t /*algorithm*/) {                                    \
    return multiplyMixed(__func__, handle, compute, {opA, opB, m, n, k}, alpha, {A, lda, 0, typeA},                 \
                         {B, ldb, 0, typeB}, beta, {C, ldc, 0, typeC});                                             \
  }                                                                                                                 \
  cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,    \
                                     int n, int k, const void* alpha, const void* const A[], cudaDataType typeA,    \
                                     int lda, const void* const B[], cudaDataType typeB, int ldb, const void* beta, \
                                     void* const C[], cudaDataType typeC, int ldc, int count, Compute compute,      \
                                     cublasGemmAlgo_t /*algorithm*/) {                                              \
    return multiplyMixed(__func__, handle, compute, {opA, opB, m, n, k, count, true}, alpha, {A, lda, 0, typeA},    \
                         {B, ldb, 0, typeB}, beta, {C, ldc, 0, typeC});                                             \
  }                                                                                                                 \
  cublasStatus_t cublasGemmStridedBatchedEx(                                                                        \
      cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const void* alpha,  \
      const void* A, cudaDataType typeA, int lda, long long strideA, const void* B, cudaDataType typeB, int ldb,    \
      long long strideB, const void* beta, void* C, cudaDataType typeC, int ldc, long long strideC, int count,      \
      Compute compute, cublasGemmAlgo_t /*algorithm*/) {                                                            \
    return multiplyMixed(__func__, handle, compute, {opA, opB, m, n, k, count}, alpha, {A, lda, strideA, typeA},    \
                         {B, ldb, strideB, typeB}, beta, {C, ldc, strideC, typeC});                                 \
  }
GRIDLENS_MIXED_PRODUCTS(cublasComputeType_t)
GRIDLENS_MIXED_PRODUCTS(cudaDataType)
#undef GRIDLENS_MIXED_PRODUCTS
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
