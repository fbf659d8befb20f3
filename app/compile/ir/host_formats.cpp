#include "app/compile/ir/host_formats.h"

#include <algorithm>

#include "app/compile/ir/tokens.h"
#include "app/compile/ir/value_reader.h"
#include "app/ptx/print_format.h"

namespace gridlens::ir {
namespace {

// The number or pointer that lies so far inside an object. Null if that is empty.
const Type* scalarAt(const Type* type, Word offset) {
  while (type->isAggregate()) {
    if (type->bytes == 0) return nullptr;
    const Word index = type->kind == Type::array
                           ? offset / type->member(0).bytes
                           : std::ranges::upper_bound(type->offsets, offset) - type->offsets.begin() - 1;
    offset -= type->offsetOf(index);
    type = &type->member(index);
  }
  return type;
}

// Null unless it is a variable, or a part of something with a type.
const Type* targetOf(const Module& module, const Definitions& definitions, const Value& pointer) {
  const Instruction* made = definitions.of(pointer);
  const Type* type = made                                    ? made->element
                     : module.globals.contains(pointer.name) ? module.globals.at(pointer.name).type
                                                             : nullptr;
  if (made && made->opcode == "load") return nullptr;
  for (std::size_t i = 2; made && made->opcode == "getelementptr" && i < made->operands.size(); ++i)
    stepInto(type, made->operands[i], false);
  if (type) type = scalarAt(type, pointer.bits);
  return type && type->kind == Type::integer ? type : nullptr;
}

// Positions count from 1, as among the operands.
std::string_view textOfArgument(const Instruction& call, std::size_t position) {
  Tokens tokens(call.text.substr(call.operands[0].name.data() - call.text.data()));
  tokens.take();
  const char* start = nullptr;
  for (std::size_t i = 0; i < position; ++i) {
    tokens.take();  // a bracket or a comma
    start = tokens.peek().data();
    for (; tokens.peek() != "," && tokens.peek() != ")"; tokens.skipBrackets()) {
      if (tokens.take().empty()) tokens.fail();
    }
  }
  const char* const end = tokens.peek().data();
  return {start, end};
}

}  // namespace

std::optional<MendedFormat> formatForItsArguments(const Module& module, const Definitions& definitions,
                                                  const Instruction& call) {
  static const std::map<std::string_view, std::size_t> kPositions{
      {"printf", 1}, {"fprintf", 2}, {"sprintf", 2}, {"snprintf", 3}, {"scanf", 1}, {"fscanf", 2}, {"sscanf", 2}};
  const auto position = kPositions.find(call.callee());
  if (position == kPositions.end() || position->second >= call.operands.size()) return std::nullopt;
  const Value& pointer = call.operands[position->second];
  const std::optional<std::string> format = textAt(module, pointer);
  if (!format) return std::nullopt;
  const bool scans = call.callee().ends_with("scanf");
  MendedFormat mended{pointer.name};
  const auto narrow = [&](std::size_t argument) {
    const Type& type = *call.operands[argument].type;
    if (type.kind == Type::integer && type.bits == 64) mended.narrowed.push_back(textOfArgument(call, argument));
  };
  const char* copied = format->c_str();
  std::size_t next = position->second + 1;
  for (std::string_view rest = *format; rest.find('%') != std::string_view::npos;) {
    rest.remove_prefix(rest.find('%'));
    const ptx::Conversion conversion = ptx::takeConversion(rest);
    const std::size_t stars = (conversion.width == "*" ? 1 : 0) + (conversion.precision == "*" ? 1 : 0);
    if (conversion.letter == '%' || (scans && stars > 0)) continue;
    if (next + stars >= call.operands.size()) break;
    for (std::size_t star = 0; star < stars; ++star) narrow(next++);
    const bool takesInt = conversion.length.empty() || conversion.length.starts_with('h');
    if (takesInt && conversion.isAmong("cdiuoxX")) narrow(next);
    const Value& argument = call.operands[next++];
    if (takesInt || !conversion.takesInteger() || argument.type->kind == Type::floating) continue;
    const Type* passed = scans ? targetOf(module, definitions, argument) : argument.type;
    const bool isWide = passed ? passed->bits == 64 : conversion.length.starts_with('l');
    if (isWide == (conversion.length == "ll" || conversion.length == "j")) continue;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is the end of a range
    mended.text.append(copied, conversion.length.data()).append(isWide ? "ll" : "");
    copied = conversion.length.data() + conversion.length.size();
  }
  if (copied == format->c_str() && mended.narrowed.empty()) return std::nullopt;
  mended.text += copied;
  return mended;
}

}  // namespace gridlens::ir
