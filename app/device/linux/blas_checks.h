#pragma once

// Whether a call of cuBLAS can be made. One that cannot is reported, and throws BlasRefused.

#include "app/device/linux/blas_matrix.h"
#include "app/device/state.h"

namespace gridlens {

struct BlasRefused : std::exception {
  explicit BlasRefused(runtime::Blas::Status itsStatus) : status(itsStatus) {}

  runtime::Blas::Status status;
};

void checkBlasArguments(DeviceState& device, const runtime::Blas& command);
// The region that holds all of it. `name` is the parameter's.
LiveRegion& regionOfOperand(DeviceState& device, const BlasMatrix& matrix, const std::string& name);

}  // namespace gridlens
