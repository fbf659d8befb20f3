#include "app/device/commands.h"

namespace gridlens {

// Only the runtime for Linux has cuBLAS, so no program sends this.
runtime::Blas::Answer carryOut(DeviceState& /*device*/, const runtime::Blas& /*command*/) {
  return {runtime::Blas::unsupported, 0};
}

}  // namespace gridlens
