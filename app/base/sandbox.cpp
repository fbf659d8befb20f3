#include "app/base/sandbox.h"

#include <algorithm>

namespace gridlens {

bool liesIn(const Path& file, const Path& folder) {
  std::error_code error;
  const Path real = canonical(folder, error);
  return !error && std::ranges::mismatch(real, canonical(file, error)).in1 == real.end();
}

}  // namespace gridlens
