// The handles of cuBLAS, its copies, and the way of its commands to the device.

#include "blas_handle.h"

#include <cmath>
#include <utility>

#include "copy.h"

namespace gridlens::runtime {
namespace {

// cuBLAS has its own statuses, and leaves the runtime's last error alone.
template <class Call>
auto keepingLastError(Call call) {
  const cudaError_t before = lastError();
  const auto result = call();
  lastError() = before;
  return result;
}

double valueOfHalf(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 == 0 ? size : -size;
}

template <class Use>
cublasStatus_t withBlasHandle(const char* function, cublasHandle_t handle, bool isValid, Use use) {
  if (!Live<cublasContext>::find(handle)) return refuseBlas(function, Blas::badHandle);
  if (!isValid) return refuseBlas(function, Blas::badValue);
  use();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t copyColumns(const char* function, cudaMemcpyKind kind, int rows, int columns, int bytes,
                           const void* from, int fromStep, void* to, int toStep, Stream stream = {}) {
  if (rows < 0 || columns < 0 || bytes <= 0 || fromStep <= 0 || toStep <= 0)
    return refuseBlas(function, Blas::badValue);
  const auto size = static_cast<Word>(bytes);
  Box box{rows * size, static_cast<Word>(columns)};
  const bool isWhole = fromStep == rows && toStep == rows;
  if (isWhole) box = {box.bytes * box.rows};
  const Side target = sideOf(to, isWhole ? box.bytes : toStep * size);
  const Side source = sideOf(from, isWhole ? box.bytes : fromStep * size);
  const cudaError_t error = keepingLastError([&] { return copy(function, target, source, box, kind, stream); });
  return error == cudaSuccess                  ? CUBLAS_STATUS_SUCCESS
         : error == cudaErrorInvalidPitchValue ? CUBLAS_STATUS_INVALID_VALUE
                                               : CUBLAS_STATUS_MAPPING_ERROR;
}

cublasStatus_t sendBlas(const char* function, const Blas& command, double* answer) {
  runHostFunctions();
  const Reply reply = keepingLastError([&] { return send(function, command); });
  if (reply.error != kSuccess) return CUBLAS_STATUS_EXECUTION_FAILED;
  if (answer) *answer = reply.answerTo<Blas>().result;
  return static_cast<cublasStatus_t>(reply.answerTo<Blas>().status);
}

}  // namespace

cublasStatus_t refuseBlas(const char* function, Blas::Status status) {
  Blas command;
  command.refusal = status;
  // Past any capture, which would keep it for later.
  exchange(messageOf(function, command, currentStack()));
  return static_cast<cublasStatus_t>(status);
}

std::optional<BlasOperand::Type> blasTypeOf(cudaDataType type) {
  switch (type) {
    case CUDA_R_32F: return BlasOperand::f32;
    case CUDA_R_64F: return BlasOperand::f64;
    case CUDA_R_16F: return BlasOperand::f16;
    case CUDA_R_16BF: return BlasOperand::bf16;
    case CUDA_R_8I: return BlasOperand::i8;
    case CUDA_R_32I: return BlasOperand::i32;
    default: return std::nullopt;
  }
}

std::optional<BlasOperand::Type> blasTypeOf(cublasComputeType_t compute) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return BlasOperand::f16;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return BlasOperand::f64;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return BlasOperand::i32;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return BlasOperand::f32;
  }
  return std::nullopt;
}

bool typesGoTogether(BlasOperand::Type compute, BlasOperand::Type in, BlasOperand::Type out) {
  if (compute == BlasOperand::i32) return in == BlasOperand::i8 && out == compute;
  if (compute != BlasOperand::f32)
    return in == compute && out == compute && in != BlasOperand::bf16 && in != BlasOperand::i8;
  return in != BlasOperand::f64 && in != BlasOperand::i32 && (out == compute || (out == in && in != BlasOperand::i8));
}

BlasOperand BlasRequest::vector(char name, int n, const void* start, int increment) const {
  return {BlasOperand::vector, type, name, 1, n, wordOf(start), increment};
}

BlasOperand BlasRequest::matrix(char name, int rows, int columns, const void* start, int leading,
                                cublasOperation_t op) {
  if (static_cast<unsigned>(op) > CUBLAS_OP_C) refusal = Blas::badValue;
  if (op != CUBLAS_OP_N) std::swap(rows, columns);
  BlasOperand operand{BlasOperand::full, type, name, rows, columns, wordOf(start), leading};
  operand.isTransposed = op != CUBLAS_OP_N;
  return operand;
}

BlasOperand BlasRequest::triangle(BlasOperand::Storage storage, cublasFillMode_t half, int n, const void* start,
                                  int leading, int diagonals) {
  if (static_cast<unsigned>(half) > CUBLAS_FILL_MODE_UPPER) refusal = Blas::badValue;
  const bool isUpper = half == CUBLAS_FILL_MODE_UPPER;
  return {storage, type, 'A', n, n, wordOf(start), leading, isUpper ? 0 : diagonals, isUpper ? diagonals : 0};
}

BlasScalar BlasRequest::scalar(const void* pointer) {
  const cublasContext* context = Live<cublasContext>::find(handle);
  if (!pointer && refusal == Blas::done) refusal = Blas::badValue;
  if (!context || refusal != Blas::done) return {};
  if (context->pointerMode == CUBLAS_POINTER_MODE_DEVICE) return {0, wordOf(pointer), type, true};
  switch (type) {
    case BlasOperand::f64: return {*static_cast<const double*>(pointer)};
    case BlasOperand::f16: return {valueOfHalf(*static_cast<const std::uint16_t*>(pointer))};
    case BlasOperand::i32: return {static_cast<double>(*static_cast<const int*>(pointer))};
    default: return {*static_cast<const float*>(pointer)};
  }
}

cublasStatus_t BlasRequest::send(Blas command, double* answer) const {
  const cublasContext* context = Live<cublasContext>::find(handle);
  if (!context || refusal != Blas::done) return refuseBlas(function, context ? refusal : Blas::badHandle);
  command.stream = wordOf(context->stream);
  return sendBlas(function, command, answer);
}

cublasStatus_t BlasRequest::reduce(Blas command, void* result) const {
  const cublasContext* context = Live<cublasContext>::find(handle);
  if (context && !result) return refuseBlas(function, Blas::badValue);
  const BlasOperand::Type resultType = command.operation >= Blas::largest ? BlasOperand::i32 : type;
  command.answersHost = context && context->pointerMode == CUBLAS_POINTER_MODE_HOST;
  if (!command.answersHost) command.c = {BlasOperand::vector, resultType, 'r', 1, 1, wordOf(result)};
  double answer = 0;
  const cublasStatus_t status = send(command, &answer);
  if (status != CUBLAS_STATUS_SUCCESS || !command.answersHost) return status;
  if (resultType == BlasOperand::i32) *static_cast<int*>(result) = static_cast<int>(answer);
  if (resultType == BlasOperand::f32) *static_cast<float*>(result) = static_cast<float>(answer);
  if (resultType == BlasOperand::f64) *static_cast<double*>(result) = answer;
  return status;
}

}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* out) {
  if (!out) return refuseBlas(__func__, Blas::badValue);
  if (accept(__func__) != cudaSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  *out = Live<cublasContext>::add(new cublasContext);
  return CUBLAS_STATUS_SUCCESS;
}
// It waits for the device, as freeing its memory does.
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return withBlasHandle(__func__, handle, true, [&] {
    keepingLastError([] { return askInOrder("cublasDestroy", WaitForDevice()); });
    Live<cublasContext>::remove(handle);
    delete handle;
  });
}
cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* out) {
  if (!out) return refuseBlas(__func__, Blas::badValue);
  *out = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return withBlasHandle(__func__, handle, true, [&] { handle->stream = stream; });
}
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* out) {
  return withBlasHandle(__func__, handle, out != nullptr, [&] { *out = handle->stream; });
}
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return withBlasHandle(__func__, handle, static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE,
                        [&] { handle->pointerMode = mode; });
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* out) {
  return withBlasHandle(__func__, handle, out != nullptr, [&] { *out = handle->pointerMode; });
}
// These only tune a GPU's speed.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return withBlasHandle(__func__, handle, true, [] {});
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return withBlasHandle(__func__, handle, true, [&] { handle->mathMode = mode; });
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* out) {
  return withBlasHandle(__func__, handle, out != nullptr, [&] { *out = handle->mathMode; });
}

const char* cublasGetStatusName(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return "CUBLAS_STATUS_SUCCESS";
    case CUBLAS_STATUS_NOT_INITIALIZED: return "CUBLAS_STATUS_NOT_INITIALIZED";
    case CUBLAS_STATUS_ALLOC_FAILED: return "CUBLAS_STATUS_ALLOC_FAILED";
    case CUBLAS_STATUS_INVALID_VALUE: return "CUBLAS_STATUS_INVALID_VALUE";
    case CUBLAS_STATUS_ARCH_MISMATCH: return "CUBLAS_STATUS_ARCH_MISMATCH";
    case CUBLAS_STATUS_MAPPING_ERROR: return "CUBLAS_STATUS_MAPPING_ERROR";
    case CUBLAS_STATUS_EXECUTION_FAILED: return "CUBLAS_STATUS_EXECUTION_FAILED";
    case CUBLAS_STATUS_INTERNAL_ERROR: return "CUBLAS_STATUS_INTERNAL_ERROR";
    case CUBLAS_STATUS_NOT_SUPPORTED: return "CUBLAS_STATUS_NOT_SUPPORTED";
    case CUBLAS_STATUS_LICENSE_ERROR: return "CUBLAS_STATUS_LICENSE_ERROR";
  }
  return "an unknown status";
}
const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

#define GRIDLENS_BLAS_COPIES(Verb, kind)                                                                               \
  cublasStatus_t cublas##Verb##Vector(int n, int bytes, const void* from, int fromStep, void* to, int toStep) {        \
    return copyColumns(__func__, kind, 1, n, bytes, from, fromStep, to, toStep);                                       \
  }                                                                                                                    \
  cublasStatus_t cublas##Verb##VectorAsync(int n, int bytes, const void* from, int fromStep, void* to, int toStep,     \
                                           cudaStream_t stream) {                                                      \
    return copyColumns(__func__, kind, 1, n, bytes, from, fromStep, to, toStep, stream);                               \
  }                                                                                                                    \
  cublasStatus_t cublas##Verb##Matrix(int rows, int columns, int bytes, const void* from, int fromStep, void* to,      \
                                      int toStep) {                                                                    \
    return copyColumns(__func__, kind, rows, columns, bytes, from, fromStep, to, toStep);                              \
  }                                                                                                                    \
  cublasStatus_t cublas##Verb##MatrixAsync(int rows, int columns, int bytes, const void* from, int fromStep, void* to, \
                                           int toStep, cudaStream_t stream) {                                          \
    return copyColumns(__func__, kind, rows, columns, bytes, from, fromStep, to, toStep, stream);                      \
  }
GRIDLENS_BLAS_COPIES(Set, cudaMemcpyHostToDevice)
GRIDLENS_BLAS_COPIES(Get, cudaMemcpyDeviceToHost)
#undef GRIDLENS_BLAS_COPIES

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
