// Level 1 of cuBLAS.

#include "blas_handle.h"

namespace gridlens::runtime {
namespace {

// BLAS takes a length below 0 as 0. Where there is one vector, an increment below 1 leaves it empty too.
int lengthOfVector(int n, int increment = 1) { return n > 0 && increment > 0 ? n : 0; }

cublasStatus_t measureVector(BlasRequest call, Blas::Operation operation, int n, const void* x, int incx,
                             void* result) {
  return call.reduce({operation, call.vector('x', lengthOfVector(n, incx), x, incx)}, result);
}

cublasStatus_t dotVectors(BlasRequest call, int n, const void* x, int incx, const void* y, int incy, void* result) {
  n = lengthOfVector(n);
  return call.reduce({Blas::dot, call.vector('x', n, x, incx), call.vector('y', n, y, incy)}, result);
}

cublasStatus_t scaleVector(BlasRequest call, int n, const void* alpha, void* x, int incx) {
  return call.send({Blas::scale, {}, {}, call.vector('x', lengthOfVector(n, incx), x, incx), call.scalar(alpha)});
}

cublasStatus_t combineVectors(BlasRequest call, Blas::Operation operation, int n, const void* x, int incx, void* y,
                              int incy, const void* alpha = nullptr, const void* beta = nullptr) {
  Blas command{operation, {}, {}, call.vector('y', lengthOfVector(n), y, incy)};
  const bool changesBoth = operation == Blas::swap || operation == Blas::rotate;
  (changesBoth ? command.b : command.a) = call.vector('x', lengthOfVector(n), x, incx);
  if (operation == Blas::addScaled || operation == Blas::rotate) command.alpha = call.scalar(alpha);
  if (operation == Blas::rotate) command.beta = call.scalar(beta);
  return call.send(command);
}

}  // namespace
}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
extern "C" {

#define GRIDLENS_LEVEL_1(s, S, Real, type)                                                                             \
  cublasStatus_t cublasI##s##amax_v2(cublasHandle_t handle, int n, const Real* x, int incx, int* result) {             \
    return measureVector({__func__, handle, BlasOperand::type}, Blas::largest, n, x, incx, result);                    \
  }                                                                                                                    \
  cublasStatus_t cublasI##s##amin_v2(cublasHandle_t handle, int n, const Real* x, int incx, int* result) {             \
    return measureVector({__func__, handle, BlasOperand::type}, Blas::smallest, n, x, incx, result);                   \
  }                                                                                                                    \
  cublasStatus_t cublas##S##asum_v2(cublasHandle_t handle, int n, const Real* x, int incx, Real* result) {             \
    return measureVector({__func__, handle, BlasOperand::type}, Blas::sumOfSizes, n, x, incx, result);                 \
  }                                                                                                                    \
  cublasStatus_t cublas##S##nrm2_v2(cublasHandle_t handle, int n, const Real* x, int incx, Real* result) {             \
    return measureVector({__func__, handle, BlasOperand::type}, Blas::norm, n, x, incx, result);                       \
  }                                                                                                                    \
  cublasStatus_t cublas##S##dot_v2(cublasHandle_t handle, int n, const Real* x, int incx, const Real* y, int incy,     \
                                   Real* result) {                                                                     \
    return dotVectors({__func__, handle, BlasOperand::type}, n, x, incx, y, incy, result);                             \
  }                                                                                                                    \
  cublasStatus_t cublas##S##scal_v2(cublasHandle_t handle, int n, const Real* alpha, Real* x, int incx) {              \
    return scaleVector({__func__, handle, BlasOperand::type}, n, alpha, x, incx);                                      \
  }                                                                                                                    \
  cublasStatus_t cublas##S##axpy_v2(cublasHandle_t handle, int n, const Real* alpha, const Real* x, int incx, Real* y, \
                                    int incy) {                                                                        \
    return combineVectors({__func__, handle, BlasOperand::type}, Blas::addScaled, n, x, incx, y, incy, alpha);         \
  }                                                                                                                    \
  cublasStatus_t cublas##S##copy_v2(cublasHandle_t handle, int n, const Real* x, int incx, Real* y, int incy) {        \
    return combineVectors({__func__, handle, BlasOperand::type}, Blas::copy, n, x, incx, y, incy);                     \
  }                                                                                                                    \
  cublasStatus_t cublas##S##swap_v2(cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy) {              \
    return combineVectors({__func__, handle, BlasOperand::type}, Blas::swap, n, x, incx, y, incy);                     \
  }                                                                                                                    \
  cublasStatus_t cublas##S##rot_v2(cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy,                 \
                                   const Real* cosine, const Real* sine) {                                             \
    return combineVectors({__func__, handle, BlasOperand::type}, Blas::rotate, n, x, incx, y, incy, cosine, sine);     \
  }
GRIDLENS_LEVEL_1(s, S, float, f32)
GRIDLENS_LEVEL_1(d, D, double, f64)
#undef GRIDLENS_LEVEL_1

}  // extern "C"
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
