#pragma once

// The part of cuBLAS that gridlens runs, for toolkits that come without its header. Names and numbers are those of the
// library's interface, so objects link whichever header they were compiled with. It is C as well as C++.

#include <cuda_runtime_api.h>
#include <library_types.h>
#if defined(__cplusplus) && !defined(GRIDLENS_PROGRAM)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#elif defined(__cplusplus)
struct __half;
#endif

// NOLINTBEGIN
#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120000

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_ALGO0,
  CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

// The older functions have "_v2" after their name for the linker. Without it, they are those of cublas.h.
#ifdef CUBLAS_H_
#define GRIDLENS_V2(name, ...) cublasStatus_t name##_v2(__VA_ARGS__)
#else
#define GRIDLENS_V2(name, ...) cublasStatus_t name##_v2(__VA_ARGS__), name(__VA_ARGS__) __asm__(#name "_v2")
#endif

#ifdef __cplusplus
extern "C" {
#endif

GRIDLENS_V2(cublasCreate, cublasHandle_t* handle);
GRIDLENS_V2(cublasDestroy, cublasHandle_t handle);
GRIDLENS_V2(cublasGetVersion, cublasHandle_t handle, int* version);
GRIDLENS_V2(cublasSetStream, cublasHandle_t handle, cudaStream_t stream);
GRIDLENS_V2(cublasGetStream, cublasHandle_t handle, cudaStream_t* stream);
GRIDLENS_V2(cublasSetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode);
GRIDLENS_V2(cublasGetPointerMode, cublasHandle_t handle, cublasPointerMode_t* mode);
GRIDLENS_V2(cublasSetWorkspace, cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetVector(int n, int bytes, const void* from, int incFrom, void* to, int incTo);
cublasStatus_t cublasGetVector(int n, int bytes, const void* from, int incFrom, void* to, int incTo);
cublasStatus_t cublasSetVectorAsync(int n, int bytes, const void* from, int incFrom, void* to, int incTo,
                                    cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int bytes, const void* from, int incFrom, void* to, int incTo,
                                    cudaStream_t stream);
cublasStatus_t cublasSetMatrix(int rows, int columns, int bytes, const void* from, int ldFrom, void* to, int ldTo);
cublasStatus_t cublasGetMatrix(int rows, int columns, int bytes, const void* from, int ldFrom, void* to, int ldTo);
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int bytes, const void* from, int ldFrom, void* to, int ldTo,
                                    cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int bytes, const void* from, int ldFrom, void* to, int ldTo,
                                    cudaStream_t stream);

// Level 1.
GRIDLENS_V2(cublasIsamax, cublasHandle_t handle, int n, const float* x, int incx, int* result);
GRIDLENS_V2(cublasIdamax, cublasHandle_t handle, int n, const double* x, int incx, int* result);
GRIDLENS_V2(cublasIsamin, cublasHandle_t handle, int n, const float* x, int incx, int* result);
GRIDLENS_V2(cublasIdamin, cublasHandle_t handle, int n, const double* x, int incx, int* result);
GRIDLENS_V2(cublasSasum, cublasHandle_t handle, int n, const float* x, int incx, float* result);
GRIDLENS_V2(cublasDasum, cublasHandle_t handle, int n, const double* x, int incx, double* result);
GRIDLENS_V2(cublasSnrm2, cublasHandle_t handle, int n, const float* x, int incx, float* result);
GRIDLENS_V2(cublasDnrm2, cublasHandle_t handle, int n, const double* x, int incx, double* result);
GRIDLENS_V2(cublasSdot, cublasHandle_t handle, int n, const float* x, int incx, const float* y, int incy,
            float* result);
GRIDLENS_V2(cublasDdot, cublasHandle_t handle, int n, const double* x, int incx, const double* y, int incy,
            double* result);
GRIDLENS_V2(cublasSaxpy, cublasHandle_t handle, int n, const float* alpha, const float* x, int incx, float* y,
            int incy);
GRIDLENS_V2(cublasDaxpy, cublasHandle_t handle, int n, const double* alpha, const double* x, int incx, double* y,
            int incy);
GRIDLENS_V2(cublasSscal, cublasHandle_t handle, int n, const float* alpha, float* x, int incx);
GRIDLENS_V2(cublasDscal, cublasHandle_t handle, int n, const double* alpha, double* x, int incx);
GRIDLENS_V2(cublasScopy, cublasHandle_t handle, int n, const float* x, int incx, float* y, int incy);
GRIDLENS_V2(cublasDcopy, cublasHandle_t handle, int n, const double* x, int incx, double* y, int incy);
GRIDLENS_V2(cublasSswap, cublasHandle_t handle, int n, float* x, int incx, float* y, int incy);
GRIDLENS_V2(cublasDswap, cublasHandle_t handle, int n, double* x, int incx, double* y, int incy);
GRIDLENS_V2(cublasSrot, cublasHandle_t handle, int n, float* x, int incx, float* y, int incy, const float* cosine,
            const float* sine);
GRIDLENS_V2(cublasDrot, cublasHandle_t handle, int n, double* x, int incx, double* y, int incy, const double* cosine,
            const double* sine);

// Level 2.
GRIDLENS_V2(cublasSgemv, cublasHandle_t handle, cublasOperation_t op, int m, int n, const float* alpha, const float* A,
            int lda, const float* x, int incx, const float* beta, float* y, int incy);
GRIDLENS_V2(cublasDgemv, cublasHandle_t handle, cublasOperation_t op, int m, int n, const double* alpha,
            const double* A, int lda, const double* x, int incx, const double* beta, double* y, int incy);
GRIDLENS_V2(cublasSgbmv, cublasHandle_t handle, cublasOperation_t op, int m, int n, int below, int above,
            const float* alpha, const float* A, int lda, const float* x, int incx, const float* beta, float* y,
            int incy);
GRIDLENS_V2(cublasDgbmv, cublasHandle_t handle, cublasOperation_t op, int m, int n, int below, int above,
            const double* alpha, const double* A, int lda, const double* x, int incx, const double* beta, double* y,
            int incy);
GRIDLENS_V2(cublasSsymv, cublasHandle_t handle, cublasFillMode_t triangle, int n, const float* alpha, const float* A,
            int lda, const float* x, int incx, const float* beta, float* y, int incy);
GRIDLENS_V2(cublasDsymv, cublasHandle_t handle, cublasFillMode_t triangle, int n, const double* alpha, const double* A,
            int lda, const double* x, int incx, const double* beta, double* y, int incy);
GRIDLENS_V2(cublasSsbmv, cublasHandle_t handle, cublasFillMode_t triangle, int n, int k, const float* alpha,
            const float* A, int lda, const float* x, int incx, const float* beta, float* y, int incy);
GRIDLENS_V2(cublasDsbmv, cublasHandle_t handle, cublasFillMode_t triangle, int n, int k, const double* alpha,
            const double* A, int lda, const double* x, int incx, const double* beta, double* y, int incy);
GRIDLENS_V2(cublasSspmv, cublasHandle_t handle, cublasFillMode_t triangle, int n, const float* alpha, const float* A,
            const float* x, int incx, const float* beta, float* y, int incy);
GRIDLENS_V2(cublasDspmv, cublasHandle_t handle, cublasFillMode_t triangle, int n, const double* alpha, const double* A,
            const double* x, int incx, const double* beta, double* y, int incy);
GRIDLENS_V2(cublasStrmv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const float* A, int lda, float* x, int incx);
GRIDLENS_V2(cublasDtrmv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const double* A, int lda, double* x, int incx);
GRIDLENS_V2(cublasStbmv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, int k, const float* A, int lda, float* x, int incx);
GRIDLENS_V2(cublasDtbmv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, int k, const double* A, int lda, double* x, int incx);
GRIDLENS_V2(cublasStpmv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const float* A, float* x, int incx);
GRIDLENS_V2(cublasDtpmv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const double* A, double* x, int incx);
GRIDLENS_V2(cublasStrsv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const float* A, int lda, float* x, int incx);
GRIDLENS_V2(cublasDtrsv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const double* A, int lda, double* x, int incx);
GRIDLENS_V2(cublasStbsv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, int k, const float* A, int lda, float* x, int incx);
GRIDLENS_V2(cublasDtbsv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, int k, const double* A, int lda, double* x, int incx);
GRIDLENS_V2(cublasStpsv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const float* A, float* x, int incx);
GRIDLENS_V2(cublasDtpsv, cublasHandle_t handle, cublasFillMode_t triangle, cublasOperation_t op,
            cublasDiagType_t diagonal, int n, const double* A, double* x, int incx);
GRIDLENS_V2(cublasSger, cublasHandle_t handle, int m, int n, const float* alpha, const float* x, int incx,
            const float* y, int incy, float* A, int lda);
GRIDLENS_V2(cublasDger, cublasHandle_t handle, int m, int n, const double* alpha, const double* x, int incx,
            const double* y, int incy, double* A, int lda);
GRIDLENS_V2(cublasSsyr, cublasHandle_t handle, cublasFillMode_t triangle, int n, const float* alpha, const float* x,
            int incx, float* A, int lda);
GRIDLENS_V2(cublasDsyr, cublasHandle_t handle, cublasFillMode_t triangle, int n, const double* alpha, const double* x,
            int incx, double* A, int lda);
GRIDLENS_V2(cublasSspr, cublasHandle_t handle, cublasFillMode_t triangle, int n, const float* alpha, const float* x,
            int incx, float* A);
GRIDLENS_V2(cublasDspr, cublasHandle_t handle, cublasFillMode_t triangle, int n, const double* alpha, const double* x,
            int incx, double* A);
GRIDLENS_V2(cublasSsyr2, cublasHandle_t handle, cublasFillMode_t triangle, int n, const float* alpha, const float* x,
            int incx, const float* y, int incy, float* A, int lda);
GRIDLENS_V2(cublasDsyr2, cublasHandle_t handle, cublasFillMode_t triangle, int n, const double* alpha, const double* x,
            int incx, const double* y, int incy, double* A, int lda);
GRIDLENS_V2(cublasSspr2, cublasHandle_t handle, cublasFillMode_t triangle, int n, const float* alpha, const float* x,
            int incx, const float* y, int incy, float* A);
GRIDLENS_V2(cublasDspr2, cublasHandle_t handle, cublasFillMode_t triangle, int n, const double* alpha, const double* x,
            int incx, const double* y, int incy, double* A);

// Products and sums of matrices.
GRIDLENS_V2(cublasSgemm, cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
            const float* alpha, const float* A, int lda, const float* B, int ldb, const float* beta, float* C, int ldc);
GRIDLENS_V2(cublasDgemm, cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
            const double* alpha, const double* A, int lda, const double* B, int ldb, const double* beta, double* C,
            int ldc);
cublasStatus_t cublasSgemmBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                                  int k, const float* alpha, const float* const A[], int lda, const float* const B[],
                                  int ldb, const float* beta, float* const C[], int ldc, int count);
cublasStatus_t cublasDgemmBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                                  int k, const double* alpha, const double* const A[], int lda, const double* const B[],
                                  int ldb, const double* beta, double* const C[], int ldc, int count);
cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const float* alpha, const float* A, int lda, long long strideA,
                                         const float* B, int ldb, long long strideB, const float* beta, float* C,
                                         int ldc, long long strideC, int count);
cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const double* alpha, const double* A, int lda, long long strideA,
                                         const double* B, int ldb, long long strideB, const double* beta, double* C,
                                         int ldc, long long strideC, int count);
cublasStatus_t cublasSgeam(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                           const float* alpha, const float* A, int lda, const float* beta, const float* B, int ldb,
                           float* C, int ldc);
cublasStatus_t cublasDgeam(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                           const double* alpha, const double* A, int lda, const double* beta, const double* B, int ldb,
                           double* C, int ldc);
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                            const void* alpha, const void* A, cudaDataType typeA, int lda, const void* B,
                            cudaDataType typeB, int ldb, const void* beta, void* C, cudaDataType typeC, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                                   int k, const void* alpha, const void* const A[], cudaDataType typeA, int lda,
                                   const void* const B[], cudaDataType typeB, int ldb, const void* beta,
                                   void* const C[], cudaDataType typeC, int ldc, int count, cublasComputeType_t compute,
                                   cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                          int n, int k, const void* alpha, const void* A, cudaDataType typeA, int lda,
                                          long long strideA, const void* B, cudaDataType typeB, int ldb,
                                          long long strideB, const void* beta, void* C, cudaDataType typeC, int ldc,
                                          long long strideC, int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm);
cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                             const float* alpha, const void* A, cudaDataType typeA, int lda, const void* B,
                             cudaDataType typeB, int ldb, const float* beta, void* C, cudaDataType typeC, int ldc);

#ifdef __cplusplus
cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                           const __half* alpha, const __half* A, int lda, const __half* B, int ldb, const __half* beta,
                           __half* C, int ldc);
cublasStatus_t cublasHgemmBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                                  int k, const __half* alpha, const __half* const A[], int lda, const __half* const B[],
                                  int ldb, const __half* beta, __half* const C[], int ldc, int count);
cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const __half* alpha, const __half* A, int lda, long long strideA,
                                         const __half* B, int ldb, long long strideB, const __half* beta, __half* C,
                                         int ldc, long long strideC, int count);
}

// Before CUDA 11, a type of data said how to compute.
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                            const void* alpha, const void* A, cudaDataType typeA, int lda, const void* B,
                            cudaDataType typeB, int ldb, const void* beta, void* C, cudaDataType typeC, int ldc,
                            cudaDataType compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                                   int k, const void* alpha, const void* const A[], cudaDataType typeA, int lda,
                                   const void* const B[], cudaDataType typeB, int ldb, const void* beta,
                                   void* const C[], cudaDataType typeC, int ldc, int count, cudaDataType compute,
                                   cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                          int n, int k, const void* alpha, const void* A, cudaDataType typeA, int lda,
                                          long long strideA, const void* B, cudaDataType typeB, int ldb,
                                          long long strideB, const void* beta, void* C, cudaDataType typeC, int ldc,
                                          long long strideC, int count, cudaDataType compute,
                                          cublasGemmAlgo_t algorithm);
#endif

#undef GRIDLENS_V2
// NOLINTEND
