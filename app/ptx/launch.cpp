#include "app/ptx/launch.h"

namespace gridlens::ptx {

std::shared_ptr<const BlockAccesses> AccessSource::ofBlock(std::int64_t block) const {
  return recent_.get(block, [&] { return std::make_shared<const BlockAccesses>(list(block)); });
}

}  // namespace gridlens::ptx
