// Values as PTX's registers, numbers and addresses.

#include "app/compile/ir/function_writer.h"
#include "app/compile/ir/value_reader.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens::ir {

std::string_view suffixOf(Space space) {
  return std::array{"", ".global", ".shared", ".const", ".local", ".param", ""}[static_cast<std::size_t>(space)];
}

std::vector<FunctionWriter::Leaf> FunctionWriter::leavesOf(const Type& type) {
  constexpr Word kLargestInRegisters = 1 << 14;
  if (type.kind == Type::nothing) return {};
  if (type.kind == Type::other)
    throw Untranslatable(type.bits == 128 ? "__int128" : type.bits == 16 ? "_Float16" : "vector_size");
  if (!type.isAggregate()) return {{&type, 0}};
  if (type.bytes == 0) return {};
  if (std::max(type.bytes, type.size()) > kLargestInRegisters) throw Untranslatable("returning_a_large_struct");
  std::vector<Leaf> leaves;
  for (Word i = 0; i < type.size(); ++i) {
    for (const Leaf& inner : leavesOf(type.member(i))) leaves.push_back({inner.type, type.offsetOf(i) + inner.offset});
  }
  return leaves;
}

int FunctionWriter::widthOf(const Type& type) {
  return type.bits == 1 ? 1 : type.kind == Type::pointer || type.bits > 32 ? 64 : 32;
}

std::string FunctionWriter::kindOf(const Type& type, char integer) {
  return type.bits == 1 ? "pred" : fmt::format("{}{}", type.kind == Type::floating ? 'f' : integer, widthOf(type));
}

std::string FunctionWriter::fresh(int bits) {
  return fmt::format("%{}{}", bits == 1 ? "p" : bits == 16 ? "rs" : bits == 32 ? "r" : "rd", registerCounts_[bits]++);
}

FunctionWriter::Operands FunctionWriter::freshFor(const Type& type) {
  Operands registers;
  for (const Leaf& leaf : leavesOf(type)) registers.push_back(fresh(widthOf(*leaf.type)));
  return registers;
}

std::string FunctionWriter::computed(int bits, std::string_view mnemonic,
                                     std::initializer_list<std::string_view> sources) {
  std::string result = fresh(bits);
  emit("{} {}, {};", mnemonic, result, fmt::join(sources.begin(), sources.end(), ", "));
  return result;
}

void FunctionWriter::move(const Type& type, const std::string& to, const std::string& from) {
  emit("mov.{} {}, {};", kindOf(type), to, from);
}

void FunctionWriter::moveAll(const Type& type, const Operands& to, const Operands& from) {
  const std::vector<Leaf> leaves = leavesOf(type);
  for (std::size_t i = 0; i < leaves.size(); ++i) move(*leaves[i].type, to.at(i), from.at(i));
}

const FunctionWriter::Operands& FunctionWriter::registersOf(std::string_view name, const Type& type) {
  if (const auto known = registers_.find(name); known != registers_.end()) return known->second;
  return registers_[name] = freshFor(type);
}

FunctionWriter::Operands FunctionWriter::operandsOf(const Value& value) {
  const Type& type = *value.type;
  if (value.kind == Value::other && value.name == "sub" && type.bits == value.parts[0].type->bits &&
      type.kind == Type::integer) {
    const std::string kind = kindOf(type, 's');
    const std::string distance =
        computed(widthOf(type), "sub." + kind, {scalar(value.parts[0]), scalar(value.parts[1])});
    emit("add.{0} {1}, {1}, {2};", kind, distance, signedValue(value));
    cutToWidth(distance, type);
    return {distance};
  }
  if (value.kind == Value::other) throw Untranslatable("constant_expression");
  if (type.kind == Type::pointer) return {pointerIn(Space::generic, value)};
  if (value.kind == Value::local) {
    used_.insert(value.name);
    return registersOf(value.name, type);
  }
  if (value.kind == Value::global) {
    const std::string narrow = computed(64, "lib.narrow.b64", {pointerIn(Space::generic, value)});
    std::string number = widthOf(type) == 64 ? narrow : computed(32, "cvt.u32.u64", {narrow});
    cutToWidth(number, type);
    return {number};
  }
  Operands operands;
  if (value.kind == Value::text) {
    for (const unsigned char byte : unquoted(value.name)) operands.push_back(std::to_string(byte));
  } else if (value.kind == Value::aggregate) {
    for (const Value& part : value.parts) std::ranges::move(operandsOf(part), std::back_inserter(operands));
  } else {
    for (const Leaf& leaf : leavesOf(type)) {
      const bool isReal = leaf.type->kind == Type::floating;
      operands.push_back(!isReal                 ? std::to_string(value.bits)
                         : leaf.type->bits == 32 ? fmt::format("0f{:08X}", value.bits)
                                                 : fmt::format("0d{:016X}", value.bits));
    }
  }
  return operands;
}

std::string FunctionWriter::inRegister(const Value& value) {
  const std::string operand = scalar(value);
  return operand.starts_with('%') ? operand : computed(widthOf(*value.type), "mov." + kindOf(*value.type), {operand});
}

std::string FunctionWriter::asNumber(const Type& type, const std::string& operand) {
  return type.bits == 1 ? computed(32, "selp.u32", {"1", "0", operand}) : operand;
}

std::string FunctionWriter::signExtended(const Value& value) {
  const int bits = value.type->bits;
  const int width = widthOf(*value.type);
  if (value.kind == Value::number && value.type->kind == Type::integer) return std::to_string(signedValue(value));
  if (bits == 1) return computed(32, "selp.s32", {"-1", "0", scalar(value)});
  if (bits == width || value.type->kind != Type::integer) return scalar(value);
  if (bits == 8 || bits == 16) return computed(32, fmt::format("cvt.s32.s{}", bits), {scalar(value)});
  const std::string unused = std::to_string(width - bits);
  return computed(width, fmt::format("shr.s{}", width),
                  {computed(width, fmt::format("shl.b{}", width), {scalar(value), unused}), unused});
}

void FunctionWriter::cutToWidth(const std::string& reg, const Type& type) {
  if (type.kind == Type::integer && type.bits != widthOf(type))
    emit("and.b{} {}, {}, {};", widthOf(type), reg, reg, ptx::lowBits(type.bits));
}

// In the space that spaceOf() gives.
std::string FunctionWriter::ownAddress(const Value& value) {
  if (value.kind == Value::other) throw Untranslatable("constant_expression");
  if (value.kind == Value::local) {
    used_.insert(value.name);
    return registersOf(value.name, *value.type).at(0);
  }
  if (value.kind != Value::global) return std::to_string(ptx::widenPointer(value.bits));
  const Address address = addressOf(value);
  const std::string start = address.base.starts_with('%') ? address.base : computed(64, "mov.u64", {address.base});
  return address.offset == 0 ? start : computed(64, "add.s64", {start, std::to_string(address.offset)});
}

std::string FunctionWriter::pointerIn(Space space, const Value& value) {
  const std::string address = ownAddress(value);
  return space == Space::generic ? madeGeneric(spaceOf(value), address) : address;
}

std::string FunctionWriter::madeGeneric(Space space, const std::string& address) {
  const bool isGeneric = space == Space::generic || space == Space::global || space == Space::unknown;
  return isGeneric ? address : computed(64, fmt::format("cvta{}.u64", suffixOf(space)), {address});
}

FunctionWriter::Address FunctionWriter::addressOf(const Value& pointer) {
  const auto [root, offset] = definitions_.rootOf(pointer);
  const Space space = spaceOf(*root);
  if (const auto kept = readInPlace_.find(root->name); kept != readInPlace_.end())
    return {Space::parameter, kept->second, offset};
  if (root->kind != Value::global)
    return {space, root->kind == Value::local ? ownAddress(*root) : computed(64, "mov.u64", {ownAddress(*root)}),
            offset};
  if (frameOffsets_.contains(root->name)) return {space, registersOf(root->name, *root->type).at(0), offset};
  return {space, context_.symbolOf(root->name), offset};
}

}  // namespace gridlens::ir
