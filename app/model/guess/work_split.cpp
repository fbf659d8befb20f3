#include "app/model/guess/work_split.h"

#include <algorithm>

namespace gridlens {

WorkSplit workSplitOf(const Signature& kernel, const std::vector<Role>& roles) {
  if (kernel.axes > 1) return WorkSplit::threadPerElement;
  const auto any = [&](std::initializer_list<Role> wanted, const auto& test) {
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (std::ranges::count(wanted, roles[i]) > 0 && test(kernel.parameters[i])) return true;
    }
    return false;
  };
  const bool oneBlock = ignoresBlockIdx(kernel);
  const auto ownIndex = [&](IndexKinds kinds) { return oneBlock ? kinds.thread : kinds.global; };
  const auto boundsThread = [&](const Parameter& size) { return ownIndex(size.bounds); };
  const auto stridesThread = [&](const Parameter& size) { return ownIndex(size.strides); };
  const auto stridesBlock = [](const Parameter& size) { return size.strides.block; };
  const auto inAddress = [](const Parameter& size) { return size.use.loaded || size.use.stored; };

  if (any({Role::width, Role::pitch, Role::side}, stridesBlock)) return WorkSplit::blockPerRow;
  // With no size in any address, a guard such as i < width is more likely a mistake for i < width * height.
  if (!any({Role::width, Role::height, Role::pitch, Role::side}, inAddress)) return WorkSplit::threadPerElement;
  const bool rows = any({Role::height, Role::side}, boundsThread);
  const bool columns = any({Role::width}, boundsThread);
  if (rows != columns) return rows ? WorkSplit::threadPerRow : WorkSplit::threadPerColumn;
  return any({Role::width, Role::pitch}, stridesThread) ? WorkSplit::threadPerRow : WorkSplit::threadPerElement;
}

bool isSerial(const Signature& kernel) {
  const auto isCounter = [](const Parameter& parameter) {
    return parameter.isPointer && parameter.use.loaded && parameter.use.stored && !parameter.use.indexed;
  };
  const auto isStored = [](const Parameter& parameter) { return parameter.use.stored; };
  return ignoresBlockIdx(kernel) && kernel.reads.threadIdx == 0 && kernel.reads.blockDim == 0 && !kernel.usesAtomics &&
         std::ranges::any_of(kernel.parameters, isStored) && std::ranges::none_of(kernel.parameters, isCounter);
}

bool ignoresBlockIdx(const Signature& kernel) { return kernel.reads.blockIdx == 0 && !kernel.reads.mayBeMore; }

}  // namespace gridlens
