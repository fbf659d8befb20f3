#pragma once

// Moves the elements of an operand between its region, which holds all of it, and its `values`.

#include "app/device/linux/blas_matrix.h"
#include "app/device/state.h"

namespace gridlens {

// Not merged, and in the order of the values.
ByteRanges bytesOfOperand(const Region& region, const BlasMatrix& matrix);
void loadOperand(Host& host, const Region& region, BlasMatrix& matrix);
void storeOperand(Host& host, LiveRegion& region, const BlasMatrix& matrix);

// Makes the value of each unwritten element NaN, and any other 1.
void loadUndefined(const Region& region, BlasMatrix& matrix);
// The other way. `cause` is null if they were only copied. Returns whether there were any.
bool storeUndefined(LiveRegion& region, const BlasMatrix& matrix, const std::shared_ptr<const Finding>& cause);

}  // namespace gridlens
