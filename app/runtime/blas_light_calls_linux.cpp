// cuBLASLt: a product of matrices that descriptors describe.

#include <algorithm>
#include <utility>

#include "blas_handle.h"
#include "include/cublasLt.h"

// Each attribute has the size that the interface gives it.
struct cublasLtLayout {
  cudaDataType type;
  std::uint64_t rows, columns;
  std::int64_t leading;
  std::int32_t order = CUBLASLT_ORDER_COL;
  std::int32_t batch = 1;
  std::int64_t stride = 0;
};

struct cublasLtProduct {
  cublasComputeType_t compute;
  cudaDataType scale;
  std::int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t opA = CUBLAS_OP_N, opB = CUBLAS_OP_N, opC = CUBLAS_OP_N;
  std::uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
};

struct cublasLtPreference {};

namespace gridlens::runtime {
namespace {

template <class Object>
cublasStatus_t createLight(const char* function, Object** out, const Object& object) {
  if (!out) return refuseBlas(function, Blas::badValue);
  *out = Live<Object>::add(new Object(object));
  return CUBLAS_STATUS_SUCCESS;
}

template <class Object>
cublasStatus_t destroyLight(const char* function, Object* object) {
  if (object && !Live<Object>::find(object)) return refuseBlas(function, Blas::badValue);
  Live<Object>::remove(object);
  delete object;
  return CUBLAS_STATUS_SUCCESS;
}

struct LightSetting {
  const char* function;
  const void* value;
  std::size_t bytes;

  template <class Value>
  cublasStatus_t putInto(Value& attribute) const {
    if (!value || bytes != sizeof attribute) return refuseBlas(function, Blas::badValue);
    std::memcpy(&attribute, value, bytes);
    return CUBLAS_STATUS_SUCCESS;
  }
};

// Stored by rows, a matrix is the transpose of one that is stored by columns.
BlasOperand lightOperand(char name, const void* start, const cublasLtLayout& layout, bool isTransposed) {
  const auto narrow = [](std::uint64_t size) { return static_cast<int>(std::min<std::uint64_t>(size, INT32_MAX)); };
  BlasOperand operand{BlasOperand::full,
                      blasTypeOf(layout.type).value_or(BlasOperand::f32),
                      name,
                      narrow(layout.rows),
                      narrow(layout.columns),
                      wordOf(start),
                      narrow(std::max<std::int64_t>(layout.leading, 0))};
  const bool isByRows = layout.order == CUBLASLT_ORDER_ROW;
  if (isByRows) std::swap(operand.rows, operand.columns);
  operand.isTransposed = isTransposed != isByRows;
  operand.stride = layout.stride;
  return operand;
}

std::pair<int, int> shapeInUse(const BlasOperand& operand) {
  return operand.isTransposed ? std::pair(operand.columns, operand.rows) : std::pair(operand.rows, operand.columns);
}

Blas::Status lightRefusal(const cublasLtProduct& product, const cublasLtLayout& a, const cublasLtLayout& b,
                          const cublasLtLayout& c, const cublasLtLayout& d) {
  for (const cublasLtLayout& each : {a, b, c, d}) {
    if (each.order != CUBLASLT_ORDER_COL && each.order != CUBLASLT_ORDER_ROW) return Blas::unknownSetting;
    if (each.batch != d.batch && each.batch != 1) return Blas::badValue;
  }
  if (product.epilogue != CUBLASLT_EPILOGUE_DEFAULT || product.opC != CUBLAS_OP_N ||
      static_cast<unsigned>(product.pointerMode) > CUBLASLT_POINTER_MODE_DEVICE)
    return Blas::unknownSetting;
  const auto scalars = blasTypeOf(product.compute);
  const auto in = blasTypeOf(a.type);
  const auto out = blasTypeOf(d.type);
  const bool areKnown = scalars && in && out && scalars == blasTypeOf(product.scale) && a.type == b.type &&
                        c.type == d.type && typesGoTogether(*scalars, *in, *out);
  return areKnown ? Blas::done : Blas::unknownTypes;
}

// d = alpha a b + beta c
cublasStatus_t multiplyLight(BlasRequest call, int batch, const void* alpha, BlasOperand a, BlasOperand b,
                             const void* beta, BlasOperand c, BlasOperand d) {
  const auto [m, n] = shapeInUse(d);
  const int k = shapeInUse(a).second;
  if (shapeInUse(a).first != m || shapeInUse(b) != std::pair(k, n) || shapeInUse(c) != shapeInUse(d))
    return refuseBlas(call.function, Blas::badValue);
  if (d.isTransposed) {
    std::swap(a, b);
    for (BlasOperand* each : {&a, &b, &c, &d}) each->isTransposed = !each->isTransposed;
  }
  const BlasScalar factor = call.scalar(alpha);
  BlasScalar kept = call.scalar(beta);
  // A product adds to its own result, so that must hold c first.
  if (c.address != d.address && (kept.isOnDevice || kept.value != 0)) {
    const cublasStatus_t status = call.send({Blas::sum, c, {}, d, std::exchange(kept, {1}), {}, batch});
    if (status != CUBLAS_STATUS_SUCCESS) return status;
  }
  return call.send({Blas::product, a, b, d, factor, kept, batch});
}

}  // namespace
}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// A handle of cuBLAS serves too.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* out) {
  return createLight(__func__, reinterpret_cast<cublasHandle_t*>(out), cublasContext());
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* out, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading) {
  return createLight(__func__, out, {type, rows, columns, leading});
}
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) { return destroyLight(__func__, layout); }
cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute, const void* value,
                                                size_t bytes) {
  if (!Live<cublasLtLayout>::find(layout)) return refuseBlas(__func__, Blas::badValue);
  const LightSetting setting{__func__, value, bytes};
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: return setting.putInto(layout->type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return setting.putInto(layout->order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS: return setting.putInto(layout->rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS: return setting.putInto(layout->columns);
    case CUBLASLT_MATRIX_LAYOUT_LD: return setting.putInto(layout->leading);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return setting.putInto(layout->batch);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return setting.putInto(layout->stride);
    default: return refuseBlas(__func__, Blas::unknownSetting);
  }
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* out, cublasComputeType_t compute, cudaDataType scale) {
  return createLight(__func__, out, {compute, scale});
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) { return destroyLight(__func__, product); }
cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  if (!Live<cublasLtProduct>::find(product)) return refuseBlas(__func__, Blas::badValue);
  const LightSetting setting{__func__, value, bytes};
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return setting.putInto(product->compute);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return setting.putInto(product->scale);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return setting.putInto(product->pointerMode);
    case CUBLASLT_MATMUL_DESC_TRANSA: return setting.putInto(product->opA);
    case CUBLASLT_MATMUL_DESC_TRANSB: return setting.putInto(product->opB);
    case CUBLASLT_MATMUL_DESC_TRANSC: return setting.putInto(product->opC);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return setting.putInto(product->epilogue);
    default: return refuseBlas(__func__, Blas::unknownSetting);
  }
}

// These only tune a GPU's speed.
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* out) {
  return createLight(__func__, out, {});
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroyLight(__func__, preference);
}
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t /*attribute*/,
                                                    const void* value, size_t /*bytes*/) {
  return Live<cublasLtPreference>::find(preference) && value ? CUBLAS_STATUS_SUCCESS
                                                             : refuseBlas(__func__, Blas::badValue);
}
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t /*product*/,
                                              cublasLtMatrixLayout_t /*a*/, cublasLtMatrixLayout_t /*b*/,
                                              cublasLtMatrixLayout_t /*c*/, cublasLtMatrixLayout_t /*d*/,
                                              cublasLtMatmulPreference_t /*preference*/, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  if (wanted < 1 || !results || !found) return refuseBlas(__func__, Blas::badValue);
  results[0] = {};
  *found = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product, const void* alpha, const void* A,
                              cublasLtMatrixLayout_t a, const void* B, cublasLtMatrixLayout_t b, const void* beta,
                              const void* C, cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/, size_t /*bytes*/,
                              cudaStream_t stream) {
  if (!Live<cublasContext>::find(handle)) return refuseBlas(__func__, Blas::badHandle);
  const auto layouts = {a, b, c, d};
  if (!Live<cublasLtProduct>::find(product) || !std::all_of(layouts.begin(), layouts.end(), Live<cublasLtLayout>::find))
    return refuseBlas(__func__, Blas::badValue);
  if (const Blas::Status refusal = lightRefusal(*product, *a, *b, *c, *d)) return refuseBlas(__func__, refusal);
  // Here the stream and the pointer mode belong to the call.
  cublasContext context{stream, static_cast<cublasPointerMode_t>(product->pointerMode)};
  const cublasStatus_t status = multiplyLight(
      {__func__, Live<cublasContext>::add(&context), blasTypeOf(product->compute).value_or(BlasOperand::f32)}, d->batch,
      alpha, lightOperand('A', A, *a, product->opA != CUBLAS_OP_N),
      lightOperand('B', B, *b, product->opB != CUBLAS_OP_N), beta, lightOperand('C', C, *c, false),
      lightOperand('D', D, *d, false));
  Live<cublasContext>::remove(&context);
  return status;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
