#pragma once

// The part of the old cuBLAS that gridlens runs, for toolkits that come without its header. It has no handles.

#ifdef CUBLAS_V2_H_
#error "Include cublas.h or cublas_v2.h, but not both."
#endif

// NOLINTBEGIN
#define CUBLAS_H_
#include <cuda_runtime.h>

#include "cublas_v2.h"

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int* version);
cublasStatus cublasAlloc(int n, int bytes, void** pointer);
cublasStatus cublasFree(void* pointer);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#define GRIDLENS_OLD_BLAS(s, S, Real)                                                                                 \
  int cublas##I##s##amax(int n, const Real* x, int incx);                                                             \
  int cublas##I##s##amin(int n, const Real* x, int incx);                                                             \
  Real cublas##S##asum(int n, const Real* x, int incx);                                                               \
  Real cublas##S##nrm2(int n, const Real* x, int incx);                                                               \
  Real cublas##S##dot(int n, const Real* x, int incx, const Real* y, int incy);                                       \
  void cublas##S##scal(int n, Real alpha, Real* x, int incx);                                                         \
  void cublas##S##axpy(int n, Real alpha, const Real* x, int incx, Real* y, int incy);                                \
  void cublas##S##copy(int n, const Real* x, int incx, Real* y, int incy);                                            \
  void cublas##S##swap(int n, Real* x, int incx, Real* y, int incy);                                                  \
  void cublas##S##rot(int n, Real* x, int incx, Real* y, int incy, Real cosine, Real sine);                           \
  void cublas##S##gemv(char op, int m, int n, Real alpha, const Real* A, int lda, const Real* x, int incx, Real beta, \
                       Real* y, int incy);                                                                            \
  void cublas##S##symv(char half, int n, Real alpha, const Real* A, int lda, const Real* x, int incx, Real beta,      \
                       Real* y, int incy);                                                                            \
  void cublas##S##trmv(char half, char op, char diagonal, int n, const Real* A, int lda, Real* x, int incx);          \
  void cublas##S##trsv(char half, char op, char diagonal, int n, const Real* A, int lda, Real* x, int incx);          \
  void cublas##S##ger(int m, int n, Real alpha, const Real* x, int incx, const Real* y, int incy, Real* A, int lda);  \
  void cublas##S##syr(char half, int n, Real alpha, const Real* x, int incx, Real* A, int lda);                       \
  void cublas##S##syr2(char half, int n, Real alpha, const Real* x, int incx, const Real* y, int incy, Real* A,       \
                       int lda);                                                                                      \
  void cublas##S##gemm(char opA, char opB, int m, int n, int k, Real alpha, const Real* A, int lda, const Real* B,    \
                       int ldb, Real beta, Real* C, int ldc);
GRIDLENS_OLD_BLAS(s, S, float)
GRIDLENS_OLD_BLAS(d, D, double)
#undef GRIDLENS_OLD_BLAS

#ifdef __cplusplus
}
#endif
// NOLINTEND
