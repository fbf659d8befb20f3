#include "app/ptx/child_launch.h"

#include <algorithm>
#include <cstring>

namespace gridlens::ptx {

ChildLaunch readChildLaunch(const Module& module, std::span<const std::uint8_t> localMemory, Word buffer, Word stream) {
  constexpr std::uint32_t kInvalidConfiguration = 9;
  constexpr std::uint32_t kInvalidDeviceFunction = 98;
  ChildLaunch child{.stream = std::max<Word>(stream, kStreamOfBlock), .error = kInvalidDeviceFunction};
  const Word start = buffer - startOf(Window::local);
  if (start < kChildHeadBytes || start > localMemory.size()) return child;
  ChildHead head;
  std::memcpy(static_cast<void*>(&head), &localMemory[start - kChildHeadBytes], sizeof head);
  static_cast<ChildHead&>(child) = head;
  const std::vector<std::size_t>& entries = module.syntax->entries;
  const auto found = std::ranges::find(entries, head.function, addressOfFunction);
  if (found == entries.end()) return child;
  const Entry& entry = module.entries[child.entry.emplace(found - entries.begin())];
  const std::span<const std::uint8_t> given = localMemory.subspan(start);
  child.parameters.resize(entry.parameterBytes);
  // What lies between them is left over from other calls.
  for (const Parameter& parameter : entry.parameters) {
    if (parameter.offset + parameter.bytes <= given.size())
      std::copy_n(&given[parameter.offset], parameter.bytes, &child.parameters[parameter.offset]);
  }
  child.error = isValidShape(head.grid, head.block) ? 0 : kInvalidConfiguration;
  return child;
}

bool callsRuntime(const Module& module, std::size_t entry, std::string_view name) {
  const Syntax& syntax = *module.syntax;
  return std::ranges::any_of(reachOf(syntax, syntax.entries[entry]).functions, [&](std::size_t function) {
    return !syntax.functions[function].defined && syntax.functions[function].name == name;
  });
}

}  // namespace gridlens::ptx
