// A function's heading, blocks and branches.

#include "app/compile/ir/function_writer.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/ir/tokens.h"

namespace gridlens::ir {
namespace {

std::string parameterName(std::size_t number, std::size_t leaf = 0) {
  return fmt::format("$parameter{}_{}", number, leaf);
}

// The 256 of __launch_bounds__(256).
std::string mostThreadsOf(const Function& kernel) {
  for (Tokens tokens(kernel.attributes); !tokens.peek().empty();) {
    if (tokens.take() == "\"nvvm.maxntid\"" && tokens.take("=")) return unquoted(tokens.take());
  }
  return {};
}

}  // namespace

FunctionWriter::FunctionWriter(ModuleContext& context, const Function& function)
    : context_(context), module_(context.module), function_(function), definitions_(function) {
  for (const Block& block : function.blocks) blocks_[block.label] = &block;
}

// A kernel's parameters lie as the host has them. Those of other functions are registers.
std::string FunctionWriter::heading() const {
  std::vector<std::string> parameters;
  for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
    const Value& parameter = function_.parameters[i];
    const Type& type = parameter.byValue ? *parameter.byValue : *parameter.type;
    if (!function_.isKernel) {
      for (std::size_t leaf = 0; const Leaf& each : leavesOf(*parameter.type))
        parameters.push_back(
            fmt::format(".param .b{} {}", std::max(32, widthOf(*each.type)), parameterName(i, leaf++)));
    } else if (type.isAggregate() || type.kind == Type::other) {
      parameters.push_back(fmt::format(".param .align {} .b8 {}[{}]",
                                       std::max(parameter.byValue ? parameter.alignment : 1, type.alignment),
                                       parameterName(i), type.bytes));
    } else {
      parameters.push_back(
          fmt::format(".param .{}{} {}", type.kind == Type::floating ? 'f' : 'u', 8 * type.bytes, parameterName(i)));
    }
  }
  const std::string rest = fmt::format("{}({})\n", context_.symbolOf(function_.name), join(parameters, ", "));
  if (function_.isKernel) {
    const std::string bound = mostThreadsOf(function_);
    return fmt::format("{}.entry {}{}", function_.linkage, rest, bound.empty() ? "" : ".maxntid " + bound + "\n");
  }
  std::vector<std::string> results;
  for (const Leaf& each : leavesOf(*function_.result))
    results.push_back(fmt::format(".param .b{} $result{}", std::max(32, widthOf(*each.type)), results.size()));
  return fmt::format("{}.func ({}) {}", function_.linkage, join(results, ", "), rest);
}

void FunctionWriter::writeParameters() {
  for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
    const Value& parameter = function_.parameters[i];
    if (readInPlace_.contains(parameter.name)) {
      readInPlace_[parameter.name] = parameterName(i);
      continue;
    }
    if (parameter.byValue) {
      const Address from = function_.isKernel
                               ? Address{Space::parameter, parameterName(i)}
                               : Address{Space::generic, computed(64, "ld.param.b64", {"[" + parameterName(i) + "]"})};
      const Value bytes{Value::number, parameter.type, {}, parameter.byValue->bytes};
      copyBytes(addressOf(parameter), from, {}, bytes, std::min<Word>(parameter.alignment, kPointerBytes));
      continue;
    }
    const Operands& registers = registersOf(parameter.name, *parameter.type);
    for (std::size_t leaf = 0; const Leaf& each : leavesOf(*parameter.type)) {
      const std::string& reg = registers.at(leaf);
      const std::string from = "[" + parameterName(i, leaf++) + "]";
      if (function_.isKernel) {
        load(reg, *each.type, Address{Space::parameter, parameterName(i)} + each.offset, each.type->alignment);
      } else if (each.type->bits == 1) {
        emit("setp.ne.u32 {}, {}, 0;", reg, computed(32, "ld.param.b32", {from}));
      } else {
        emit("ld.param.b{} {}, {};", widthOf(*each.type), reg, from);
      }
    }
  }
}

std::string FunctionWriter::write() {
  std::string start;
  if (const Node described = function_.description)
    start = fmt::format(".loc {} {} 0\n", context_.fileNumber(described), module_.numberAt(described, "line"));
  std::string head;
  try {
    head = heading();
    planFrame();
    inferSpaces();
    writeParameters();
    for (const Block& block : function_.blocks)
      writeBlock(block, &block == &function_.blocks.back() ? nullptr : &block + 1);
  } catch (const Untranslatable& failure) {
    if (head.empty())
      head = fmt::format("{}{} {}()\n", function_.linkage, function_.isKernel ? ".entry" : ".func",
                         context_.symbolOf(function_.name));
    lines_ = {{failure.name + ";"}};
  }
  std::string text = head + "{\n";
  if (frameBytes_ > 0)
    text += fmt::format(".local .align 16 .b8 __local_depot[{}];\n.reg .b64 %SP, %SPL;\n", frameBytes_);
  text += fmt::format(".reg .pred %p<{}>;\n.reg .b16 %rs<{}>;\n.reg .b32 %r<{}>;\n.reg .b64 %rd<{}>;\n{}",
                      registerCounts_[1], registerCounts_[16], registerCounts_[32], registerCounts_[64], start);
  for (const Line& line : lines_) {
    if (line.onlyFor.empty() || used_.contains(line.onlyFor)) text.append(line.text).push_back('\n');
  }
  return text + "}\n";
}

std::string FunctionWriter::labelOf(std::string_view block) const {
  return fmt::format("$L{}", blocks_.at(block) - function_.blocks.data());
}

// The number of a node serves as its column, which is all that tells places apart.
void FunctionWriter::writePlace(Node place) {
  constexpr std::size_t kDeepestInlining = 256;
  if (std::exchange(place_, place) == place || module_.numberAt(place, "line") == 0) return;
  std::vector<std::string> chain;
  for (Node node = place; node != 0 && chain.size() < kDeepestInlining; node = module_.nodeAt(node, "inlinedAt")) {
    if (const Word line = module_.numberAt(node, "line"))
      chain.push_back(fmt::format("{} {} {}", context_.fileNumber(node), line, node));
  }
  emit(".loc {}", chain.back());
  for (std::size_t i = chain.size() - 1; i > 0; --i) emit(".loc {}, inlined_at {}", chain[i - 1], chain[i]);
}

void FunctionWriter::writeBlock(const Block& block, const Block* next) {
  block_ = &block;
  emit("{}:", labelOf(block.label));
  findVectors(block);
  for (const Instruction& now : block.instructions) {
    writePlace(now.place);
    try {
      now.opcode == "br" || now.opcode == "switch" ? writeBranch(now, block, next) : writeInstruction(now);
    } catch (const Untranslatable& failure) {
      emit("{};", failure.name);
    } catch (const std::out_of_range&) {
      refuseIr(now.text);
    }
    onlyFor_ = {};
  }
}

void FunctionWriter::writeInstruction(const Instruction& now) {
  const std::string_view opcode = now.opcode;
  if (opcode == "alloca") {
    if (!frameOffsets_.contains(now.result) && !variableRegisters_.contains(now.result)) throw Untranslatable("alloca");
  } else if (opcode == "getelementptr" || opcode == "addrspacecast") {
    writeAddress(now);
  } else if (opcode == "load" || opcode == "store") {
    if (!writeVector(now)) opcode == "load" ? writeLoad(now) : writeStore(now);
  } else if (opcode == "atomicrmw" || opcode == "cmpxchg") {
    writeAtomic(now);
  } else if (opcode == "fence") {
    emit("membar.gl;");
  } else if (opcode == "call") {
    writeCall(now);
  } else if (opcode == "phi") {
    const Operands& incoming = incomingOf(now);
    moveAll(*now.type, registersOf(now.result, *now.type), incoming);
  } else if (opcode == "ret") {
    const Operands values = now.operands.empty() ? Operands() : operandsOf(now.operands[0]);
    for (std::size_t leaf = 0; const Leaf& each : leavesOf(*function_.result)) {
      const std::string value = asNumber(*each.type, values.at(leaf));
      emit("st.param.b{} [$result{}], {};", std::max(32, widthOf(*each.type)), leaf++, value);
    }
    emit("ret;");
  } else if (opcode == "unreachable") {
    emit("exit;");
  } else if (!writeArithmetic(now)) {
    throw Untranslatable(opcode);
  }
}

// A phi reads registers of its own, so those of all successors can be set before the branch.
const FunctionWriter::Operands& FunctionWriter::incomingOf(const Instruction& phi) {
  Operands& incoming = incoming_[phi.result];
  if (incoming.empty()) incoming = freshFor(*phi.type);
  return incoming;
}

void FunctionWriter::writeEdge(const Block& from, std::string_view to) {
  for (const Instruction& phi : blocks_.at(to)->instructions) {
    if (phi.opcode != "phi") return;
    std::size_t position = 0;
    while (phi.operands.at(position + 1).name != from.label) position += 2;
    const Value& value = phi.operands[position];
    const Operands values =
        phi.type->kind == Type::pointer ? Operands{pointerIn(spaces_.at(phi.result), value)} : operandsOf(value);
    moveAll(*phi.type, incomingOf(phi), values);
  }
}

void FunctionWriter::writeBranch(const Instruction& now, const Block& block, const Block* next) {
  const std::vector<Value>& operands = now.operands;
  std::set<std::string_view> successors;
  for (const Value& each : operands) {
    if (each.type->kind == Type::other && blocks_.contains(each.name) && successors.insert(each.name).second)
      writeEdge(block, each.name);
  }
  const auto isNext = [&](const Value& label) { return blocks_.at(label.name) == next; };
  const Value* otherwise = &operands.at(0);
  if (now.opcode == "switch") {
    const std::string chosen = scalar(operands[0]);
    const std::string compare = "setp.eq." + kindOf(*operands[0].type);
    for (std::size_t i = 2; i + 1 < operands.size(); i += 2)
      emit("@{} bra {};", computed(1, compare, {chosen, scalar(operands[i])}), labelOf(operands[i + 1].name));
    otherwise = &operands.at(1);
  } else if (operands.size() == 3) {
    const bool isTurned = isNext(operands[1]);
    emit("@{}{} bra {};", isTurned ? "!" : "", inRegister(operands[0]), labelOf(operands[isTurned ? 2 : 1].name));
    otherwise = &operands[isTurned ? 1 : 2];
  }
  if (!isNext(*otherwise)) emit("bra {};", labelOf(otherwise->name));
}

}  // namespace gridlens::ir
