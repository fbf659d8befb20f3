#include "app/compile/ir/value_reader.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "app/base/text.h"
#include "app/ptx/type.h"

namespace gridlens::ir {
namespace {

constexpr int kDeepestNesting = 200;
constexpr Word kLargestType = Word{1} << 40;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool startsExpression(std::string_view word) {
  return isOneOf(word, {"getelementptr", "addrspacecast", "bitcast", "ptrtoint", "ptrtoaddr", "inttoptr", "trunc",
                        "add", "sub", "xor", "splat", "blockaddress"});
}

std::optional<Type> scalarNamed(std::string_view name) {
  const auto sized = [](Type::Kind kind, int bits) {
    const Word bytes = std::bit_ceil(static_cast<Word>(bits + 7) / 8);
    return Type{kind, bits, bytes, bytes};
  };
  if (name == "ptr") return sized(Type::pointer, 8 * kPointerBytes);
  if (name == "float") return sized(Type::floating, 32);
  if (name == "double") return sized(Type::floating, 64);
  if (name == "void") return Type();
  if (isOneOf(name, {"half", "bfloat"})) return sized(Type::other, 16);
  if (name == "fp128") return sized(Type::other, 128);
  if (isOneOf(name, {"label", "metadata", "token", "opaque"})) return Type{Type::other};
  if (!name.starts_with('i') || !isNumber(name.substr(1))) return std::nullopt;
  const auto bits = static_cast<int>(std::clamp<std::int64_t>(parseInteger(name.substr(1)).value_or(1), 1, 1 << 16));
  return sized(bits > 64 ? Type::other : Type::integer, bits);
}

// A float is written as the double that equals it.
Word bitsOfReal(std::string_view text, int bits) {
  Word hex = 0;
  if (text.starts_with("0x")) std::from_chars(text.data() + 2, text.data() + text.size(), hex, 16);
  const double real = text.starts_with("0x") ? std::bit_cast<double>(hex) : parseDecimal(text).value_or(0);
  return bits == 64 ? std::bit_cast<Word>(real) : std::bit_cast<std::uint32_t>(static_cast<float>(real));
}

class Nesting {
 public:
  Nesting(int& depth, const Tokens& tokens) : depth_(depth) {
    if (++depth_ > kDeepestNesting) tokens.fail();
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

}  // namespace

std::int64_t signedValue(const Value& number) {
  const int unused = 64 - std::clamp(number.type->bits, 1, 64);
  return static_cast<std::int64_t>(number.bits << unused) >> unused;
}

Word stepInto(const Type*& type, const Value& index, bool isFirst) {
  const auto position = static_cast<Word>(signedValue(index));
  if (isFirst || !type->isAggregate()) return position * type->bytes;
  const Word offset = type->offsetOf(position);
  type = &type->member(position);
  return offset;
}

bool ValueReader::startsType(const Tokens& tokens) const {
  const std::string_view token = tokens.peek();
  return isOneOf(token, {"{", "<", "["}) || definitions_.contains(token) || scalarNamed(token);
}

const Type* ValueReader::named(std::string_view name) {
  Tokens tokens(name);
  return type(tokens);
}

const Type* ValueReader::structureOf(std::vector<const Type*> members, bool isPacked) {
  Type structure{.kind = Type::structure, .members = std::move(members)};
  for (const Type* member : structure.members) {
    const Word alignment = isPacked ? 1 : member->alignment;
    structure.offsets.push_back(ptx::roundUp(structure.bytes, alignment));
    structure.bytes = structure.offsets.back() + member->bytes;
    structure.alignment = std::max(structure.alignment, alignment);
  }
  structure.bytes = ptx::roundUp(structure.bytes, structure.alignment);
  return &types_.emplace_back(std::move(structure));
}

const Type* ValueReader::sequence(Tokens& tokens, bool isVector) {
  const Word count = tokens.number();
  tokens.expect("x");
  const Type* element = type(tokens);
  tokens.expect(isVector ? ">" : "]");
  if (element->bytes > 0 && count > kLargestType / element->bytes) tokens.fail();
  const Word bytes = count * element->bytes;
  if (!isVector) return &types_.emplace_back(Type{Type::array, 0, bytes, element->alignment, count, {element}});
  const Word padded = std::bit_ceil(std::min<Word>(bytes, UINT32_MAX));
  return &types_.emplace_back(Type{Type::other, 0, padded, padded});
}

const Type* ValueReader::type(Tokens& tokens) {
  const Nesting nesting(depth_, tokens);
  const bool isPacked = tokens.take("<");
  if (tokens.take("{")) {
    std::vector<const Type*> members;
    for (; !tokens.take("}"); tokens.take(",")) members.push_back(type(tokens));
    if (isPacked) tokens.expect(">");
    return structureOf(std::move(members), isPacked);
  }
  if (isPacked || tokens.take("[")) return sequence(tokens, isPacked);
  const std::string_view name = tokens.take();
  if (tokens.take("addrspace")) tokens.skipBrackets();
  if (const auto known = named_.find(name); known != named_.end()) return known->second;
  if (const auto defined = definitions_.find(name); defined != definitions_.end()) {
    Tokens definition = defined->second;
    const Type* found = type(definition);
    return named_[name] = found;
  }
  const std::optional<Type> scalar = scalarNamed(name);
  if (!scalar) tokens.fail();
  return named_[name] = &types_.emplace_back(*scalar);
}

bool ValueReader::startsValue(const Tokens& tokens) {
  const std::string_view token = tokens.peek();
  return token.starts_with('%') || token.starts_with('@') || token.starts_with("c\"") || isNumber(token) ||
         isOneOf(token, {"true", "false", "null", "none", "undef", "poison", "zeroinitializer", "{", "<", "["}) ||
         startsExpression(token);
}

std::vector<Value> ValueReader::list(Tokens& tokens, std::string_view last) {
  std::vector<Value> values;
  for (; !tokens.take(last); tokens.take(",")) values.push_back(typedValue(tokens));
  return values;
}

Value ValueReader::expression(Tokens& tokens, const Type* type) {
  const std::string_view opcode = tokens.take();
  while (tokens.peek() != "(" && !tokens.peek().empty()) {
    if (tokens.take() == "inrange") tokens.skipBrackets();
  }
  if (opcode == "blockaddress") return tokens.skipBrackets(), Value{Value::other, type};
  tokens.expect("(");
  std::vector<Value> operands;
  for (; !tokens.take(")"); tokens.take(",") || tokens.take("to")) operands.push_back(typedValue(tokens));
  if (operands.size() < 2) return {Value::other, type};
  Value folded = operands[opcode == "getelementptr" ? 1 : 0];
  folded.type = type;
  if (opcode == "getelementptr") {
    const Type* element = operands[0].type;
    for (std::size_t i = 2; i < operands.size(); ++i) {
      if (operands[i].kind != Value::number) return {Value::other, type};
      folded.bits += stepInto(element, operands[i], i == 2);
    }
  } else if (isOneOf(opcode, {"add", "sub"}) && operands[1].kind == Value::number) {
    const auto step = static_cast<Word>(signedValue(operands[1]));
    folded.bits += opcode == "add" ? step : 0 - step;
  } else if (opcode == "sub" && folded.kind == Value::global && operands[1].name == folded.name) {
    folded = {Value::number, type, {}, folded.bits - operands[1].bits};
  } else if (opcode == "sub") {
    folded = {Value::other, type, opcode, 0, std::move(operands)};
  } else if (isOneOf(opcode, {"add", "xor"})) {
    folded.kind = Value::other;
  }
  if (folded.kind == Value::number && type->kind == Type::integer) folded.bits &= ptx::lowBits(type->bits);
  return folded;
}

Value ValueReader::value(Tokens& tokens, const Type* type) {
  const Nesting nesting(depth_, tokens);
  const std::string_view token = tokens.peek();
  if (startsExpression(token)) return expression(tokens, type);
  if (isNumber(token) && type->kind == Type::floating)
    return {Value::number, type, {}, bitsOfReal(tokens.take(), type->bits)};
  if (isNumber(token))
    return {Value::number, type, {}, tokens.number() & ptx::lowBits(type->bits > 0 ? std::min(type->bits, 64) : 64)};
  if (!startsValue(tokens)) tokens.fail();
  tokens.take();
  if (token.starts_with('%')) return {Value::local, type, token};
  if (token.starts_with('@')) return {Value::global, type, token};
  if (token.starts_with("c\"")) return {Value::text, type, token};
  if (token == "undef" || token == "poison") return {Value::undefined, type};
  if (!isOneOf(token, {"{", "<", "["})) return {Value::number, type, {}, token == "true" ? 1U : 0U};
  const bool isPacked = token == "<" && tokens.take("{");
  Value aggregate{type->isAggregate() ? Value::aggregate : Value::other, type};
  aggregate.parts = list(tokens, isPacked || token == "{" ? "}" : token == "<" ? ">" : "]");
  if (isPacked) tokens.expect(">");
  if (type->isAggregate() && aggregate.parts.size() != type->size()) tokens.fail();
  return aggregate;
}

Value ValueReader::typedValue(Tokens& tokens) {
  Value found{.type = type(tokens)};
  while (!startsValue(tokens) && !isOneOf(tokens.peek(), {",", ")", ""})) {
    const std::string_view attribute = tokens.take();
    if (attribute == "align") {
      found.alignment = tokens.alignment();
    } else if (attribute == "byval") {
      tokens.expect("(");
      found.byValue = type(tokens);
      tokens.expect(")");
    }
    tokens.skipBrackets();
  }
  if (!startsValue(tokens)) return found;
  Value read = value(tokens, found.type);
  read.byValue = found.byValue;
  read.alignment = found.alignment;
  return read;
}

}  // namespace gridlens::ir
