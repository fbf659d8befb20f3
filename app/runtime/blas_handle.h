#pragma once

// What the calls of cuBLAS share: the handle, and the words in which they describe their operands.

#include <optional>

#include "include/cublas_v2.h"
#include "live.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
};

namespace gridlens::runtime {

// Has the device report it.
cublasStatus_t refuseBlas(const char* function, Blas::Status status);

std::optional<BlasOperand::Type> blasTypeOf(cudaDataType type);
// That of alpha and beta.
std::optional<BlasOperand::Type> blasTypeOf(cublasComputeType_t compute);
bool typesGoTogether(BlasOperand::Type compute, BlasOperand::Type in, BlasOperand::Type out);

// A command in the making.
struct BlasRequest {
  const char* function;
  cublasHandle_t handle;
  BlasOperand::Type type;  // of its operands and scalars, unless they say otherwise
  Blas::Status refusal = Blas::done;

  BlasOperand vector(char name, int n, const void* start, int increment) const;
  // `rows` and `columns` are those after `op`.
  BlasOperand matrix(char name, int rows, int columns, const void* start, int leading,
                     cublasOperation_t op = CUBLAS_OP_N);
  // One half of a square matrix. `diagonals` is how many a band has beside the main one.
  BlasOperand triangle(BlasOperand::Storage storage, cublasFillMode_t half, int n, const void* start, int leading = 1,
                       int diagonals = BlasOperand::kAll);
  // In the host's pointer mode it is read now.
  BlasScalar scalar(const void* pointer);

  cublasStatus_t send(Blas command, double* answer = nullptr) const;
  // For an operation that gives one number.
  cublasStatus_t reduce(Blas command, void* result) const;
};

}  // namespace gridlens::runtime
