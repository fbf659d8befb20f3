#pragma once

#include "app/compile/ir/module.h"
#include "app/compile/ir/tokens.h"

namespace gridlens::ir {

// Reads types and values. Any call may throw Error.
class ValueReader {
 public:
  explicit ValueReader(std::deque<Type>& types) : types_(types) {}

  void define(std::string_view name, const Tokens& definition) { definitions_.emplace(name, definition); }
  bool startsType(const Tokens& tokens) const;
  const Type* type(Tokens& tokens);
  // Such as "i1" or "ptr".
  const Type* named(std::string_view name);
  const Type* structureOf(std::vector<const Type*> members, bool isPacked = false);

  static bool startsValue(const Tokens& tokens);
  Value value(Tokens& tokens, const Type* type);
  // A type, any attributes, and a value unless a comma or a bracket comes first.
  Value typedValue(Tokens& tokens);

 private:
  const Type* sequence(Tokens& tokens, bool isVector);
  std::vector<Value> list(Tokens& tokens, std::string_view last);
  Value expression(Tokens& tokens, const Type* type);

  std::deque<Type>& types_;
  std::unordered_map<std::string_view, const Type*> named_;
  std::unordered_map<std::string_view, Tokens> definitions_;
  int depth_ = 0;
};

// Moves `type` to what the index picks in it, and gives its distance. The first index of a getelementptr keeps the
// type.
Word stepInto(const Type*& type, const Value& index, bool isFirst);
std::int64_t signedValue(const Value& number);

}  // namespace gridlens::ir
