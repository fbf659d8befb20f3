// Calls of functions, printf, and inline PTX.

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/ir/function_writer.h"
#include "app/compile/ir/tokens.h"
#include "app/ptx/print_format.h"

namespace gridlens::ir {
namespace {

// Clang has turned %0 into $0 or ${0:x}, and $ into $$.
std::string withOperands(std::string_view text, const std::vector<std::string>& operands, int unique) {
  std::string result;
  for (std::size_t at; (at = text.find('$')) != std::string_view::npos;) {
    result += text.substr(0, at);
    text.remove_prefix(at + 1);
    const bool hasBraces = text.starts_with('{');
    const std::size_t length = hasBraces               ? std::min(text.find('}'), text.size() - 1) + 1
                               : text.starts_with('$') ? 1
                                                       : std::min(text.find_first_not_of("0123456789"), text.size());
    const std::string_view name = hasBraces ? text.substr(1, text.find_first_of(":}") - 1) : text.substr(0, length);
    const auto number = static_cast<std::size_t>(parseInteger(name).value_or(-1));
    result += name == "$" ? "$" : number < operands.size() ? operands[number] : std::to_string(unique);
    text.remove_prefix(length);
  }
  return result + std::string(text);
}

}  // namespace

void FunctionWriter::emitCall(const std::string& callee, const std::vector<std::pair<int, std::string>>& arguments,
                              const Instruction& now) {
  const std::vector<Leaf> leaves = leavesOf(*now.type);
  Operands passed;
  Operands returned;
  emit("{{");
  for (const auto& [bits, value] : arguments) {
    passed.push_back(fmt::format("$argument{}", passed.size()));
    emit(".param .b{0} {1};\nst.param.b{0} [{1}], {2};", bits, passed.back(), value);
  }
  for (const Leaf& leaf : leaves) {
    returned.push_back(fmt::format("$returned{}", returned.size()));
    emit(".param .b{} {};", std::max(32, widthOf(*leaf.type)), returned.back());
  }
  emit("call {}{}, ({});", returned.empty() ? "" : "(" + join(returned, ", ") + "), ", callee, join(passed, ", "));
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const std::string& result = registersOf(now.result, *now.type).at(i);
    const std::string from = "[" + returned[i] + "]";
    leaves[i].type->bits == 1 ? emit("setp.ne.u32 {}, {}, 0;", result, computed(32, "ld.param.b32", {from}))
                              : emit("ld.param.b{} {}, {};", widthOf(*leaves[i].type), result, from);
  }
  emit("}}");
}

void FunctionWriter::writeCall(const Instruction& now) {
  if (now.has("asm")) return writeAssembly(now);
  if (now.callee().starts_with("llvm.")) return writeIntrinsic(now);
  if (now.callee() == "printf") return writePrint(now);
  std::vector<std::pair<int, std::string>> arguments;
  for (const Value& argument : std::span(now.operands).subspan(1)) {
    const Operands values = operandsOf(argument);
    for (std::size_t leaf = 0; const Leaf& each : leavesOf(*argument.type))
      arguments.emplace_back(std::max(32, widthOf(*each.type)), asNumber(*each.type, values.at(leaf++)));
  }
  emitCall(now.callee().empty() ? inRegister(now.operands[0]) : context_.symbolOf(now.operands[0].name), arguments,
           now);
}

// long and size_t have 8 bytes on a GPU, and 4 here. What a format takes for one of them is widened.
void FunctionWriter::writePrint(const Instruction& now) {
  const std::vector<ptx::PrintArgument> wanted = ptx::argumentsOf(textAt(module_, now.operands.at(1)).value_or(""));
  std::vector<std::pair<std::string, std::string>> values;  // each with its type
  for (const Value& argument : std::span(now.operands).subspan(2)) {
    const Type& type = *argument.type;
    const std::size_t number = values.size();
    if (type.kind == Type::integer && type.bits == 32 && number < wanted.size() && wanted[number].bytes == 8 &&
        wanted[number].conversion.takesInteger()) {
      values.emplace_back("u64", computed(64, wanted[number].conversion.isAmong("di") ? "cvt.s64.s32" : "cvt.u64.u32",
                                          {scalar(argument)}));
    } else if (type.isAggregate()) {
      throw Untranslatable("printf_of_a_struct");
    } else {
      values.emplace_back(kindOf(type), scalar(argument));
    }
  }
  Word end = 0;
  for (const auto& [kind, value] : values) {
    const Word bytes = kind.ends_with("64") ? 8 : 4;
    emit("st.{} [%SP+{}], {};", kind, ptx::roundUp(end, bytes), value);
    end = ptx::roundUp(end, bytes) + bytes;
  }
  const std::string buffer = values.empty() ? computed(64, "mov.u64", {"0"}) : computed(64, "add.u64", {"%SP", "0"});
  emitCall("vprintf", {{64, scalar(now.operands[1])}, {64, buffer}}, now);
}

void FunctionWriter::writeAssembly(const Instruction& now) {
  const std::string constraints = unquoted(now.words.at(now.words.size() - 1));
  const std::vector<Leaf> leaves = leavesOf(*now.type);
  const Operands results = leaves.empty() ? Operands() : registersOf(now.result, *now.type);
  Operands operands;
  std::size_t inputs = 0;
  for (const std::string_view constraint : split(constraints, ',')) {
    if (constraint.empty() || constraint.starts_with('~')) continue;
    if (constraint.find('*') != std::string_view::npos) throw Untranslatable("asm_with_a_memory_operand");
    if (constraint.starts_with('=')) {
      const int width = constraint.ends_with('h')   ? 16
                        : constraint.ends_with('l') ? 64
                                                    : widthOf(*leaves.at(operands.size()).type);
      operands.push_back(width == widthOf(*leaves.at(operands.size()).type) ? results.at(operands.size())
                                                                            : fresh(width));
      continue;
    }
    const Value& input = now.operands.at(++inputs);
    std::string value = constraint == "n" ? signExtended(input) : inRegister(input);
    if (isNumber(constraint)) {
      const std::string& tied = operands.at(parseInteger(constraint).value_or(0));
      tied.starts_with("%rs") ? emit("cvt.u16.u32 {}, {};", tied, value) : move(*input.type, tied, value);
      value = tied;
    } else if (constraint == "h" || (constraint == "l" && widthOf(*input.type) == 32)) {
      value = constraint == "h" ? computed(16, "cvt.u16.u32", {value}) : computed(64, "cvt.u64.u32", {value});
    }
    operands.push_back(value);
  }
  emit("{{\n{}\n}}", withOperands(unquoted(now.words.at(now.words.size() - 2)), operands, loops_++));
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (operands.at(i) != results.at(i))
      emit("cvt.u32.u{} {}, {};", operands[i].starts_with("%rs") ? 16 : 64, results.at(i), operands[i]);
  }
}

}  // namespace gridlens::ir
