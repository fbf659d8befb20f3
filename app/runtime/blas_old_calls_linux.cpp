// The old cuBLAS of cublas.h, by way of today's. It has one handle, and keeps a failure for cublasGetError.

#include <cctype>
#include <string_view>
#include <utility>

#include "blas_handle.h"

namespace gridlens::runtime {
namespace {

cublasHandle_t oldHandle() {
  static auto* const handle = Live<cublasContext>::add(new cublasContext);
  return handle;
}

cublasStatus_t& oldStatus() {
  thread_local cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  return status;
}

template <class Function, class... Arguments>
void callOld(Function function, Arguments... arguments) {
  const cublasStatus_t status = function(oldHandle(), arguments...);
  if (status != CUBLAS_STATUS_SUCCESS) oldStatus() = status;
}

template <class Result, class Function, class... Arguments>
Result askOld(Function function, Arguments... arguments) {
  Result result = 0;
  callOld(function, arguments..., &result);
  return result;
}

// `letters` are in the order of the values. Any other gives the next value, which the call refuses.
template <class Choice>
Choice oldChoice(char letter, std::string_view letters) {
  const std::size_t at = letters.find(static_cast<char>(std::toupper(static_cast<unsigned char>(letter))));
  return static_cast<Choice>(std::min(at, letters.size()));
}
cublasOperation_t oldOperation(char letter) { return oldChoice<cublasOperation_t>(letter, "NTC"); }
cublasFillMode_t oldHalf(char letter) { return oldChoice<cublasFillMode_t>(letter, "LU"); }
cublasDiagType_t oldDiagonal(char letter) { return oldChoice<cublasDiagType_t>(letter, "NU"); }

}  // namespace
}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
// In this source, most of these names already stand for today's functions.
#define GRIDLENS_NAME(name) "cublas" #name
#define GRIDLENS_OLD(Result, name, ...)                           \
  Result oldBlas##name(__VA_ARGS__) __asm__(GRIDLENS_NAME(name)); \
  Result oldBlas##name(__VA_ARGS__)

GRIDLENS_OLD(cublasStatus_t, Init, ) {
  return accept("cublasInit") == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}
GRIDLENS_OLD(cublasStatus_t, Shutdown, ) {
  askInOrder("cublasShutdown", WaitForDevice());
  return cublasSetStream(oldHandle(), nullptr);
}
GRIDLENS_OLD(cublasStatus_t, GetError, ) { return std::exchange(oldStatus(), CUBLAS_STATUS_SUCCESS); }
GRIDLENS_OLD(cublasStatus_t, GetVersion, int* version) { return cublasGetVersion(oldHandle(), version); }
GRIDLENS_OLD(cublasStatus_t, SetKernelStream, cudaStream_t stream) { return cublasSetStream(oldHandle(), stream); }
GRIDLENS_OLD(cublasStatus_t, Alloc, int n, int bytes, void** pointer) {
  if (n <= 0 || bytes <= 0) return refuseBlas("cublasAlloc", Blas::badValue);
  const bool isDone = cudaMalloc(pointer, static_cast<std::size_t>(n) * bytes) == cudaSuccess;
  return isDone ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}
GRIDLENS_OLD(cublasStatus_t, Free, void* pointer) {
  return cudaFree(pointer) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

#define GRIDLENS_OLD_BLAS(s, S, Real)                                                                                  \
  GRIDLENS_OLD(int, I##s##amax, int n, const Real* x, int incx) {                                                      \
    return askOld<int>(cublas##I##s##amax, n, x, incx);                                                                \
  }                                                                                                                    \
  GRIDLENS_OLD(int, I##s##amin, int n, const Real* x, int incx) {                                                      \
    return askOld<int>(cublas##I##s##amin, n, x, incx);                                                                \
  }                                                                                                                    \
  GRIDLENS_OLD(Real, S##asum, int n, const Real* x, int incx) { return askOld<Real>(cublas##S##asum, n, x, incx); }    \
  GRIDLENS_OLD(Real, S##nrm2, int n, const Real* x, int incx) { return askOld<Real>(cublas##S##nrm2, n, x, incx); }    \
  GRIDLENS_OLD(Real, S##dot, int n, const Real* x, int incx, const Real* y, int incy) {                                \
    return askOld<Real>(cublas##S##dot, n, x, incx, y, incy);                                                          \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##scal, int n, Real alpha, Real* x, int incx) { callOld(cublas##S##scal, n, &alpha, x, incx); }  \
  GRIDLENS_OLD(void, S##axpy, int n, Real alpha, const Real* x, int incx, Real* y, int incy) {                         \
    callOld(cublas##S##axpy, n, &alpha, x, incx, y, incy);                                                             \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##copy, int n, const Real* x, int incx, Real* y, int incy) {                                     \
    callOld(cublas##S##copy, n, x, incx, y, incy);                                                                     \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##swap, int n, Real* x, int incx, Real* y, int incy) {                                           \
    callOld(cublas##S##swap, n, x, incx, y, incy);                                                                     \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##rot, int n, Real* x, int incx, Real* y, int incy, Real cosine, Real sine) {                    \
    callOld(cublas##S##rot, n, x, incx, y, incy, &cosine, &sine);                                                      \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##gemv, char op, int m, int n, Real alpha, const Real* A, int lda, const Real* x, int incx,      \
               Real beta, Real* y, int incy) {                                                                         \
    callOld(cublas##S##gemv, oldOperation(op), m, n, &alpha, A, lda, x, incx, &beta, y, incy);                         \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##symv, char half, int n, Real alpha, const Real* A, int lda, const Real* x, int incx,           \
               Real beta, Real* y, int incy) {                                                                         \
    callOld(cublas##S##symv, oldHalf(half), n, &alpha, A, lda, x, incx, &beta, y, incy);                               \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##trmv, char half, char op, char diagonal, int n, const Real* A, int lda, Real* x, int incx) {   \
    callOld(cublas##S##trmv, oldHalf(half), oldOperation(op), oldDiagonal(diagonal), n, A, lda, x, incx);              \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##trsv, char half, char op, char diagonal, int n, const Real* A, int lda, Real* x, int incx) {   \
    callOld(cublas##S##trsv, oldHalf(half), oldOperation(op), oldDiagonal(diagonal), n, A, lda, x, incx);              \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##ger, int m, int n, Real alpha, const Real* x, int incx, const Real* y, int incy, Real* A,      \
               int lda) {                                                                                              \
    callOld(cublas##S##ger, m, n, &alpha, x, incx, y, incy, A, lda);                                                   \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##syr, char half, int n, Real alpha, const Real* x, int incx, Real* A, int lda) {                \
    callOld(cublas##S##syr, oldHalf(half), n, &alpha, x, incx, A, lda);                                                \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##syr2, char half, int n, Real alpha, const Real* x, int incx, const Real* y, int incy, Real* A, \
               int lda) {                                                                                              \
    callOld(cublas##S##syr2, oldHalf(half), n, &alpha, x, incx, y, incy, A, lda);                                      \
  }                                                                                                                    \
  GRIDLENS_OLD(void, S##gemm, char opA, char opB, int m, int n, int k, Real alpha, const Real* A, int lda,             \
               const Real* B, int ldb, Real beta, Real* C, int ldc) {                                                  \
    callOld(cublas##S##gemm, oldOperation(opA), oldOperation(opB), m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc);    \
  }
GRIDLENS_OLD_BLAS(s, S, float)
GRIDLENS_OLD_BLAS(d, D, double)
#undef GRIDLENS_OLD_BLAS
#undef GRIDLENS_OLD
#undef GRIDLENS_NAME
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
