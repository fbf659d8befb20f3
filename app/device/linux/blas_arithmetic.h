#pragma once

#include <functional>

#include "app/device/linux/blas_matrix.h"

namespace gridlens {

struct BlasValues {
  BlasMatrix a, b, c;
  double alpha, beta;
};

// Changes the values of c, and for a swap or a rotation those of b. What is not to be read must hold zeros. A long
// product ends early once `mustStop` says so.
void calculateBlas(runtime::Blas::Operation operation, BlasValues& values, const std::function<bool()>& mustStop);

}  // namespace gridlens
