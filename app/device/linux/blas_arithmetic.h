#pragma once

#include <functional>

#include "app/device/linux/blas_matrix.h"

namespace gridlens {

// A course times a product by asking for it again and again.
struct LastProduct {
  std::vector<double> a, b, product;
  Count rows = 0;
};

struct BlasValues {
  BlasMatrix a, b, c;
  double alpha, beta;
  LastProduct& last;
};

// Changes the values of c, and for a swap or a rotation those of b. What is not to be read must hold zeros. A long
// product ends early once `mustStop` says so.
void calculateBlas(runtime::Blas::Operation operation, BlasValues& values, const std::function<bool()>& mustStop);

}  // namespace gridlens
