// Level 2 of cuBLAS.

#include "blas_handle.h"

namespace gridlens::runtime {
namespace {

struct GivenTriangle {
  BlasOperand::Storage storage;
  cublasFillMode_t half;
  int n;
  const void* start;
  int leading = 1;
  int diagonals = BlasOperand::kAll;

  BlasOperand in(BlasRequest& call) const { return call.triangle(storage, half, n, start, leading, diagonals); }
};

struct GivenVector {
  const void* start;
  int increment;
};

cublasStatus_t timesVector(BlasRequest& call, const BlasOperand& a, const void* alpha, GivenVector x, const void* beta,
                           GivenVector y) {
  return call.send({Blas::vectorProduct, a, call.vector('x', a.isTransposed ? a.rows : a.columns, x.start, x.increment),
                    call.vector('y', a.isTransposed ? a.columns : a.rows, y.start, y.increment), call.scalar(alpha),
                    call.scalar(beta)});
}

// `band` has the diagonals below and above.
cublasStatus_t generalTimesVector(BlasRequest call, cublasOperation_t op, int m, int n, const void* start, int leading,
                                  std::optional<std::pair<int, int>> band, const void* alpha, GivenVector x,
                                  const void* beta, GivenVector y) {
  BlasOperand a = call.matrix('A', op == CUBLAS_OP_N ? m : n, op == CUBLAS_OP_N ? n : m, start, leading, op);
  if (band) {
    a.storage = BlasOperand::band;
    a.below = band->first;
    a.above = band->second;
  }
  return timesVector(call, a, alpha, x, beta, y);
}

cublasStatus_t symmetricTimesVector(BlasRequest call, GivenTriangle given, const void* alpha, GivenVector x,
                                    const void* beta, GivenVector y) {
  BlasOperand a = given.in(call);
  a.isSymmetric = true;
  return timesVector(call, a, alpha, x, beta, y);
}

cublasStatus_t applyTriangle(BlasRequest call, Blas::Operation operation, GivenTriangle given, cublasOperation_t op,
                             cublasDiagType_t diagonal, GivenVector x) {
  BlasOperand a = given.in(call);
  a.isTransposed = op != CUBLAS_OP_N;
  a.hasUnitDiagonal = diagonal == CUBLAS_DIAG_UNIT;
  if (static_cast<unsigned>(op) > CUBLAS_OP_C || static_cast<unsigned>(diagonal) > CUBLAS_DIAG_UNIT)
    call.refusal = Blas::badValue;
  return call.send({operation, a, {}, call.vector('x', given.n, x.start, x.increment)});
}

cublasStatus_t updateGeneral(BlasRequest call, int m, int n, const void* alpha, GivenVector x, GivenVector y,
                             void* start, int leading) {
  return call.send({Blas::update, call.vector('x', m, x.start, x.increment), call.vector('y', n, y.start, y.increment),
                    call.matrix('A', m, n, start, leading), call.scalar(alpha)});
}

cublasStatus_t updateSymmetric(BlasRequest call, GivenTriangle given, const void* alpha, GivenVector x,
                               std::optional<GivenVector> y = {}) {
  const BlasOperand first = call.vector('x', given.n, x.start, x.increment);
  return call.send({y ? Blas::updateTwice : Blas::update, first,
                    y ? call.vector('y', given.n, y->start, y->increment) : first, given.in(call), call.scalar(alpha)});
}

}  // namespace
}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
extern "C" {

#define GRIDLENS_LEVEL_2(S, Real, type)                                                                                \
  cublasStatus_t cublas##S##gemv_v2(cublasHandle_t handle, cublasOperation_t op, int m, int n, const Real* alpha,      \
                                    const Real* A, int lda, const Real* x, int incx, const Real* beta, Real* y,        \
                                    int incy) {                                                                        \
    return generalTimesVector({__func__, handle, BlasOperand::type}, op, m, n, A, lda, {}, alpha, {x, incx}, beta,     \
                              {y, incy});                                                                              \
  }                                                                                                                    \
  cublasStatus_t cublas##S##gbmv_v2(cublasHandle_t handle, cublasOperation_t op, int m, int n, int below, int above,   \
                                    const Real* alpha, const Real* A, int lda, const Real* x, int incx,                \
                                    const Real* beta, Real* y, int incy) {                                             \
    return generalTimesVector({__func__, handle, BlasOperand::type}, op, m, n, A, lda, std::pair(below, above), alpha, \
                              {x, incx}, beta, {y, incy});                                                             \
  }                                                                                                                    \
  cublasStatus_t cublas##S##symv_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, const Real* alpha,        \
                                    const Real* A, int lda, const Real* x, int incx, const Real* beta, Real* y,        \
                                    int incy) {                                                                        \
    return symmetricTimesVector({__func__, handle, BlasOperand::type}, {BlasOperand::full, triangle, n, A, lda},       \
                                alpha, {x, incx}, beta, {y, incy});                                                    \
  }                                                                                                                    \
  cublasStatus_t cublas##S##sbmv_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, int k, const Real* alpha, \
                                    const Real* A, int lda, const Real* x, int incx, const Real* beta, Real* y,        \
                                    int incy) {                                                                        \
    return symmetricTimesVector({__func__, handle, BlasOperand::type}, {BlasOperand::band, triangle, n, A, lda, k},    \
                                alpha, {x, incx}, beta, {y, incy});                                                    \
  }                                                                                                                    \
  cublasStatus_t cublas##S##spmv_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, const Real* alpha,        \
                                    const Real* A, const Real* x, int incx, const Real* beta, Real* y, int incy) {     \
    return symmetricTimesVector({__func__, handle, BlasOperand::type}, {BlasOperand::packed, triangle, n, A}, alpha,   \
                                {x, incx}, beta, {y, incy});                                                           \
  }                                                                                                                    \
  cublasStatus_t cublas##S##trmv_v2(cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,            \
                                    cublasDiagType_t diagonal, int n, const Real* A, int lda, Real* x, int incx) {     \
    return applyTriangle({__func__, handle, BlasOperand::type}, Blas::multiply,                                        \
                         {BlasOperand::full, triangle, n, A, lda}, op, diagonal, {x, incx});                           \
  }                                                                                                                    \
  cublasStatus_t cublas##S##tbmv_v2(cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,            \
                                    cublasDiagType_t diagonal, int n, int k, const Real* A, int lda, Real* x,          \
                                    int incx) {                                                                        \
    return applyTriangle({__func__, handle, BlasOperand::type}, Blas::multiply,                                        \
                         {BlasOperand::band, triangle, n, A, lda, k}, op, diagonal, {x, incx});                        \
  }                                                                                                                    \
  cublasStatus_t cublas##S##tpmv_v2(cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,            \
                                    cublasDiagType_t diagonal, int n, const Real* A, Real* x, int incx) {              \
    return applyTriangle({__func__, handle, BlasOperand::type}, Blas::multiply, {BlasOperand::packed, triangle, n, A}, \
                         op, diagonal, {x, incx});                                                                     \
  }                                                                                                                    \
  cublasStatus_t cublas##S##trsv_v2(cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,            \
                                    cublasDiagType_t diagonal, int n, const Real* A, int lda, Real* x, int incx) {     \
    return applyTriangle({__func__, handle, BlasOperand::type}, Blas::solve, {BlasOperand::full, triangle, n, A, lda}, \
                         op, diagonal, {x, incx});                                                                     \
  }                                                                                                                    \
  cublasStatus_t cublas##S##tbsv_v2(cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,            \
                                    cublasDiagType_t diagonal, int n, int k, const Real* A, int lda, Real* x,          \
                                    int incx) {                                                                        \
    return applyTriangle({__func__, handle, BlasOperand::type}, Blas::solve,                                           \
                         {BlasOperand::band, triangle, n, A, lda, k}, op, diagonal, {x, incx});                        \
  }                                                                                                                    \
  cublasStatus_t cublas##S##tpsv_v2(cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,            \
                                    cublasDiagType_t diagonal, int n, const Real* A, Real* x, int incx) {              \
    return applyTriangle({__func__, handle, BlasOperand::type}, Blas::solve, {BlasOperand::packed, triangle, n, A},    \
                         op, diagonal, {x, incx});                                                                     \
  }                                                                                                                    \
  cublasStatus_t cublas##S##ger_v2(cublasHandle_t handle, int m, int n, const Real* alpha, const Real* x, int incx,    \
                                   const Real* y, int incy, Real* A, int lda) {                                        \
    return updateGeneral({__func__, handle, BlasOperand::type}, m, n, alpha, {x, incx}, {y, incy}, A, lda);            \
  }                                                                                                                    \
  cublasStatus_t cublas##S##syr_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, const Real* alpha,         \
                                   const Real* x, int incx, Real* A, int lda) {                                        \
    return updateSymmetric({__func__, handle, BlasOperand::type}, {BlasOperand::full, triangle, n, A, lda}, alpha,     \
                           {x, incx});                                                                                 \
  }                                                                                                                    \
  cublasStatus_t cublas##S##spr_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, const Real* alpha,         \
                                   const Real* x, int incx, Real* A) {                                                 \
    return updateSymmetric({__func__, handle, BlasOperand::type}, {BlasOperand::packed, triangle, n, A}, alpha,        \
                           {x, incx});                                                                                 \
  }                                                                                                                    \
  cublasStatus_t cublas##S##syr2_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, const Real* alpha,        \
                                    const Real* x, int incx, const Real* y, int incy, Real* A, int lda) {              \
    return updateSymmetric({__func__, handle, BlasOperand::type}, {BlasOperand::full, triangle, n, A, lda}, alpha,     \
                           {x, incx}, GivenVector{y, incy});                                                           \
  }                                                                                                                    \
  cublasStatus_t cublas##S##spr2_v2(cublasHandle_t handle, cublasFillMode_t triangle, int n, const Real* alpha,        \
                                    const Real* x, int incx, const Real* y, int incy, Real* A) {                       \
    return updateSymmetric({__func__, handle, BlasOperand::type}, {BlasOperand::packed, triangle, n, A}, alpha,        \
                           {x, incx}, GivenVector{y, incy});                                                           \
  }
GRIDLENS_LEVEL_2(S, float, f32)
GRIDLENS_LEVEL_2(D, double, f64)
#undef GRIDLENS_LEVEL_2

}  // extern "C"
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
