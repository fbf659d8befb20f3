#pragma once

// What a function's pointers are worked out from.

#include <set>

#include <optional>
#include "app/compile/ir/module.h"

namespace gridlens::ir {

// A pointer as a constant distance from another.
struct Rooted {
  const Value* root = nullptr;
  std::int64_t offset = 0;
};

class Definitions {
 public:
  explicit Definitions(const Function& function);

  // Null for a parameter or a constant.
  const Instruction* of(const Value& value) const;
  // The offset of a global is moved into the result.
  Rooted rootOf(const Value& pointer) const;

 private:
  std::unordered_map<std::string_view, const Instruction*> instructions_;
};

// How far the result lies from the first operand, for a cast of a pointer or a getelementptr of constants.
std::optional<std::int64_t> constantStep(const Instruction& instruction);

// The text of a string constant that the value points to.
std::optional<std::string> textAt(const Module& module, const Value& pointer);

}  // namespace gridlens::ir
