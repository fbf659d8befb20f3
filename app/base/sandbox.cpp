#include "app/base/sandbox.h"

#include <algorithm>

namespace gridlens {

bool isInSandbox(const Path& file, const Path& sandbox) {
  if (sandbox.empty()) return true;
  std::error_code error;
  const Path folder = canonical(sandbox, error);
  return !error && std::ranges::mismatch(folder, canonical(file, error)).in1 == folder.end();
}

}  // namespace gridlens
