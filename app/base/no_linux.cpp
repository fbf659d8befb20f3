// Stands in for linux/ on the other systems.

#include "app/base/error.h"
#include "app/base/sandbox.h"

namespace gridlens {

void requireSandbox() { throw Error("Only gridlens for Linux has a sandbox."_t); }

std::vector<std::string> wordsToEnter(const Sandbox&, const std::vector<int>&, const Path&,
                                      const std::vector<std::string>&) {
  requireSandbox();
  return {};
}

}  // namespace gridlens
