#include "app/compile/ir/host_formats.h"

#include "app/compile/ir/pointers.h"
#include "app/ptx/print_format.h"

namespace gridlens::ir {

std::optional<MendedFormat> formatForItsArguments(const Module& module, const Instruction& call) {
  static const std::map<std::string_view, std::size_t> kPositions{{"printf", 1}, {"fprintf", 2}, {"sprintf", 2}, {"snprintf", 3}};
  const auto position = kPositions.find(call.callee());
  if (position == kPositions.end() || position->second >= call.operands.size()) return std::nullopt;
  const Value& pointer = call.operands[position->second];
  const std::optional<std::string> format = textAt(module, pointer);
  if (!format) return std::nullopt;
  MendedFormat mended{pointer.name};
  const char* copied = format->data();
  std::size_t next = position->second + 1;
  for (const ptx::PrintArgument& wanted : ptx::argumentsOf(*format)) {
    const ptx::Conversion& conversion = wanted.conversion;
    if (next == call.operands.size()) break;
    const Type& passed = *call.operands[next++].type;
    const bool hasStar = conversion.width == "*" || conversion.precision == "*";
    if (!conversion.takesInteger() || hasStar || passed.kind == Type::floating || (passed.bits == 64) == (conversion.length == "ll" || conversion.length == "j")) continue;
    mended.text.append(copied, conversion.length.data()).append(passed.bits == 64 ? "ll" : "");
    copied = conversion.length.data() + conversion.length.size();
  }
  if (copied == format->data()) return std::nullopt;
  mended.text += copied;
  return mended;
}

}  // namespace gridlens::ir
