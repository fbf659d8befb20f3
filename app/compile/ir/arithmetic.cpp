// The instructions that make a value from values.

#include <algorithm>

#include "app/compile/ir/function_writer.h"

namespace gridlens::ir {
namespace {

struct IntegerOperation {
  std::string_view opcode;
  std::string_view mnemonic;  // without its width
  std::string_view onPredicates;
  bool isSigned;
};

constexpr std::array<IntegerOperation, 13> kIntegerOperations{{{"add", "add.s", "xor", false},
                                                               {"sub", "sub.s", "xor", false},
                                                               {"mul", "mul.lo.s", "and", false},
                                                               {"udiv", "div.u", "", false},
                                                               {"urem", "rem.u", "", false},
                                                               {"sdiv", "div.s", "", true},
                                                               {"srem", "rem.s", "", true},
                                                               {"shl", "shl.b", "", false},
                                                               {"lshr", "shr.u", "", false},
                                                               {"ashr", "shr.s", "", true},
                                                               {"and", "and.b", "and", false},
                                                               {"or", "or.b", "or", false},
                                                               {"xor", "xor.b", "xor", false}}};

// LLVM's "olt" and "ult" are PTX's "lt" and "ltu".
std::string floatRelation(std::string_view predicate) {
  if (predicate == "ord" || predicate == "uno") return predicate == "ord" ? "num" : "nan";
  return std::string(predicate.substr(1)) + (predicate.starts_with('u') ? "u" : "");
}

}  // namespace

bool FunctionWriter::writeArithmetic(const Instruction& now) {
  const std::string_view opcode = now.opcode;
  leavesOf(*now.type);  // refuses what has no registers
  if (const auto found = std::ranges::find(kIntegerOperations, opcode, &IntegerOperation::opcode);
      found != kIntegerOperations.end()) {
    if (now.type->bits != 1) return writeInteger(now, found->mnemonic, found->isSigned), true;
    if (found->onPredicates.empty()) return false;
    emit("{}.pred {}, {}, {};", found->onPredicates, resultOf(now), scalar(now.operands.at(0)),
         scalar(now.operands.at(1)));
  } else if (opcode == "fadd" || opcode == "fsub" || opcode == "fmul" || opcode == "fdiv" || opcode == "frem" ||
             opcode == "fneg") {
    writeFloat(now);
  } else if (opcode == "icmp" || opcode == "fcmp") {
    writeComparison(now);
  } else if (opcode == "select" || opcode == "freeze") {
    writeChoice(now);
  } else if (opcode == "extractvalue" || opcode == "insertvalue") {
    writeMember(now);
  } else {
    return now.operands.size() == 1 && writeCast(now);
  }
  return true;
}

void FunctionWriter::writeInteger(const Instruction& now, std::string_view mnemonic, bool isSigned) {
  const int width = widthOf(*now.type);
  const bool shifts = mnemonic.starts_with("sh");
  const std::string left = isSigned ? signExtended(now.operands.at(0)) : scalar(now.operands.at(0));
  std::string right = isSigned && !shifts ? signExtended(now.operands.at(1)) : scalar(now.operands.at(1));
  if (shifts && width == 64 && right.starts_with('%')) right = computed(32, "cvt.u32.u64", {right});
  emit("{}{} {}, {}, {};", mnemonic, width, resultOf(now), left, right);
  if (mnemonic.ends_with('s') || mnemonic == "shl.b") cutToWidth(resultOf(now), *now.type);
}

// As nvcc does, a product and a sum in one block are rounded once.
bool FunctionWriter::writeFused(const Instruction& now) {
  const std::string kind = kindOf(*now.type);
  for (const std::size_t side : {0, 1}) {
    const Instruction* product = definitions_.of(now.operands.at(side));
    if (!product || product->opcode != "fmul" || !product->has("contract") || product < block_->instructions.data() ||
        product > &now)
      continue;
    std::array sources{scalar(product->operands.at(0)), scalar(product->operands.at(1)),
                       scalar(now.operands.at(1 - side))};
    if (std::string& negated = sources[side == 0 ? 2 : 0]; now.opcode == "fsub")
      negated = computed(now.type->bits, "neg." + kind, {negated});
    emit("fma.rn.{} {}, {};", kind, resultOf(now), fmt::join(sources, ", "));
    return true;
  }
  return false;
}

void FunctionWriter::writeFloat(const Instruction& now) {
  const std::string_view verb = now.opcode.substr(1);
  if ((verb == "add" || verb == "sub") && now.has("contract") && writeFused(now)) return;
  Operands sources;
  for (const Value& each : now.operands) sources.push_back(scalar(each));
  if (verb == "mul") onlyFor_ = now.result;
  emit("{}.{} {}, {};",
       verb == "div"   ? "div.rn"
       : verb == "rem" ? "lib.fmod"
                       : verb,
       kindOf(*now.type), resultOf(now), fmt::join(sources, ", "));
}

void FunctionWriter::writeComparison(const Instruction& now) {
  const auto isPredicate = [](std::string_view word) { return word.size() <= 3 || word == "true" || word == "false"; };
  const auto found = std::find_if(now.words.rbegin(), now.words.rend(), isPredicate);
  if (found == now.words.rend()) throw Untranslatable(now.opcode);
  const std::string_view predicate = *found;
  const Type& type = *now.operands.at(0).type;
  if (predicate.size() > 3) return emit("mov.pred {}, {};", resultOf(now), predicate == "true" ? 1 : 0);
  const bool isSigned = now.opcode == "icmp" && predicate.starts_with('s');
  const auto source = [&](const Value& value) {
    return isSigned ? signExtended(value) : asNumber(type, scalar(value));
  };
  const std::string relation =
      now.opcode == "fcmp" ? floatRelation(predicate) : std::string(predicate.substr(predicate.size() - 2));
  const char letter = isSigned ? 's' : 'u';
  emit("setp.{}.{} {}, {}, {};", relation, type.bits == 1 ? fmt::format("{}32", letter) : kindOf(type, letter),
       resultOf(now), source(now.operands.at(0)), source(now.operands.at(1)));
}

// `from` fills a register of that many bits.
void FunctionWriter::writeResize(const Instruction& now, std::string from, int bits, bool isSigned) {
  const int width = widthOf(*now.type);
  if (width == 1)
    return emit("setp.ne.u{} {}, {}, 0;", bits, resultOf(now),
                computed(bits, fmt::format("and.b{}", bits), {from, "1"}));
  const char letter = isSigned ? 's' : 'u';
  emit("{} {}, {};",
       width == bits ? fmt::format("mov.u{}", bits) : fmt::format("cvt.{0}{1}.{0}{2}", letter, width, bits),
       resultOf(now), from);
  if (now.opcode != "zext") cutToWidth(resultOf(now), *now.type);
}

bool FunctionWriter::writeCast(const Instruction& now) {
  const std::string_view opcode = now.opcode;
  const Value& from = now.operands.at(0);
  const int bits = std::max(32, widthOf(*from.type));
  const auto number = [&](bool isSigned) { return isSigned ? signExtended(from) : asNumber(*from.type, scalar(from)); };
  if (opcode == "zext" || opcode == "sext" || opcode == "trunc") {
    writeResize(now, number(opcode == "sext"), bits, opcode == "sext");
  } else if (opcode == "uitofp" || opcode == "sitofp") {
    emit("cvt.rn.{}.{}{} {}, {};", kindOf(*now.type), opcode[0], bits, resultOf(now), number(opcode == "sitofp"));
  } else if (opcode == "fptoui" || opcode == "fptosi") {
    const int width = std::max(32, widthOf(*now.type));
    writeResize(now,
                computed(width, fmt::format("cvt.rzi.{}{}.{}", opcode[4], width, kindOf(*from.type)), {scalar(from)}),
                width, false);
  } else if (opcode == "fpext" || opcode == "fptrunc") {
    emit("cvt{}.{}.{} {}, {};", opcode == "fpext" ? "" : ".rn", kindOf(*now.type), kindOf(*from.type), resultOf(now),
         scalar(from));
  } else if (opcode == "ptrtoint" || opcode == "ptrtoaddr") {
    writeResize(now, spaceOf(from) == Space::global ? scalar(from) : computed(64, "lib.narrow.b64", {scalar(from)}), 64,
                false);
  } else if (opcode == "inttoptr") {
    emit("lib.widen.b64 {}, {};", resultOf(now),
         bits == 64 ? number(false) : computed(64, "cvt.u64.u32", {number(false)}));
  } else if (opcode == "bitcast") {
    emit("mov.b{} {}, {};", bits, resultOf(now), scalar(from));
  } else {
    return false;
  }
  return true;
}

void FunctionWriter::writeChoice(const Instruction& now) {
  const auto sources = [&](const Value& value) {
    return now.type->kind == Type::pointer ? Operands{pointerIn(spaces_.at(now.result), value)} : operandsOf(value);
  };
  const Operands otherwise = sources(now.operands.at(now.opcode == "select" ? 2 : 0));
  const Operands chosen = now.opcode == "select" ? sources(now.operands.at(1)) : Operands();
  for (std::size_t leaf = 0; const Leaf& each : leavesOf(*now.type)) {
    const std::string& result = registersOf(now.result, *now.type).at(leaf);
    if (chosen.empty()) {
      move(*each.type, result, otherwise.at(leaf));
    } else if (const std::string condition = inRegister(now.operands[0]); each.type->bits != 1) {
      emit("selp.{} {}, {}, {}, {};", kindOf(*each.type), result, chosen.at(leaf), otherwise.at(leaf), condition);
    } else if (otherwise.at(leaf) == "0" || chosen.at(leaf) == "1") {
      const bool isBoth = otherwise[leaf] == "0";
      emit("{}.pred {}, {}, {};", isBoth ? "and" : "or", result, condition, isBoth ? chosen.at(leaf) : otherwise[leaf]);
    } else {
      const std::string whenFalse = computed(1, "and.pred", {computed(1, "not.pred", {condition}), otherwise[leaf]});
      emit("or.pred {}, {}, {};", result, computed(1, "and.pred", {condition, chosen.at(leaf)}), whenFalse);
    }
    ++leaf;
  }
}

void FunctionWriter::writeMember(const Instruction& now) {
  const bool inserts = now.opcode == "insertvalue";
  std::size_t first = 0;
  const Type* type = now.operands.at(0).type;
  for (std::size_t i = inserts ? 2 : 1; i < now.operands.size(); ++i) {
    const Word index = now.operands[i].bits;
    if (type->kind == Type::array) first += index * leavesOf(type->member(0)).size();
    for (Word before = 0; type->kind != Type::array && before < index; ++before)
      first += leavesOf(type->member(before)).size();
    type = &type->member(index);
  }
  Operands values = operandsOf(now.operands[0]);
  for (std::size_t leaf = first; const std::string& each : inserts ? operandsOf(now.operands.at(1)) : Operands())
    values.at(leaf++) = each;
  for (std::size_t leaf = 0; const Leaf& each : leavesOf(*now.type)) {
    move(*each.type, registersOf(now.result, *now.type).at(leaf), values.at(inserts ? leaf : first + leaf));
    ++leaf;
  }
}

}  // namespace gridlens::ir
